#!/bin/sh
# prices.sh BUILD [SOURCE...]: counts instructions under QEMU, fits the microcontrollers' prices to the counts, and
# rewrites those three columns of ir/cost.h. The sources are fitted along with the examples and the benchmarks. A price
# of 0 stays 0, so give a new kind of work a guess first. The price of output correction is left as it is.
set -eu
build=$(realpath "$1") here=$(dirname "$(realpath "$0")")
root=$here/../../.. work=$build/prices
shift
cmake --build "$build" --target bench_prices >/dev/null
rm -rf "$work"
mkdir -p "$work"

# Strips and small panels tell the work of a tick, a row and a span from that of a pixel. To keep the run short, an
# image is left out if it is estimated at over 6 million instructions a tick, or needs more memory than the board has.
number=0
for source in "$root"/examples/*.volta "$root"/examples/led/*.volta "$root"/examples/simulations/*.volta "$here"/../*.volta \
    "$here"/../lights/*.volta "$here"/../costs/*.volta "$here"/../pieces/*.volta "$root"/tests/floats/bits/*.volta "$@"; do
    for size in 8x6 150x1 32x16; do
        name=$((number += 1))-$(basename "$source" .volta)-$size.vbc
        "$build/voltac" "$source" --size $size --board m4 --emit bytecode -o "$work/$name" 2>/dev/null |
            awk -v name="$name" -v size=$size 'BEGIN { split(size, sides, "x") }
                $1 == "image" { fits = $2 < 250000 }
                $1 == "RAM" { fits = fits && $2 < 3000000 }
                $1 == "instructions" && fits && $3 * sides[1] * sides[2] < 6e6 { print name }'
    done
done >"$work/images"

cd "$work"
for board in m4 m0 rv32; do
    {
        "$root/examples/firmware/board.sh" build $board $board.elf "$here/prices_count.c"
        "$root/examples/firmware/board.sh" run $board $board.elf images >$board.counts 2>&1
        grep '^[0-9]' $board.counts | "$build/bench_prices" $board >$board.prices 2>$board.ratios
    } &
done
wait
for board in m4 m0 rv32; do
    [ -s $board.prices ] || { echo "prices.sh: $board failed; see $work" >&2 && exit 1; }
    sort -n $board.ratios | awk -v board=$board '{ ratio[NR] = $1; near += $1 >= 0.85 && $1 <= 1.15 }
        END { printf "%-4s the estimate is %s to %s of the count, and within 15%% on %d of %d images\n", board, ratio[1], ratio[NR], near, NR }'
done

awk 'FILENAME ~ /prices$/ { price[FILENAME, $1] = $2 + 0; next }
    split($0, quoted, "\"") == 3 && ("m4.prices", quoted[2]) in price {
        continued = /\\$/
        sub(/[0-9.]+, +[0-9.]+, +[0-9.]+\) *\\?$/, sprintf("%-7s%-7s%s)", price["m4.prices", quoted[2]] ",",
            price["m0.prices", quoted[2]] ",", price["rv32.prices", quoted[2]]))
        $0 = continued ? sprintf("%-119s\\", $0) : $0
    }
    { print }' m4.prices m0.prices rv32.prices "$root/ir/cost.h" >cost.h
cp cost.h "$root/ir/cost.h"
echo "ir/cost.h has the new prices, and $work/*.ratios has each image's estimate over its count."
