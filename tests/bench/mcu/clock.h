// Counts instructions on a board. QEMU's clock must tick once an instruction.
#pragma once

#include <stdint.h>

#if defined(__riscv)
static inline uint32_t instructions_since(uint32_t *mark) {
    uint32_t before = *mark;
    __asm__ volatile(".option push\n.option arch, +zicsr\ncsrr %0, minstret\n.option pop" : "=r"(*mark));
    return *mark - before;
}
#else
// SysTick counts down through 24 bits, once for every 40 instructions.
static inline uint32_t instructions_since(uint32_t *mark) {
    volatile uint32_t *systick = (volatile uint32_t *)0xE000E010; // NOLINT(performance-no-int-to-ptr)
    uint32_t before = *mark;
    systick[1] = 0xFFFFFF;
    systick[0] = 5;
    *mark = systick[2];
    return 40 * ((before - *mark) & 0xFFFFFF);
}
#endif
