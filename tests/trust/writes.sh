#!/usr/bin/env bash
# writes.sh CASE BAD_DISK: however a write ends, each earlier file is as it was, or has been replaced by a whole one.
# shellcheck source=tests/cli/drive.sh
. "$ROOT/tests/cli/drive.sh"
bad_disk=$2

# Each writes in the folder `out`, and takes its source last.
commands=(
    '--emit wgsl -o out'
    '--emit bytecode -o out/a.vbc'
    '--emit c -o out/a.c --depfile out/a.d'
    '--emit web -o out/a.html'
    'render --ticks 0-2 -o out'
    'export --duration 0.15 --fps 20 -o out'
    'play --scenes out/scenes.json --script script'
)
printf '%s\n' 'k = control 1' 't = play "bass" !"c2"' 'screen = vis.output [k * vis.ramp] { width = 8, height = 8 }' >a.volta
printf '%s\n' 'k = control 1' 't = play "lead" !"c4"' 'screen = vis.output [k * vis.noise] { width = 9, height = 9 }' >b.volta
printf '%s\n' 'tick 1' 'store one' 'save out/a.png' >script

# Sets `words` to the command. Leaves what it makes of a.volta in `old`, and what it then makes of b.volta in `new`.
run_both() {
    read -ra words <<<"voltac $1"
    rm -rf old new out
    mkdir out
    "${words[@]}" a.volta
    cp -r out old
    "${words[@]}" b.volta
    mv out new
}

# A manifest may also have become one that says that its folder is not complete.
check_each_file_is_whole() {
    local file
    while read -r file; do
        cmp -s "old/$file" "out/$file" || cmp -s "new/$file" "out/$file" ||
            { grep -q '"complete": false' "out/$file" && [[ $(tail -n 1 "out/$file") == '}' ]]; }
    done < <(cd old && find . -type f)
}

# fail_each_write VARIABLE STATUS: fails the first write, then the second, and so on until the command gets through.
fail_each_write() {
    local command turn status
    for command in "${commands[@]}"; do
        run_both "$command"
        for turn in {1..16} 50 200 100000; do
            rm -rf out
            cp -r old out
            status=0
            env ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD="$bad_disk" "$1=$turn" "${words[@]}" b.volta || status=$?
            ((status)) || break
            ((status == $2))
            check_each_file_is_whole
        done
        ((status == 0 && turn > 1))
        diff -r new out
    done
}

full_disk() { fail_each_write FULL_AT 3; }
killed() { fail_each_write KILL_AT $((128 + 9)); }

read_only() {
    local command powerless=()
    ((EUID)) || powerless=(setpriv --bounding-set=-dac_override)
    for command in "${commands[@]}"; do
        run_both "$command"
        cp -r old out
        find out -type d -exec chmod a-w {} +
        expect 3 'Permission denied' "${powerless[@]}" "${words[@]}" b.volta
        chmod -R u+w out
        diff -r old out
    done
}

closed_pipe() {
    run_both "${commands[1]}"
    cp -r old out
    mkfifo pipe
    : <pipe &
    exec 3>pipe
    wait
    local status=0
    "${words[@]}" b.volta >&3 || status=$?
    ((status == 3))
    cmp out/a.vbc new/a.vbc
}

"$1"
