// Counts instructions on a board. QEMU's clock must tick once an instruction. The emulated RP2040 counts cycles
// instead, and a desktop counts nothing.
#pragma once

#include <stdint.h>

#if defined(RP2040)
#include <semihost.h>

static inline uint32_t instructions_since(uint32_t *mark) {
    uint32_t before = *mark;
    *mark = (uint32_t)sys_semihost_elapsed();
    return *mark - before;
}
#elif defined(__unix__) || defined(__APPLE__)
static inline uint32_t instructions_since(uint32_t *mark) { return *mark = 0; }
#elif defined(__riscv)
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
