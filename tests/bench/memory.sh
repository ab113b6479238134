#!/bin/sh
# memory.sh VOLTAC: the peak of resident memory, at ten times the length and at ten times the pixels.
set -eu
voltac=$1 examples=$(dirname "$0")/../../examples

peak() { env time -f %M "$voltac" render "$examples/$1.volta" --size "$2" --ticks "$3" -o /dev/null 2>&1 | tail -n 1; }

printf '%-20s %14s %14s %14s\n' KiB '640x360, 5 s' '640x360, 50 s' '2024x1138, 5 s'
for name in tunnel songs/night-drive simulations/plumes; do
    printf '%-20s %14d %14d %14d\n' $name "$(peak $name 640x360 300)" "$(peak $name 640x360 3000)" "$(peak $name 2024x1138 300)"
done
