// The listener on an emulated Cortex-M0.
#include "tests/cli/drive.h"
#include "tests/listener/rig.h"

#define BOARD "\"$ROOT\"/examples/firmware/board.sh"

static void end(void) {
    rig_end();
    drive_end();
}

TestSuite(boards, .init = drive_start, .fini = end);

// A tenth of an RP2040: 133 MHz, at 1.4 cycles an instruction.
#define A_TENTH 9.5e6

Test(boards, a_cortex_m0_hears_the_same_bits_in_a_tenth_of_its_time) {
    static const struct {
        const char *source;
        double most; // Instructions a second.
    } cases[] = {{"screen = vis.ramp", 1e6},
                 {"screen = follow (tapLive audioIn)", 2e6},
                 {"screen = vis.level audioIn + vis.peak audioIn", 2e6},
                 {"screen = vis.onset audioIn", 2e6},
                 {"b = vis.bands audioIn { auto = true }\nscreen = b.low + b.mid + b.high", A_TENTH},
                 {"screen = vis.spectrum audioIn { scale = \"log\", bars = 16 }", A_TENTH},
                 {"screen = vis.spectrum audioIn", A_TENTH},
                 {NULL, 2 * A_TENTH}}; // everything.volta, which needs two Fourier transforms.
    static const uint32_t rates[] = {16000, 22050};
    need_tools("arm-none-eabi-gcc qemu-system-arm");
    drive(0, BOARD " build m0 hearing.elf -Os -I\"$ROOT\" \"$ROOT\"/tests/listener/hearing.c "
                   "\"$ROOT\"/vm/player/listener*.c");
    for (size_t k = 0; k < COUNT_OF(rates); k++) {
        save_bytes("drums", sound_make(SOUND_DRUMS, rates[k]).device,
                   sizeof(int16_t) * SOUND_TICKS * rates[k] / TICK_RATE);
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            save("a.volta",
                 cases[i].source ? cases[i].source : load(VOLTA_ROOT "/tests/listener/everything.volta").bytes);
            drive(0, "voltac a.volta --size 16x1 --emit bytecode -o a.vbc");
            char *rest;
            const double hash =
                strtod(drive(0, BOARD " run m0 hearing.elf drums %u a.vbc 2>&1 | tail -n 1", rates[k]).out, &rest);
            const double instructions = strtod(rest, NULL);
            cr_expect_eq(hash, strtod(drive(0, "hearing drums %u a.vbc", rates[k]).out, NULL), "case %zu", i);
            cr_log_info("%.0f instructions a second at %u Hz for case %zu", instructions, rates[k], i);
            cr_expect(instructions > 0 && instructions <= cases[i].most, "case %zu takes %g at %u Hz", i, instructions,
                      rates[k]);
        }
    }
}
