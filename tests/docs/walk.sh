#!/bin/sh
# walk.sh VOLTAC: each line that docs/architecture.md quotes from a command is in that command's output.
set -eu
page=$(realpath "$(dirname "$0")/../../docs/architecture.md")
PATH=$(dirname "$(realpath "$1")"):$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$page"; }
blocks volta >ripple.volta
blocks console >listings
test -s listings
while IFS= read -r line; do
    case $line in
    '$ '*) sh -c "${line#\$ }" >output ;;
    *) grep -qxF -- "$line" output || { echo "not printed: $line" && exit 1; } ;;
    esac
done <listings
