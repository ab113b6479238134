#include "backends/reference/nudge.h"

#include <math.h>
#include <string.h>

#define LARGEST_FIXED 32767.0

// Beside a single float's own rounding.
static double size_of_error(const kernel_machine *machine, const term *entry) {
    const bool coarse = machine->nudge.coarse;
    if (entry->kind == TERM_NOISE)
        return coarse ? 0x1p-13 : 0x1p-23;
    if (!coarse)
        return entry->kind == TERM_MATHS && (entry->op == IR_SIN || entry->op == IR_COS) ? 0x1p-21 : 0;
    const unfolding *program = machine->program;
    const bool splatted = (entry->kind == TERM_SAMPLE || entry->kind == TERM_LOAD) &&
                          ir_get(program->graph, program->planes.items[entry->index].store)->op == IR_SPLAT;
    return splatted ? 0x1p-10 : 0x1p-17;
}

void nudge_values(const kernel_machine *machine, const term *entry, double *values) {
    const double size = size_of_error(machine, entry);
    for (double *value = values; value < values + machine->span.count; value++) {
        if (*value == floor(*value))
            continue;
        uint64_t bits;
        memcpy(&bits, value, sizeof bits);
        bits = (bits ^ bits >> 29 ^ machine->nudge.seed * 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U;
        *value += (fabs(*value) * 0x1p-23 + size) * ((double)(bits >> 32) * 0x1p-31 - 1);
        if (machine->nudge.coarse)
            *value = fmax(fmin(*value, LARGEST_FIXED), -LARGEST_FIXED);
    }
}

// A shader's sRGB curve is good to 0.003 of a code, and a palette that the VM has thinned to 0.35.
double nudge_codes(reference_nudge nudge) {
    return !nudge.seed ? 0 : (nudge.coarse ? 0.35 : 0.003) * (nudge.seed % 2 ? 1 : -1);
}
