#!/usr/bin/env bash
# builds.sh CASE CC: the VM builds rightly, or stops with a message, in builds that give it no options of its own.
# shellcheck source=tests/cli/drive.sh
. "$ROOT/tests/cli/drive.sh"
cc=$2
vm=$ROOT/vm
m7=(-mcpu=cortex-m7 -mthumb -mfloat-abi=hard -mfpu=fpv5-d16)
fused='vfn?m[as]'

refusals() {
    local source option
    for source in "$vm"/*.c; do
        expect 1 'cannot run on an AVR' avr-gcc -mmcu=atmega2560 -ffreestanding -fsyntax-only "$source"
        expect 1 'without -ffast-math' "$cc" -Ofast -fsyntax-only "$source"
    done
    for option in -funsafe-math-optimizations -ffinite-math-only -freciprocal-math; do
        expect 1 'exact arithmetic' arm-none-eabi-gcc $option -fsyntax-only "$vm/real.c"
    done
    expect 1 little-endian arm-none-eabi-gcc -mbig-endian -fsyntax-only "$vm/image.c"
    expect 1 'constants to be doubles' arm-none-eabi-gcc -fsingle-precision-constant -fsyntax-only "$vm/real.c"
    expect 1 -mfpmath=sse clang --target=i386-none-elf -ffreestanding -fsyntax-only "$vm/real.c"
}

# Neither compiler fuses in the VM or in native code, though each does in other code.
fusing() {
    local compiler
    voltac "$ROOT/tests/floats/bits/maths.volta" --emit c -o effect.c
    echo 'double f(double a, double b, double c) { return a * b + c; }' >other.c
    for compiler in arm-none-eabi-gcc 'clang --target=arm-none-eabi'; do
        $compiler "${m7[@]}" -Os -ffreestanding -I"$vm" -S other.c effect.c "$vm"/*.c
        grep -q vmul.f32 effect.s
        [[ $(grep -lE "$fused" ./*.s) == ./other.s ]]
    done

    # Clang can be told to ignore the pragma. Such a VM refuses every image.
    grep -qw fma /proc/cpuinfo || return 0
    voltac "$ROOT/examples/led/fire.volta" --emit bytecode -o a.vbc
    clang -O1 -mfma -ffp-contract=fast -I"$vm" "$ROOT/examples/firmware/main.c" "$vm/prepare.c" "$BUILD/vm/libvolta_vm.a"
    expect 1 'fuses multiply-adds' ./a.out a.vbc a.ppm 144 1 1 8 1
}

# Arduino's own builder takes vm/ as a library, and builds its example for a Cortex-M7 that QEMU then runs. The board's
# core is a stand-in, whose analogWrite prints its value.
arduino() {
    local board=hardware/test/m7 flags="${m7[*]} --specs=picolibc.specs -Os -ffunction-sections -fdata-sections"
    local memory=-Wl,--defsym=__flash=0,--defsym=__flash_size=0x400000,--defsym=__ram=0x20000000,--defsym=__ram_size=0x400000
    mkdir -p $board/cores/plain libraries tools built
    cp -R "$vm" libraries/VoltaVM
    printf '%s\n' m7.name=M7 m7.build.core=plain m7.build.board=M7 >$board/boards.txt
    cat >$board/platform.txt <<END
name=Test
version=1.0.0
recipe.c.o.pattern=arm-none-eabi-gcc $flags -Wall -Wextra -Werror -c {includes} "{source_file}" -o "{object_file}"
recipe.cpp.o.pattern=arm-none-eabi-g++ $flags -std=gnu++11 -fno-exceptions -c {includes} "{source_file}" -o "{object_file}"
recipe.preproc.macros=arm-none-eabi-g++ $flags -w -x c++ -E -CC {includes} "{source_file}" -o "{preprocessed_file_path}"
recipe.ar.pattern=arm-none-eabi-ar rcs "{archive_file_path}" "{object_file}"
recipe.c.combine.pattern=arm-none-eabi-gcc $flags --oslib=semihost --crt0=semihost $memory,--defsym=__stack_size=0x4000 -o "{build.path}/sketch.elf" {object_files} "{build.path}/{archive_file}"
END
    cat >$board/cores/plain/Arduino.h <<'END'
#include <stdio.h>
#include <stdlib.h>
static struct {
    void begin(long) {}
    void println(const char *line) { puts(line); }
} Serial;
inline unsigned long micros() { static unsigned long now; return now += 16667; }
inline void delay(long) { exit(1); }
inline void analogWrite(int, int value) { printf("%d\n", value); }
void setup();
void loop();
END
    echo '#include "Arduino.h"
int main() { setup(); for (int i = 0; i < 200; i++) loop(); }' >$board/cores/plain/main.cpp
    cp -R "$vm/examples/Lamp" .
    (cd Lamp && voltac effect.volta --emit c-array -o effect.h)
    arduino-builder -hardware /usr/share/arduino-builder -hardware hardware -tools tools -libraries libraries \
        -fqbn test:m7:m7 -build-path "$PWD/built" Lamp/Lamp.ino
    arm-none-eabi-objdump -d built/libraries/VoltaVM/*.o >code
    grep -q vmul.f64 code
    expect 1 '' grep -E "$fused" code
    "$ROOT/examples/firmware/board.sh" run m7 built/sketch.elf sketch 2>&1 | grep -x '[0-9]*' >board.txt

    # The same sketch on the desktop, with the VM as Volta builds it.
    clang -x c++ -I$board/cores/plain -I"$vm" -fno-exceptions -include Arduino.h -c Lamp/Lamp.ino
    clang -fno-exceptions -c $board/cores/plain/main.cpp
    "$cc" -ffp-contract=off Lamp.o main.o "$vm"/*.c
    ./a.out | cmp - board.txt
    [[ $(sort -u board.txt | wc -l) -gt 50 ]]
}

"$1"
