#!/bin/sh
# dump.sh VOLTAC FOLDER: writes each dump of each program here into FOLDER.
set -eu
cd "$(dirname "$0")"
for source in *.volta; do
    for stage in field-graph passes bytecode; do
        "$1" "$source" "--dump-$stage" >"$2/${source%.volta}.$stage.txt"
    done
    "$1" "$source" --dump-field-graph --all-nodes >"$2/${source%.volta}.all-nodes.txt"
done
