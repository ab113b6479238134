// bench_prices m4|m0|rv32: reads the lines of prices_count, fits that processor's prices to them, and prints each kind
// of work with its price. Standard error gets each image's estimate over its count.
#include "backends/bytecode/bytecode.h"
#include "prices.h"
#include "runtime/engine/calibration.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLES = 512 };

// A fit stays near the prices that it starts from wherever the samples do not decide, so a second run moves further.
int main(int count, char **arguments) {
    static calibration_sample samples[MOST_SAMPLES];
    static char lines[MOST_SAMPLES][PRICES_LONGEST_NAME];
    const char *board = arguments[count - 1];
    const cost_device device = !strcmp(board, "m0")     ? COST_CORTEX_M0
                               : !strcmp(board, "rv32") ? COST_RV32
                                                        : COST_CORTEX_M4;
    size_t taken = 0;
    for (; taken < MOST_SAMPLES && fgets(lines[taken], sizeof *lines, stdin); taken++) {
        char *name;
        lines[taken][strcspn(lines[taken], "\n")] = 0;
        samples[taken].ms = strtod(lines[taken], &name) / 1e6; // A price is in instructions here, not nanoseconds.
        const vvm *machine = *name ? prices_load(name + 1) : NULL;
        if (!machine || !bytecode_count_work(machine, samples[taken].work)) {
            (void)fprintf(stderr, "cannot count the work of: %s\n", lines[taken]);
            return 1;
        }
    }
    double prices[WORK_KINDS];
    calibration_fit(device, samples, taken, prices);
    prices[WORK_CORRECT] = cost_usual_prices(device)[WORK_CORRECT]; // No sample has any.
    for (size_t i = 0; i < taken; i++)
        (void)fprintf(stderr, "%.2f %s\n", calibration_predict(&samples[i], prices) / samples[i].ms, lines[i]);
    for (work_kind kind = 0; kind < WORK_KINDS; kind++)
        if (printf("%s %.3g\n", cost_work_name(kind), prices[kind]) < 0)
            return 1;
    return !taken;
}
