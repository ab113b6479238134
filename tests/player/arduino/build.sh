#!/usr/bin/env bash
# build.sh MACRO: Arduino's own builder builds the player's sketch into ./sketch, for the board that defines MACRO. The
# board's core and libraries are the stand-ins in this folder, so the result runs on this machine.
set -euo pipefail
here=$(dirname "$0") board=hardware/test/desk flags="-O0 -Wall -Wextra -Werror -DARDUINO -D$1"
mkdir -p $board/cores/plain libraries tools built
cp "$here"/*.h $board/cores/plain
cp -R "$here/../../../vm" libraries/VoltaVM
printf '#include "Arduino.h"\nint main() { for (setup();;) loop(); }\n' >$board/cores/plain/main.cpp
printf '%s\n' desk.name=Desk desk.build.core=plain desk.build.board=DESK >$board/boards.txt
cat >$board/platform.txt <<END
name=Test
version=1.0.0
recipe.c.o.pattern=gcc $flags -c {includes} "{source_file}" -o "{object_file}"
recipe.cpp.o.pattern=g++ $flags -std=gnu++11 -c {includes} "{source_file}" -o "{object_file}"
recipe.preproc.macros=g++ -D$1 -w -x c++ -E -CC {includes} "{source_file}" -o "{preprocessed_file_path}"
recipe.ar.pattern=ar rcs "{archive_file_path}" "{object_file}"
recipe.c.combine.pattern=g++ -o "$PWD/sketch" {object_files} "{build.path}/{archive_file}"
END
arduino-builder -hardware /usr/share/arduino-builder -hardware hardware -tools tools -libraries libraries \
    -fqbn test:desk:desk -build-path "$PWD/built" libraries/VoltaVM/examples/Player/Player.ino
