# shellcheck shell=bash disable=SC2154,SC2034 # The includer sets some variables, and reads others.
# Shell functions that build play.c for the boards and run it. The includer sets $here, $build and $work.
board=$here/../../../examples/firmware/board.sh

# build_player BOARD ARGUMENT...: BOARD is one of board.sh's, or rp2040, which is m0 with that chip's addresses.
build_player() {
    local name=$1
    shift
    if [[ $name == rp2040 ]]; then
        "$board" build m0 "$work/$name.elf" "$here/play.c" -DRP2040 -Wl,--defsym=__flash=0x10000000,--defsym=__ram_size=264K "$@"
        arm-none-eabi-objcopy -O binary "$work/$name.elf" "$work/$name.bin"
    else
        "$board" build "$name" "$work/$name.elf" "$here/play.c" "$@"
    fi
}

# play BOARD FILE.vbc WIDTH HEIGHT WARM_UP TICKS NATIVE: prints the lights, and what a frame costs to draw and to correct.
# It fails unless every frame and every byte for the wire is what the desktop's VM makes of the bytecode.
play() {
    local name=$1 wanted found runner=("$board" run "$1" "$work/$1.elf")
    shift
    [[ $name != rp2040 ]] || runner=(node "$here/rp2040.mjs" "$work/$name.bin")
    wanted=$("$build/bench_play" "${@:1:5}" -) || return
    found=$("${runner[@]}" "$@" 2>&1) || { echo "$name: $found" >&2 && return 1; }
    found=${found##*$'\n'}
    [[ ${found##* } == "${wanted##* }" ]] || { echo "$name: the frames are not the desktop's: $*" >&2 && return 1; }
    echo "${found% *}"
}

# The emulated RP2040 is slow, so it has a short run. The first frame fills the caches, and is not counted.
rp2040_ticks=(2 4)
rp2040_hertz=133000000
