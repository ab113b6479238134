#!/bin/sh
# Each folder includes only what docs/architecture.md says that it may.
cd "$(dirname "$0")/../.." || exit
status=0

allow() {
    ! grep -rnE '^#include "([./]*)(api|backends|compiler|ir|lang|runtime|stdlib|tests|vm)/' "$1" |
        grep -vE "#include \"($1|$2)/" || status=1
}

allow vm vm
allow ir/base ir/base
allow ir vm
allow lang ir/base
allow stdlib ir/base
allow compiler 'ir|lang|stdlib'
allow backends/reference ir
allow backends/shader 'ir|vm'
allow backends/bytecode 'ir|vm'
allow runtime 'backends|compiler|ir|lang|stdlib|vm'
exit $status
