#!/bin/sh
# run.sh VOLTAC FOLDER: counts instructions for each pixel at 64x64, under QEMU and callgrind, and the bytes of flash.
set -eu
voltac=$1 work=$2 here=$(dirname "$0")
board=$here/../../../examples/firmware/board.sh effects="plasma aurora trails"
mkdir -p "$work"

for effect in $effects; do
    "$voltac" "$here/../$effect.volta" --emit bytecode -o "$work/$effect.vbc"
    "$voltac" "$here/../$effect.volta" --emit c -o "$work/$effect.c"
done

for name in m4 rv32; do
    "$board" build $name "$work/$name.elf" "$here/count.c" "$here/plain.c" "$here/tuned.c" "$work"/*.c
    for effect in $effects; do
        counts=$("$board" run $name "$work/$name.elf" "$effect" "$work/$effect.vbc" 2>&1) || { echo "$counts" >&2 && exit 1; }
        echo "$effect $(echo "$counts" | tail -n 1)"
    done >"$work/$name.txt"
    awk -v board=$name '
        BEGIN { printf "\n%-8s %7s %7s %7s %7s %9s %9s %13s\n", board, "VM", "native", "plain C", "tuned C", "VM/plain", "VM/tuned", "native/tuned" }
        { printf "%-8s %7d %7d %7d %7d %9.2f %9.2f %13.2f\n", $1, $2, $3, $4, $5, $2 / $4, $2 / $5, $3 / $5 }
        { plain += log($2 / $4); tuned += log($2 / $5); native += log($3 / $5) }
        END { printf "%-40s %9.2f %9.2f %13.2f\n", "geometric mean", exp(plain / NR), exp(tuned / NR), exp(native / NR) }' "$work/$name.txt"
done

"$board" build m4 "$work/any.elf" "$here/any.c"
printf '\n%-14s %8s %8s %8s\n' "m4" counted estimate ratio
for source in "$here"/../../../examples/led/*.volta "$here"/../plasma.volta "$here"/../aurora.volta "$here"/../trails.volta; do
    "$voltac" "$source" --emit bytecode -o "$work/any.vbc" >/dev/null
    estimate=$("$voltac" "$source" --dump-passes | awk '/ a pixel on / { print $3 - $(NF - 3) }') # Less correction.
    "$board" run m4 "$work/any.elf" "$work/any.vbc" 2>&1 | tail -n 1 |
        awk -v name="${source##*../}" -v estimate="$estimate" '{ gsub(/^examples.|.volta$/, "", name)
            printf "%-14s %8d %8d %8.2f\n", name, $1, estimate, estimate / $1 }'
done

# Two runs that differ by 24 frames leave out all but the drawing.
instructions() {
    valgrind --tool=callgrind --callgrind-out-file="$work/$1.callgrind" "$voltac" bench "$work/$1.vbc" --simd off --threads 1 \
        --start 10 --frames "$2" 2>&1 | sed -n 's/.*Collected : //p'
}
printf '\n%-8s %8s\n' "$(uname -m)" VM
for effect in $effects; do
    printf '%-8s %8d\n' "$effect" $((($(instructions "$effect" 28) - $(instructions "$effect" 4)) / 24 / 4096))
done

echo
for name in m0 m4 rv32; do
    for families in core float noise planes planes,splat notes speed all; do
        echo "$name: $(FAMILIES=$families "$board" size $name "$work/vm.elf") bytes of flash with $families"
    done
done
