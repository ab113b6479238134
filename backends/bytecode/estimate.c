// What a tick costs on a Cortex-M4, in instructions. The prices are a least-squares fit to QEMU's counts over the
// library's examples at 12x12 and 64x32; `./run bench mcu` holds them against other programs.
#include "backends/bytecode/bytecode.h"
#include "backends/bytecode/rehearse.h"

// clang-format off
static const tally prices = {
    .span_ops = {[VVM_SKIP] = 42, [VVM_GATE] = 50, [VVM_LOOP] = 44, [VVM_UNTIL] = 50, [VVM_NEXT] = 47,
        [VVM_COLUMN] = 14, [VVM_ROW] = 11, [VVM_SLICE] = 10, [VVM_POSITION] = 80, [VVM_SHIFT_DOWN] = 13,
        [VVM_SHIFT_UP] = 27, [VVM_ADD] = 3.5, [VVM_SUB] = 4, [VVM_ADD_SAT] = 29, [VVM_SUB_SAT] = 32, [VVM_MUL] = 23,
        [VVM_MUL_SAT] = 40, [VVM_MUL_ADD] = 25, [VVM_HIGH] = 5.6, [VVM_HIGH_ADD] = 5.7, [VVM_RAMP] = 8.3,
        [VVM_MIX] = 36, [VVM_DIV] = 99, [VVM_MOD] = 98, [VVM_ABS] = 9.7, [VVM_MIN] = 11, [VVM_MAX] = 11,
        [VVM_CLAMP] = 19, [VVM_FLOOR] = 6.9, [VVM_FRACT] = 8.8, [VVM_LESS] = 7.8, [VVM_LESS_EQUAL] = 12,
        [VVM_EQUAL] = 10, [VVM_SELECT] = 15, [VVM_SMOOTH] = 18, [VVM_DISC] = 19, [VVM_SQRT] = 75, [VVM_CBRT] = 76,
        [VVM_HYPOT] = 99, [VVM_EXP] = 66, [VVM_LOG] = 63, [VVM_POW] = 130, [VVM_SIN] = 26, [VVM_COS] = 28,
        [VVM_ATAN2] = 110, [VVM_RANDOM] = 35, [VVM_NOISE] = 83, [VVM_SLOPES] = 1200, [VVM_LOOKUP] = 29,
        [VVM_SAMPLE] = 23, [VVM_LOAD] = 16, [VVM_LOAD_ROW] = 7.7, [VVM_STORE] = 5.1, [VVM_SHOW] = 5.5,
        // These were counted one by one, with no floating-point unit.
        [VVM_TO_FLOAT] = 58, [VVM_TO_FIXED] = 80, [VVM_FADD] = 60, [VVM_FSUB] = 64, [VVM_FMUL] = 40,
        [VVM_FMUL_ADD] = 96, [VVM_FDIV] = 177, [VVM_FMOD] = 244, [VVM_FNEG] = 6, [VVM_FABS] = 6, [VVM_FMIN] = 19,
        [VVM_FMAX] = 18, [VVM_FCLAMP] = 37, [VVM_FFLOOR] = 18, [VVM_FFRACT] = 72, [VVM_FFINITE] = 9, [VVM_FLESS] = 19,
        [VVM_FLESS_EQUAL] = 22, [VVM_FEQUAL] = 19, [VVM_FSQRT] = 271, [VVM_FCBRT] = 1094, [VVM_FEXP] = 847,
        [VVM_FLOG] = 750, [VVM_FPOW] = 1644, [VVM_FSIN] = 778, [VVM_FCOS] = 949, [VVM_FATAN2] = 987,
        [VVM_FRANDOM] = 189, [VVM_FNOISE] = 1000, [VVM_FLOOKUP] = 150, [VVM_FSAMPLE] = 300},
    .tick_ops = {[VVM_TICK_MOVE] = 100, [VVM_TICK_CLOCK] = 72, [VVM_TICK_INPUT] = 20, [VVM_TICK_STATE] = 100,
        [VVM_TICK_KEEP] = 100, [VVM_TICK_EXPORT] = 490, [VVM_TICK_ARGUMENT] = 100, [VVM_TICK_CALL] = 100,
        [VVM_TICK_LOOP] = 100, [VVM_TICK_UNTIL] = 100, [VVM_TICK_NEXT] = 100, [VVM_TICK_ADD] = 190,
        [VVM_TICK_SUB] = 260, [VVM_TICK_MUL] = 290, [VVM_TICK_DIV] = 330, [VVM_TICK_MOD] = 870, [VVM_TICK_NEG] = 55,
        [VVM_TICK_ABS] = 95, [VVM_TICK_MIN] = 170, [VVM_TICK_MAX] = 68, [VVM_TICK_FLOOR] = 240, [VVM_TICK_FRACT] = 240,
        [VVM_TICK_MIX] = 310, [VVM_TICK_SQRT] = 3300, [VVM_TICK_CBRT] = 6000, [VVM_TICK_EXP] = 1600,
        [VVM_TICK_LOG] = 1500, [VVM_TICK_POW] = 9100, [VVM_TICK_SIN] = 3100, [VVM_TICK_COS] = 3000,
        [VVM_TICK_ATAN2] = 9000, [VVM_TICK_HYPOT] = 2700, [VVM_TICK_LESS] = 130, [VVM_TICK_LESS_EQUAL] = 150,
        [VVM_TICK_EQUAL] = 150, [VVM_TICK_AND] = 100, [VVM_TICK_OR] = 100, [VVM_TICK_NOT] = 100, [VVM_TICK_SELECT] = 94,
        [VVM_TICK_NOISE] = 15000, [VVM_TICK_RANDOM] = 800},
    .events = {[TALLY_PASS] = 740, [TALLY_ROW] = 54, [TALLY_SPAN] = 130, [TALLY_START] = 85, [TALLY_OPERAND] = 14,
        [TALLY_OPEN] = 63, [TALLY_PASSED_OVER] = 17, [TALLY_UNGROUPED] = 8.8, [TALLY_NOISE_CUT] = 52,
        [TALLY_NOISE_CELL] = 140, [TALLY_NOISE_ALONE] = 30, [TALLY_NOISE_ALONG] = 39, [TALLY_SLOPES_ALONG] = 62,
        [TALLY_FLAT_SLOPES] = 150, [TALLY_NOISE_LINE] = 250, [TALLY_DISC_EDGE] = 190, [TALLY_SLOW_CODE] = 54,
        [TALLY_SLOW_NUMBER] = 73, [TALLY_SLOW_PLACE] = 85, [TALLY_WRAPPED_PLACE] = 290, [TALLY_OTHER_ENTRY] = 23,
        [TALLY_CURVED_SAMPLE] = 18, [TALLY_REDUCED_TEXEL] = 18, [TALLY_CAPSULE] = 1000, [TALLY_CAPSULE_TEXEL] = 220,
        [TALLY_FLOAT_CAPSULE_TEXEL] = 2500}};
// clang-format on

static double priced(const double *counts, const double *each, size_t kinds) {
    double total = 0;
    for (size_t i = 0; i < kinds; i++)
        total += counts[i] * each[i];
    return total;
}

double bytecode_estimate(vvm *machine) {
    const tally counts = rehearse(machine);
    const vvm_layer *layer = &machine->config.layer;
    double total = priced(counts.span_ops, prices.span_ops, TALLY_SPAN_OPS) +
                   priced(counts.tick_ops, prices.tick_ops, TALLY_TICK_OPS) +
                   priced(counts.events, prices.events, TALLY_EVENTS);
    return total / layer->width / layer->height / layer->depth;
}
