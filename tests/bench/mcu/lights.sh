#!/usr/bin/env bash
# lights.sh BUILD FOLDER [WORD...]: what LED effects cost on emulated boards, as bytecode and as native code.
# A word is a board (m4, m0, rv32 or rp2040), an effect of tests/bench/lights/, or a .volta file. The default is all.
set -euo pipefail
shopt -s inherit_errexit
build=$1 work=$2 here=$(dirname "$0") boards=() sources=()
# shellcheck source=tests/bench/mcu/players.sh
source "$here/players.sh"
mkdir -p "$work"
for word in "${@:3}"; do
    case $word in
    m4 | m0 | rv32 | rp2040) boards+=("$word") ;;
    *.volta) sources+=("$word") ;;
    *) sources+=("$here/../lights/$word.volta") ;;
    esac
done
((${#boards[@]})) || boards=(m4 m0 rv32 rp2040)
((${#sources[@]})) || sources=("$here"/../lights/*.volta)

# measure BOARD: prints a line for each effect: its name, then what `play` says of its bytecode and of its native code.
measure() {
    local name=$1 size=() ticks=(60 10) files=() effects='' i bytecode native
    [[ $name != rp2040 ]] || size=(--size 32x32) ticks=("${rp2040_ticks[@]}")
    for i in "${!sources[@]}"; do
        "$build/voltac" "${sources[i]}" "${size[@]}" --emit bytecode -o "$work/${name}_$i.vbc" >/dev/null
        "$build/voltac" "${sources[i]}" "${size[@]}" --emit c --width 16 --channels grb -o "$work/${name}_$i.c" >/dev/null
        files+=("$work/${name}_$i.c")
        effects+="EFFECT(${name}_$i)"
    done
    build_player "$name" "-DEFFECTS=$effects" "${files[@]}"
    for i in "${!sources[@]}"; do
        bytecode=$(play "$name" "$work/${name}_$i.vbc" 0 0 "${ticks[@]}" -)
        native=$(play "$name" "$work/${name}_$i.vbc" 0 0 "${ticks[@]}" "${name}_$i")
        echo "$(basename "${sources[i]}" .volta) $bytecode $native"
    done
}

instructions() {
    printf '\n%s: instructions a light\n%-10s %7s %9s %7s %11s\n' "$1" effect lights bytecode native correction
    awk '{ printf "%-10s %7d %9.0f %7.0f %11.0f\n", $1, $2, $3 / $2, $6 / $2, $4 / $2 }
        { bytecode += log(($3 + $4) / $2); native += log(($6 + $7) / $2) }
        END { printf "%-18s %9.0f %7.0f  with correction\n", "geometric mean", exp(bytecode / NR), exp(native / NR) }'
}

cycles() {
    printf '\n%s at 32x32: cycles a frame, and frames a second at %d MHz with correction\n' "$1" $((rp2040_hertz / 1000000))
    printf '%-10s %9s %9s %11s %13s %11s\n' effect bytecode native correction 'bytecode fps' 'native fps'
    awk -v hertz="$rp2040_hertz" '{ printf "%-10s %9d %9d %11d %13.0f %11.0f\n", $1, $3, $6, $4, hertz / ($3 + $4), hertz / ($6 + $7) }'
}

# The boards are measured side by side, and each is reported as soon as those before it have been.
jobs=() status=0
for name in "${boards[@]}"; do
    measure "$name" >"$work/$name.txt" &
    jobs+=($!)
done
for i in "${!boards[@]}"; do
    name=${boards[i]} results=$work/${boards[i]}.txt
    if ! wait "${jobs[i]}"; then
        status=1
    elif [[ $name == rp2040 ]]; then
        cycles "$name" <"$results"
    else
        instructions "$name" <"$results"
    fi
done
exit $status
