# shellcheck shell=bash
# Sourced by a test that is a shell script, which CMake starts with ROOT and BUILD set. The test then runs in a folder of
# its own with voltac on the PATH, and fails at the first command that does. CTest shows the trace after a failure.
set -euo pipefail
HERE=$(mktemp -d)
trap 'chmod -R u+w "$HERE" && rm -rf "$HERE"' EXIT
cd "$HERE" || exit
export PATH=$BUILD:$PATH XDG_CONFIG_HOME=$HERE
set -x

# expect STATUS WORDS COMMAND...: the command exits with that status, and prints those words on either stream.
expect() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $output == *"$2"* ]]
}
