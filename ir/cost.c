#include "ir/cost.h"

#define AS_NAME(id, name, ...) name,
#define AS_WEIGHT(id, name, weight, ...) weight,
#define AS_PRICES(id, name, weight, scalar, vector, cpu, software_gpu, gpu, m4, m0, rv32)                         \
    [COST_SCALAR_VM][WORK_##id] = scalar, [COST_VECTOR_VM][WORK_##id] = vector, [COST_CPU][WORK_##id] = cpu,      \
    [COST_SOFTWARE_GPU][WORK_##id] = software_gpu, [COST_GPU][WORK_##id] = gpu, [COST_CORTEX_M4][WORK_##id] = m4, \
    [COST_CORTEX_M0][WORK_##id] = m0, [COST_RV32][WORK_##id] = rv32,
#define AS_BOARD(...) {__VA_ARGS__},

const cost_board cost_boards[] = {COST_BOARDS(AS_BOARD)};

const char *cost_work_name(work_kind kind) {
    static const char *const names[] = {WORK_KINDS_OF(AS_NAME)};
    return names[kind];
}

unsigned cost_weight(work_kind kind) {
    static const uint8_t weights[] = {WORK_KINDS_OF(AS_WEIGHT)};
    return weights[kind];
}

const double *cost_usual_prices(cost_device device) {
    static const double prices[][WORK_KINDS] = {WORK_KINDS_OF(AS_PRICES)};
    return prices[device];
}

double cost_of_work(const double *work, const double *prices) {
    double total = 0;
    for (work_kind kind = 0; kind < WORK_KINDS; kind++)
        total += work[kind] * prices[kind];
    return total;
}

void cost_price(cost_estimate *estimate, const double *prices) {
    estimate->ms = 0;
    for (cost_pass *pass = estimate->passes; pass < estimate->passes + estimate->pass_count; pass++) {
        pass->ms = cost_of_work(pass->work, prices) / 1e6;
        estimate->ms += pass->ms;
    }
}
