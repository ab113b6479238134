#!/usr/bin/env bash
# engines.sh CASE CC: native code, cut-down VMs and NEON against the plain interpreter, to the bit.
# shellcheck source=tests/cli/drive.sh
. "$ROOT/tests/cli/drive.sh"
cc=$2
vm=$ROOT/vm
digest=(-std=c11 -ffp-contract=off -I"$vm" "$ROOT/tests/firmware/digest.c" "$vm"/*.c)
strict=(-Wall -Wextra -Wconversion -Wshadow -Werror)

# Leaves a source's image in a.vbc, and the interpreter's hashes of its frames in `expected`.
interpret() {
    voltac "$@" --emit bytecode -o a.vbc
    digest a.vbc scalar >expected
    [[ -s expected ]]
}

# Compiles each source to C with the flags in `emit` and `compile`, and compares its frames with the interpreter's.
check_native() {
    local source
    [[ ${VOLTA_SAMPLE:-} ]] || "$cc" -O1 -r -DNATIVE -DVVM_NO_INTERPRETER "${digest[@]}" -o host.o
    for source; do
        voltac "$source" --emit c "${emit[@]}" -o effect.c
        [[ ! ${VOLTA_SAMPLE:-} ]] || continue # Only the writing of the C runs under that build's sanitizers.
        interpret "$source"
        "$cc" -std=c11 "${compile[@]}" "${strict[@]}" -I"$vm" effect.c host.o
        ./a.out a.vbc scalar | cmp - expected
    done
}

native() {
    local emit=() compile=(-O1)
    check_native "$ROOT"/examples/{led/*,tunnel,julia}.volta "$ROOT"/tests/{firmware/shifts,bench/lights/{fire,polar}}.volta
}

# Code that is tuned for one layer stays within its block on another.
other_layer() {
    local emit=(--width 8 --channels grbw) compile=(-O1 '-fsanitize=address,undefined' -fno-sanitize-recover)
    check_native "$ROOT/examples/led/trails.volta"
}

every_pass() {
    local emit=() compile=(-Og)
    check_native "$ROOT"/examples/{simulations/[cs]*,agents/balls,media/title,orrery,survey,songs/piano-roll}.volta
}

# Floats keep their bits even where the C compiler may contract.
floats() {
    local emit=() compile=(-O2 -march=native -ffp-contract=fast)
    check_native "$ROOT"/tests/floats/bits/*.volta
}

# A native effect is declared for C, and is named after its file.
naming() {
    echo 'screen = vis.rampR' | voltac - --emit c -o '2 lamps.c'
    cat >main.c <<'END'
#include <vvm.h>
VVM_NATIVE(volta_2_lamps);
int main(void) {
    vvm_needs needs;
    vvm_config config = {.layer = {.width = 8, .height = 1, .depth = 1, .channels = 1}};
    return volta_2_lamps_measure(&config, &needs) != VVM_OK || !needs.least;
}
END
    find "$vm" -maxdepth 1 -name '*.c' ! -name scalar.c ! -name engines.c -print0 |
        xargs -0 "$cc" -DVVM_NO_INTERPRETER -I"$vm" main.c '2 lamps.c'
    ./a.out
}

# A signal stops native code in the middle of a loop. The tick is one span.
cancelled() {
    {
        echo 'step v i = vis.noiseAt (vis.vec2 (9 * v + vis.time) i)'
        echo 'screen = vis.grey (vis.iterate vis.ramp 20000 step)'
    } | voltac - --size 64x1 --emit c -o effect.c
    cat >main.c <<'END'
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <vvm.h>
VVM_NATIVE(effect);
static volatile int stop;
static void note(int number) { stop = number; }
int main(void) {
    static uint8_t block[65536];
    vvm *vm;
    vvm_config config = {.layer = {.width = 64, .height = 1, .depth = 1, .channels = 1}, .cancel = &stop};
    if (effect_prepare(&config, block, sizeof block, &vm) || !vvm_advance(vm, 0))
        return 1;
    const clock_t whole = clock();
    signal(SIGVTALRM, note);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 1000}, 0);
    return vvm_advance(vm, 0) || clock() - whole > whole / 2;
}
END
    find "$vm" -maxdepth 1 -name '*.c' ! -name scalar.c ! -name engines.c -print0 |
        xargs -0 "$cc" -DVVM_NO_INTERPRETER -I"$vm" main.c effect.c
    ./a.out
}

# A CMake project takes the VM as a library, and an image as a C array.
c_array() {
    echo 'screen = vis.rgb 1 0.5 0' | voltac - --emit c-array -o '2 lamps.h'
    cp -R "$vm" .
    printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(lamps C)' 'add_subdirectory(vm)' \
        'add_executable(lamps main.c)' 'target_link_libraries(lamps volta_vm)' >CMakeLists.txt
    cat >main.c <<'END'
#include "2 lamps.h"
#include <stdio.h>
#include <vvm.h>
int main(void) {
    static uint8_t block[4096], sent[6];
    vvm *vm;
    vvm_config config = {.layer = {.width = 2, .height = 1, .depth = 1, .channels = 3, .order = {VVM_GREEN, VVM_RED, VVM_BLUE}}};
    if (vvm_prepare(volta_2_lamps_image, sizeof volta_2_lamps_image, &config, block, sizeof block, &vm))
        return 1;
    vvm_wire wire = vvm_plain_wire(1);
    wire.dither = VVM_DITHER_NONE;
    vvm_advance(vm, 0);
    vvm_correct(vvm_layer_of(vm), &wire, 0, sent);
    return printf("sent %d %d %d", sent[3], sent[4], sent[5]) < 0;
}
END
    cmake -G Ninja -B b -DCMAKE_C_COMPILER="$cc"
    cmake --build b
    expect 0 'sent 128 255 0' b/lamps
}

# A VM runs what its families of ops allow, and names the family that it lacks.
families() {
    local family
    local -A programs=(
        [core]='vis.hsv (vis.rampA + vis.time) 1 (vis.random (4 * vis.uv))'
        [float]='vis.grey (vis.sqrt (vis.dot (400 * vis.uv) (400 * vis.uv)) / 600)'
        [noise]='vis.grey (vis.ramp * vis.noiseAt vis.time)'
        [planes]='vis.trails (vis.grey vis.ramp)'
        [speed]='vis.grey (vis.sin (vis.sin vis.time * vis.uv.x * vis.uv.y))'
        [notes]='vis.grey (vis.ramp * vis.onset (play "sine" !"c4"))'
    )
    for family in core float noise planes notes speed; do
        "$cc" -O1 "${strict[@]}" -DVVM_FAMILIES="VVM_FAMILY_${family^^}" "${digest[@]}" -o $family
        interpret - --size 32x32 --families $family <<<"screen = ${programs[$family]}"
        ./$family a.vbc scalar | cmp - expected
        [[ $family == core ]] || expect 1 $family ./core a.vbc scalar
    done
    "$cc" -O1 -DVVM_FAMILIES='VVM_FAMILY_ALL&~VVM_FAMILY_SPLAT' "${digest[@]}" -o most
    interpret - --size 32x32 <<<'screen = vis.particles "p" { count = 9 } |> vis.particleEmit (0, 0) (0, 1) 1 600 |> vis.particleTrail'
    expect 1 splat ./most a.vbc scalar
}

# The quick loops give the same bits as the general ones, which a VM without them and the vector engines run.
quick() {
    local source
    "$cc" -O1 -DVVM_FAMILIES='VVM_FAMILY_ALL&~VVM_FAMILY_SPEED' "${digest[@]}" -o general
    for source in "$ROOT"/{examples/led,tests/bench/lights,tests/floats/idioms}/*.volta "$ROOT"/examples/agents/balls.volta; do
        interpret "$source" --size 64x32 --families float,noise,planes,splat,notes
        ./general a.vbc scalar | cmp - expected
        interpret "$source" --size 64x32
        digest a.vbc | cmp - expected
    done
}

neon() {
    local source
    aarch64-linux-gnu-gcc -O2 -static "${strict[@]}" -DVVM_NEON_ENGINE -DVVM_SPAN=256 "${digest[@]}" "$vm/span/neon.c"
    for source in "$ROOT"/{examples/{julia,life,[m-p]*,s[mtu]*,tunnel,led/*,agents/balls,simulations/[sw]*},tests/{bench,floats/bits}/*}.volta; do
        interpret "$source"
        qemu-aarch64 a.out a.vbc 2>engine | cmp - expected
        grep -q neon engine
    done
}

"$1"
