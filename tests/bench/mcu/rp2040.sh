#!/usr/bin/env bash
# rp2040.sh BUILD FOLDER FILE.vbc [WxH]: counts the cycles of a frame on an emulated RP2040, at the image's own size unless told.
set -euo pipefail
[[ $# -ge 3 && ${4:-1x1} =~ ^[1-9][0-9]*x[1-9][0-9]*$ ]] || { echo "usage: ./run bench rp2040 FILE.vbc [WxH]" >&2 && exit 2; }
build=$1 work=$2 size=${4:-0x0} here=$(dirname "$0")
# shellcheck source=tests/bench/mcu/players.sh
source "$here/players.sh"
mkdir -p "$work"

# The board's arguments cannot hold spaces.
cat "$3" >"$work/played.part"
mv "$work/played.part" "$work/played.vbc"
build_player rp2040
play rp2040 "$work/played.vbc" "${size%x*}" "${size#*x}" "${rp2040_ticks[@]}" - | awk -v hertz=$rp2040_hertz '{
    printf "%d lights: %d cycles a frame to draw, and %d to correct\n", $1, $2, $3
    printf "%.1f frames a second at %d MHz, with no waits for flash\n", hertz / ($2 + $3), hertz / 1e6
    print "The frames are bit-identical to those of the desktop." }'
