#!/bin/sh
# seeds.sh VOLTAC TARGET FOLDER: fills the folder with inputs to start from, and with those that once broke the target.
set -eu
voltac=$1 target=$2 folder=$3 here=$(dirname "$0")
root=$here/../..
mkdir -p "$folder"
[ ! -d "$here/inputs/$target" ] || cp "$here/inputs/$target"/* "$folder"

# Each program of the library's reference page becomes a file.
library() {
    awk -v folder="$1" '/^```$/ { close(file); file = "" } file && !/^--/ { print >file }
        /^```volta$/ { file = folder "/" ++count ".volta" }' "$root/docs/library.md"
}

case $target in
source)
    library "$folder"
    find "$root/examples" "$root/tests/programs/language" -name '*.volta' -exec cp {} "$folder" \;
    ;;
image)
    library "$folder"
    cp "$root"/examples/led/*.volta "$folder"
    printf 'extern knob : Int -> Float\nscreen = vis.ramp * knob 1\n' >"$folder/extern.volta"
    for source in "$folder"/*.volta; do
        "$voltac" "$source" --size 8x4 --emit bytecode -o "${source%.volta}.vbc" >/dev/null 2>&1 || [ $? = 1 ]
        rm "$source"
    done
    ;;
pattern)
    cat "$root"/docs/*.md "$root"/examples/songs/*.volta | grep -o '!"[^"]*"' | sort -u |
        awk -v folder="$folder" '{ file = folder "/" NR; printf "%s", substr($0, 3, length($0) - 3) >file; close(file) }'
    ;;
midi) cp "$root/examples/songs/tune.mid" "$folder" ;;
esac
