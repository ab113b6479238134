#!/bin/sh
# Builds a program with the VM for an emulated board, and runs it under QEMU with the host's files and terminal.
#
#     board.sh build BOARD OUT.elf ARGUMENTS...   the arguments are the program's sources and flags, for -O2
#     board.sh run BOARD FILE.elf ARGUMENTS...    they go to the program, and cannot hold spaces or commas
#     board.sh size BOARD OUT.elf                 prints the flash that the VM takes, with the routines that it calls
#
# FAMILIES in the environment lists the families of ops that the VM is to have, such as core or noise,planes.
# BOARD is m0 (the RP2040's instruction set), m4, or rv32 (the ESP32-C3's). On Debian it needs gcc-arm-none-eabi,
# picolibc-arm-none-eabi, qemu-system-arm, gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf and qemu-system-misc.
set -eu
action=$1 board=$2 elf=$3 vm=$(dirname "$0")/../../vm
shift 3

case $board in
m0) cc="arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb" qemu="qemu-system-arm -M mps2-an385" flash=0 ram=0x20000000 ;;
m4) cc="arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb" qemu="qemu-system-arm -M mps2-an386" flash=0 ram=0x20000000 ;;
rv32)
    cc="riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32" qemu="qemu-system-riscv32 -M virt -bios none"
    flash=0x80000000 ram=0x80400000
    ;;
*)
    echo "board.sh: the boards are m0, m4 and rv32, not $board" >&2
    exit 2
    ;;
esac

cc="$cc -std=c11 -Os -fno-schedule-insns -ffp-contract=off -ffunction-sections -fdata-sections"
vm_cc="$cc -fno-tree-loop-optimize -fno-inline-functions-called-once"
if [ "${FAMILIES:-}" ]; then
    vm_cc="$vm_cc -DVVM_FAMILIES=$(echo "$FAMILIES" | tr '[:lower:]' '[:upper:]' | sed -E 's/[A-Z]+/VVM_FAMILY_&/g; s/[, ]+/|/g')"
fi
case $action in
build)
    $vm_cc -ffreestanding -nostdlib -r -o "$elf.vm.o" "$vm"/*.c
    exec $cc --specs=picolibc.specs -O2 -I"$vm" --oslib=semihost --crt0=semihost -DPICOLIBC_INTEGER_PRINTF_SCANF \
        -Wl,--defsym=__flash=$flash,--defsym=__flash_size=0x400000,--defsym=__ram=$ram,--defsym=__ram_size=0x400000 \
        -Wl,--defsym=__stack_size=0x4000 -o "$elf" "$elf.vm.o" "$@"
    ;;
size)
    # Every function of the header is kept, and nothing else that they do not need.
    kept=$(grep -o 'vvm_[a-z_]*(' "$vm/vvm.h" | sed 's/\(.*\)(/,--require-defined=\1/' | tr -d '\n')
    $vm_cc --specs=picolibc.specs -nostartfiles -Wl,--defsym=__flash_size=0x400000,--entry=vvm_step"$kept" -o "$elf" "$vm"/*.c
    "${cc%%gcc *}size" "$elf" | awk 'NR == 2 { print $1 + $2 }'
    ;;
*)
    exec $qemu -display none -monitor none -serial none -nic none -icount shift=0 -kernel "$elf" \
        -semihosting-config "enable=on,target=native$(printf ',arg=%s' "$@")"
    ;;
esac
