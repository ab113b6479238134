#!/usr/bin/env bash
# Each line that docs/architecture.md quotes from a command is in that command's output.
# shellcheck source=tests/cli/drive.sh
. "$ROOT/tests/cli/drive.sh"

blocks() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$ROOT/docs/architecture.md"; }
blocks volta >ripple.volta
blocks console >listings
test -s listings
while IFS= read -r line; do
    case $line in
    '$ '*) sh -c "${line#\$ }" >output ;;
    *) grep -qxF -- "$line" output ;;
    esac
done <listings
