// The player on a bare RP2040, as the emulator runs it: a host on UART0, and 16x16 WS2812s on GPIO 2 by PIO and DMA.
// The emulator has no clocks to set up and no boot ROM, so it is asked to program the flash.
#include "player/player.h"

#include <string.h>

#define AT(address) (*(volatile uint32_t *)(uintptr_t)(address)) // NOLINT(performance-no-int-to-ptr)
#define UART 0x40034000U
#define TIMER 0x40054000U
#define PIO 0x50200000U
#define DMA 0x50000000U
#define STORAGE 0x10100000U

enum {
    PIN = 2,
    SIDE = 16,
    LATCH_MICROSECONDS = 300,
    LIGHT_MICROSECONDS = 30,
    SYSTICK_EXCEPTION = 15,
    UART_EXCEPTION = 16 + 20
};

static vvm_player *player;
static volatile uint8_t received[1024];
static volatile uint32_t received_count, taken_count;

static void on_uart(void) {
    while (!(AT(UART + 0x18) & 1 << 4))
        received[received_count++ % sizeof received] = (uint8_t)AT(UART);
}

static void on_systick(void) { vvm_player_watch(player); }

static uint32_t microseconds(void *user) { return (void)user, AT(TIMER + 0x28); }

static size_t read_host(void *user, uint8_t *bytes, size_t room) {
    size_t count = 0;
    while (count < room && taken_count != received_count)
        bytes[count++] = received[taken_count++ % sizeof received];
    return (void)user, count;
}

static void write_host(void *user, const uint8_t *bytes, size_t count) {
    for ((void)user; count; count--) {
        while (AT(UART + 0x18) & 1 << 5)
            continue;
        AT(UART) = *bytes++;
    }
}

// DMA moves a byte at a time, which the bus repeats across the PIO's word.
static void show(void *user, const uint8_t *samples, size_t count) {
    static uint32_t started;
    while (microseconds(user) - started < SIDE * SIDE * LIGHT_MICROSECONDS + LATCH_MICROSECONDS)
        continue;
    started = microseconds(user);
    AT(DMA) = (uint32_t)(uintptr_t)samples;
    AT(DMA + 4) = PIO + 0x10;
    AT(DMA + 8) = (uint32_t)count;
    AT(DMA + 12) = 1 | 1 << 4; // Start, stepping through the source, as fast as the first state machine takes them.
}

static bool load(void *user, unsigned block, void *bytes, size_t count) {
    memcpy(bytes, (const void *)&AT(STORAGE + block * VVM_BLOCK_BYTES), count);
    return (void)user, true;
}

// The emulator finds the arguments in their registers.
static __attribute__((naked)) bool store(void *user, unsigned block, const void *bytes, size_t count) {
#ifdef __arm__
    __asm__("bkpt 1; bx lr");
#endif
}

// A bit is four steps at 3.2 MHz: one that is high, one that is the bit, and two that are low.
static void start_lights(void) {
    static const uint16_t program[] = {0x6021, 0xA00B, 0xA001,
                                       0xA003}; // out x, 1; mov pins, ~null; mov pins, x; mov pins, null
    for (uint32_t i = 0; i < 4; i++)
        AT(PIO + 0x48 + 4 * i) = program[i];
    AT(0x40014004U + 8 * PIN) = 6;                       // The pin is PIO0's.
    AT(PIO + 0xC8) = 41 << 16 | 144 << 8;                // 133 MHz over 41 and 144/256.
    AT(PIO + 0xCC) = 3 << 12;                            // Wrap after the fourth step.
    AT(PIO + 0xD0) = 8 << 25 | 1 << 17;                  // Pull each eight bits, the highest first.
    AT(PIO + 0xDC) = 1 << 26 | 1 << 20 | PIN << 5 | PIN; // One pin for `set`, and the same for `mov`.
    AT(PIO + 0xD8) = 0xE081;                             // set pindirs, 1
    AT(PIO) = 1 << 4 | 1;                                // Restart, which empties the shift register, and run.
}

static void start_interrupts(void) {
    static _Alignas(256) void (*vectors[48])(void) = {[SYSTICK_EXCEPTION] = on_systick, [UART_EXCEPTION] = on_uart};
    AT(0xE000ED08U) = (uint32_t)(uintptr_t)vectors;
    AT(UART + 0x24) = 72; // 133 MHz over 16 times 72 and 10/64 is 115,200 baud.
    AT(UART + 0x28) = 10;
    AT(UART + 0x2C) = 3 << 5 | 1 << 4;
    AT(UART + 0x30) = 1 << 9 | 1 << 8 | 1;
    AT(UART + 0x38) = 1 << 6 | 1 << 4;
    AT(0xE000E100U) = 1 << 20;
    AT(0xE000E014U) = 133000 - 1;
    AT(0xE000E010U) = 7;
}

int main(void) {
    static uint8_t memory[96 * 1024];
    static vvm_board board = {
        .name = "RP2040",
        .layer = {.width = SIDE, .height = SIDE, .depth = 1, .channels = 3, .order = {VVM_GREEN, VVM_RED, VVM_BLUE}},
        .microseconds = microseconds,
        .show = show,
        .read = read_host,
        .write = write_host,
        .read_buffer_bytes = sizeof received,
        .load = load,
        .store = store,
        .blocks = 64};
    board.wire = vvm_plain_wire(1);
    board.wire.dither = VVM_DITHER_NONE;
    board.wire.serpentine = true;
    start_lights();
    player = vvm_player_start(&board, memory, sizeof memory);
    start_interrupts();
    while (player) {
        vvm_player_run(player);
#ifdef __arm__
        __asm__("wfi");
#endif
    }
    return 1;
}
