// Counts each kind of work in a pass, and prices it for the device.
#include "runtime/exec/cost.h"

#include "ir/base/limits.h"
#include "ir/plan_measure.h"

#include <math.h>

typedef enum {
    WORK_PASS,
    WORK_PIXEL,
    WORK_OUTPUT,
    WORK_PLAIN,
    WORK_ROOT,
    WORK_CURVE,
    WORK_NOISE,
    WORK_LOAD,
    WORK_SAMPLE,
    WORK_CAPSULE,
    WORK_KINDS
} work_kind;

// Nanoseconds on one thread, or on the whole of a GPU, fitted to `voltac bench` over the examples.
// clang-format off
static const double prices[][WORK_KINDS] = {
//                         pass   pixel  output plain   root    curve   noise   load  sample  capsule
    [COST_SCALAR_VM]    = {2000,  1.8,   1.6,   0.29,   11,     1.3,    10,     1.5,  7.1,    230},
    [COST_VECTOR_VM]    = {2000,  0.45,  0.74,  0.065,  1.8,    0.37,   1.1,    0.44, 1.7,    130},
    [COST_SOFTWARE_GPU] = {29000, 8,     6.9,   0.042,  0.14,   1,      1.7,    0.84, 6.6,    290},
    [COST_GPU]          = {8000,  0.022, 0.009, 1.8e-5, 8.4e-5, 3.7e-4, 3.3e-3, 3e-4, 9.1e-4, 48},
};
// clang-format on

#define EARLY_SHARE 0.7    // Of the steps of a loop that may end early.
#define REACHED_SHARE 0.15 // Of the spans, that a step with a gate reaches.

static work_kind kind_of(ir_op op) {
    if (op == IR_NOISE || op == IR_SAMPLE)
        return op == IR_NOISE ? WORK_NOISE : WORK_SAMPLE;
    if (op == IR_LOAD || op == IR_LOOKUP)
        return WORK_LOAD;
    if (op == IR_DIV || op == IR_MOD || op == IR_SQRT || op == IR_HYPOT || op == IR_RANDOM)
        return WORK_ROOT;
    bool curve =
        op == IR_CBRT || op == IR_EXP || op == IR_LOG || op == IR_POW || op == IR_SIN || op == IR_COS || op == IR_ATAN2;
    return curve ? WORK_CURVE : WORK_PLAIN;
}

typedef struct {
    const ir_plan *plan;
    plan_measures measures;
    bool is_vm;
} survey;

static bool changes(const survey *s, plan_ref ref) { return plan_get(s->plan, ref)->varies & PLAN_BY_TIME; }

// A guard that changes is taken to hold.
static bool may_hold(const survey *s, plan_ref guard) {
    return !guard.index || changes(s, guard) || s->measures.values[guard.index] != 0;
}

// One that starts at 0 is of notes, and seldom comes near its most.
static double count_of(const survey *s, plan_ref count, double limit) {
    double first = s->measures.values[count.index], most = fmin(plan_get(s->plan, count)->range.high, limit);
    return first > 0 || !changes(s, count) ? first : sqrt(most);
}

// The VM works out once what a row shares, and keeps what a column shares or what never changes.
static bool is_hoisted(const plan_value *value) {
    return !(value->varies & PLAN_BY_COLUMN) ||
           (!value->loop && (!(value->varies & PLAN_BY_ROW) || !(value->varies & PLAN_BY_TIME)));
}

static void count_steps(const survey *s, const plan_pass *pass, double pixels, double *work) {
    double repeats[LIMIT_LOOP_DEPTH + 1] = {pixels};
    uint32_t depth = 0;
    VEC_EACH (step, pass->steps) {
        if (step->kind == PLAN_STEP_LOOP) {
            const plan_loop *loop = &s->plan->loops.items[step->loop];
            double inner =
                repeats[depth] * count_of(s, loop->count, loop->limit) * (loop->until.index ? EARLY_SHARE : 1);
            depth += depth < LIMIT_LOOP_DEPTH;
            repeats[depth] = inner;
        }
        depth -= step->kind == PLAN_STEP_NEXT && depth;
        repeats[depth] *= step->kind == PLAN_STEP_GATE && s->is_vm ? REACHED_SHARE : 1;
        if (step->kind != PLAN_STEP_VALUE || !may_hold(s, step->guard))
            continue;
        const plan_value *value = plan_get(s->plan, plan_step_value(step));
        for (size_t part = 0; part < COUNT_OF(step->values) && !(s->is_vm && is_hoisted(value)); part++)
            work[kind_of(value->op)] += step->values[part].index ? repeats[depth] : 0;
    }
}

static double pixels_of(const survey *s, uint32_t plane) {
    const plan_grid *grid = &s->plan->grids.items[s->plan->planes.items[plane].grid];
    const ir_size most = s->measures.planes[plane].most;
    return fmin(fmax(s->measures.values[grid->width.index], 1), most.width) *
           fmin(fmax(s->measures.values[grid->height.index], 1), most.height) * most.depth;
}

static void count_work(const survey *s, const plan_pass *pass, double *work) {
    if ((pass->age && pass->guard.index) || !may_hold(s, pass->guard)) // A memory's first history is drawn once.
        return;
    double pixels = pixels_of(s, pass->kind == PLAN_PASS_REDUCE ? pass->source : pass->plane);
    work[WORK_PASS] = 1;
    work[s->plan->planes.items[pass->plane].format == IR_FORMAT_DISPLAY ? WORK_OUTPUT : WORK_PIXEL] = pixels;
    work[WORK_CAPSULE] = pass->kind == PLAN_PASS_SPLAT ? pixels_of(s, pass->source) : 0;
    count_steps(s, pass, pixels, work);
}

cost_estimate cost_of_plan(const ir_plan *plan, ir_size size, cost_device device, unsigned threads) {
    const survey s = {plan, plan_measure(plan, size), device <= COST_VECTOR_VM};
    cost_estimate all = {0, ARENA_NEW(&plan->ws->memory, cost_pass, plan->passes.count), plan->passes.count};
    double rounds = 1;
    for (uint32_t i = all.pass_count, first_repeated = 0; i--;) {
        const plan_pass *pass = &plan->passes.items[i];
        first_repeated = pass->rounds.index ? plan_group_start(plan, i) : first_repeated;
        rounds = pass->rounds.index ? count_of(&s, pass->rounds, LIMIT_ROUNDS) : i < first_repeated ? 1 : rounds;
        double work[WORK_KINDS] = {0}, nanoseconds = 0;
        count_work(&s, pass, work);
        for (work_kind kind = 0; kind < WORK_KINDS; kind++)
            nanoseconds += work[kind] * prices[device][kind] / (device == COST_GPU || kind == WORK_PASS ? 1 : threads);
        all.passes[i] = (cost_pass){pass->name, pass->span, rounds * nanoseconds / 1e6};
        all.ms += all.passes[i].ms;
    }
    return all;
}
