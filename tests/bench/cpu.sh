#!/usr/bin/env bash
# cpu.sh VOLTAC [FLAGS]: times the cpu and vm back ends against Mesa, on one thread and on two unless the flags say.
set -euo pipefail
voltac=$(realpath "$1")
shift
cd "$(dirname "$0")/../.."

# A still picture is drawn once and kept, so timing it says nothing.
programs=()
for program in tests/bench/*.volta tests/bench/pieces/*.volta examples/*.volta examples/{simulations,songs}/*.volta; do
    frames=$("$voltac" render "$program" --size 64x36 --ticks 0,20 -o /dev/null --json | grep -o '"hash": *"[0-9a-f]*"' | tail -n 2)
    (($(sort -u <<<"$frames" | wc -l) == 1)) || programs+=("$program")
done

for threads in 1 2; do
    "$voltac" bench "${programs[@]}" --size 640x360 --backend gl,cpu,vm --threads "$threads" "$@"
    [[ $* != *--threads* ]] || break
done
