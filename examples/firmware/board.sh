#!/bin/sh
# Builds a program with the VM for an emulated board, and runs it under QEMU with the host's files and terminal.
#
#     board.sh build BOARD OUT.elf ARGUMENTS...   the arguments are the program's sources and flags, for -O2
#     board.sh run BOARD FILE.elf ARGUMENTS...    they go to the program, and cannot hold spaces or commas
#     board.sh size BOARD OUT.elf                 prints the flash that the VM takes, with the routines that it calls
#
# FAMILIES in the environment lists the families of ops that the VM is to have, such as core or noise,planes.
#
#     BOARD    is                                    and on Debian needs
#     m0       the RP2040's instruction set          gcc-arm-none-eabi picolibc-arm-none-eabi qemu-system-arm
#     m4       a Cortex-M4 with software floats      the same
#     m7       a Cortex-M7 with an FPU for doubles   the same
#     rv32     the ESP32-C3's instruction set        gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc
#     xtensa   the ESP8266's instruction set         gcc-xtensa-lx106 picolibc-xtensa-lx106-elf gcc-12-source qemu-system-misc
set -eu
action=$1 board=$2 elf=$3 here=$(dirname "$0")
vm=$here/../../vm host="--oslib=semihost --crt0=semihost" loader=-kernel loaded=$elf
specs=picolibc.specs script=picolibc.ld routines=
shift 3

# The ESP8266 has some of GCC's arithmetic in its ROM, so its compiler lacks that. This builds it from GCC's source.
build_rom_routines() {
    routines=$elf.rom/all.a script=$elf.rom/picolibc.ld
    [ ! -f "$routines" ] || return 0
    mkdir -p "$elf.rom"
    tar -xf /usr/src/gcc-12/gcc-12*.tar.xz -C "$elf.rom" --strip-components=4 --wildcards '*/libgcc/config/xtensa/*.S'
    # An Xtensa loads constants only from before the code, and picolibc's linker script does not put them there.
    sed 's/\*(.text.unlikely /*(.literal .literal.*) &/' "${specs%/*}/lib/picolibc.ld" >"$script"
    printf '#define XCHAL_HAVE_%s 1\n' ABS ADDX MUL16 MUL32 NSA >"$elf.rom/xtensa-config.h"
    for name in umulsidi3 udivsi3 divsi3 umodsi3 addsubsf3 mulsf3 fixunssfsi floatsisf addsubdf3 muldf3 divdf3 fixdfsi \
        fixunsdfsi floatsidf truncdfsf2 extendsfdf2; do
        $cc -c -DL_$name -o "$elf.rom/$name.o" "$elf.rom/lib1funcs.S"
    done
    $cc --specs="$specs" -Os -ffunction-sections -fdata-sections -c -o "$elf.rom/simulator.o" "$here/xtensa.c"
    xtensa-lx106-elf-ar rc "$routines" "$elf.rom"/*.o
}

case $board in
m0) cc="arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb" qemu="qemu-system-arm -M mps2-an385" flash=0 ram=0x20000000 ;;
m4) cc="arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb" qemu="qemu-system-arm -M mps2-an386" flash=0 ram=0x20000000 ;;
m7)
    cc="arm-none-eabi-gcc -mcpu=cortex-m7 -mthumb -mfloat-abi=hard -mfpu=fpv5-d16" qemu="qemu-system-arm -M mps2-an500"
    flash=0 ram=0x20000000
    ;;
xtensa)
    cc="xtensa-lx106-elf-gcc -mlongcalls -mtext-section-literals" qemu="qemu-system-xtensa -M sim -cpu dc233c"
    specs=/usr/lib/xtensa-lx106-elf/picolibc.specs
    flash=0x100000 ram=0x500000 loader=-device loaded=loader,file=$elf,cpu-num=0
    [ "$action" = run ] || build_rom_routines
    host="--crt0=hosted -Wl,--entry=reset,--wrap=main"
    ;;
rv32)
    cc="riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32" qemu="qemu-system-riscv32 -M virt -bios none"
    flash=0x80000000 ram=0x80400000
    ;;
*)
    echo "board.sh: the boards are m0, m4, m7, rv32 and xtensa, not $board" >&2
    exit 2
    ;;
esac

cc="$cc -Os -fno-schedule-insns -ffunction-sections -fdata-sections"
vm_cc="$cc -fno-tree-loop-optimize -fno-inline-functions-called-once"
if [ "${FAMILIES:-}" ]; then
    vm_cc="$vm_cc -DVVM_FAMILIES=$(echo "$FAMILIES" | tr '[:lower:]' '[:upper:]' | sed -E 's/[A-Z]+/VVM_FAMILY_&/g; s/[, ]+/|/g')"
fi
case $action in
build)
    $vm_cc -ffreestanding -nostdlib -r -o "$elf.vm.o" "$vm"/*.c
    # shellcheck disable=SC2086 # $host is several words.
    exec $cc --specs="$specs" -O2 -I"$vm" $host -DPICOLIBC_INTEGER_PRINTF_SCANF \
        -Wl,--defsym=__flash=$flash,--defsym=__flash_size=0x400000,--defsym=__ram=$ram,--defsym=__ram_size=0x400000 \
        -Wl,--defsym=__stack_size=0x4000 -T "$script" -o "$elf" "$elf.vm.o" "$@" \
        ${routines:+"-Wl,--whole-archive,$routines,--no-whole-archive"}
    ;;
size)
    # Every function of the header is kept, and nothing else that they do not need.
    kept=$(grep -o 'vvm_[a-z_]*(' "$vm/vvm.h" | sed 's/\(.*\)(/,--require-defined=\1/' | tr -d '\n')
    $vm_cc --specs="$specs" -nostartfiles -Wl,--defsym=__flash_size=0x400000,--entry=vvm_step"$kept" \
        -T "$script" -o "$elf" "$vm"/*.c ${routines:+"-Wl,--whole-archive,$routines,--no-whole-archive"}
    "${cc%%gcc *}size" "$elf" | awk 'NR == 2 { print $1 + $2 }'
    ;;
*)
    exec $qemu -display none -monitor none -serial none -nic none -icount shift=0 $loader "$loaded" \
        -semihosting-config "enable=on,target=native$(printf ',arg=%s' "$@")"
    ;;
esac
