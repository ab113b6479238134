// Counts each kind of work in a pass, and prices it for the device.
#include "runtime/draw/cost.h"

#include "ir/base/limits.h"
#include "ir/plan_measure.h"
#include "vm/machine.h"

#include <math.h>

// Nanoseconds on one thread, or on the whole of a GPU, fitted to `voltac bench` over the examples.
// clang-format off
static const double usual_prices[][WORK_KINDS] = {
//                         tick   pass   pixel  output start  plain   product root    wave    curve   noise   slopes  load   sample  capsule
    [COST_SCALAR_VM]    = {1610, 1660, 1.07, 0.702, 20.4, 0.105, 0.337, 15.3, 2.49, 2.17, 14.3, 10.6, 2.66, 7.1, 238},
    [COST_VECTOR_VM]    = {1500, 1480, 0.282, 0.239, 7.5, 0.0169, 0.0315, 2.46, 0.315, 0.272, 1.99, 1.14, 0.555, 1.43, 92.1},
    [COST_CPU]          = {1180, 1230, 0.87, 3.04, 2.57, 0.00318, 0.011, 0.15, 0.357, 0.777, 1.33, 0.983, 0.316, 0.397, 43.1},
    [COST_SOFTWARE_GPU] = {32000, 78400, 11.2, 10.6, 1.1, 0.0564, 0.0304, 0.0897, 0.695, 2.8, 3, 0.905, 0.986, 4.66, 299},
    [COST_GPU]          = {11000, 11300, 0.0116, 0.00512, 1.18, 7.63e-06, 1.32e-05, 4.43e-05, 0.00258, 0.00745, 0.00879, 0.00291, 0.00134, 0.0053, 583},
};
// clang-format on

#define EARLY_SHARE 0.7    // Of the steps of a loop that may end early.
#define REACHED_SHARE 0.15 // Of the spans, that a step with a gate reaches.

static work_kind kind_of(const plan_value *value) {
    static const work_kind kinds[] = {
        [IR_MUL] = WORK_PRODUCT, [IR_MIX] = WORK_PRODUCT,  [IR_DIV] = WORK_ROOT,    [IR_MOD] = WORK_ROOT,
        [IR_SQRT] = WORK_ROOT,   [IR_HYPOT] = WORK_ROOT,   [IR_RANDOM] = WORK_WAVE, [IR_SIN] = WORK_WAVE,
        [IR_COS] = WORK_WAVE,    [IR_CBRT] = WORK_CURVE,   [IR_EXP] = WORK_CURVE,   [IR_LOG] = WORK_CURVE,
        [IR_POW] = WORK_CURVE,   [IR_ATAN2] = WORK_CURVE,  [IR_NOISE] = WORK_NOISE, [IR_LOAD] = WORK_LOAD,
        [IR_LOOKUP] = WORK_LOAD, [IR_SAMPLE] = WORK_SAMPLE};
    if (value->op == IR_NOISE && value->part)
        return WORK_SLOPES;
    return value->op < COUNT_OF(kinds) && kinds[value->op] ? kinds[value->op] : WORK_PLAIN;
}

typedef struct {
    const ir_plan *plan;
    plan_measures measures;
    cost_device device;
} survey;

static bool is_vm(const survey *s) { return s->device <= COST_CPU; }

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

// The VM starts an op once for each of `spans`.
static void count_steps(const survey *s, const plan_pass *pass, double pixels, double spans, double *work) {
    double repeats[LIMIT_LOOP_DEPTH + 1] = {1};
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
        repeats[depth] *= step->kind == PLAN_STEP_GATE && is_vm(s) ? REACHED_SHARE : 1;
        if (step->kind != PLAN_STEP_VALUE || !may_hold(s, step->guard))
            continue;
        work[WORK_START] += is_vm(s) ? repeats[depth] * spans : 0;
        for (size_t part = 0; part < COUNT_OF(step->values); part++) {
            const plan_value *value = plan_get(s->plan, step->values[part]);
            if (step->values[part].index && !(is_vm(s) && is_hoisted(value)))
                work[kind_of(value)] += repeats[depth] * pixels;
        }
    }
}

static double width_of(const survey *s, uint32_t plane) {
    const plan_grid *grid = &s->plan->grids.items[s->plan->planes.items[plane].grid];
    return fmin(fmax(s->measures.values[grid->width.index], 1), s->measures.planes[plane].most.width);
}

static double pixels_of(const survey *s, uint32_t plane) {
    const plan_grid *grid = &s->plan->grids.items[s->plan->planes.items[plane].grid];
    const ir_size most = s->measures.planes[plane].most;
    return width_of(s, plane) * fmin(fmax(s->measures.values[grid->height.index], 1), most.height) * most.depth;
}

static void count_work(const survey *s, const plan_pass *pass, double *work) {
    if ((pass->age && pass->guard.index) || !may_hold(s, pass->guard)) // A memory's first history is drawn once.
        return;
    const double pixels = pixels_of(s, pass->kind == PLAN_PASS_REDUCE ? pass->source : pass->plane);
    const double width = width_of(s, pass->plane);
    const plan_pass *last = &s->plan->passes.items[s->plan->passes.count - 1];
    const plan_pass *showing = s->device == COST_SOFTWARE_GPU ? last : plan_showing_pass(s->plan);
    if (pass > showing)
        return;
    work[WORK_TICK] = pass == showing;
    work[WORK_PASS] = 1;
    work[WORK_PIXEL] = pass == last ? 0 : pixels;
    work[WORK_OUTPUT] = pass == showing ? pixels : 0;
    work[WORK_CAPSULE] = pass->kind == PLAN_PASS_SPLAT ? pixels_of(s, pass->source) : 0;
    count_steps(s, pass, pixels, pixels / width * ceil(width / VVM_SPAN), work);
}

const double *cost_usual_prices(cost_device device) { return usual_prices[device]; }

const char *cost_work_name(work_kind kind) {
#define AS_NAME(id, name) name,
    static const char *const names[] = {WORK_KINDS_OF(AS_NAME)};
    return names[kind];
}

void cost_price(cost_estimate *estimate, const double *prices) {
    estimate->ms = 0;
    for (cost_pass *pass = estimate->passes; pass < estimate->passes + estimate->pass_count; pass++) {
        pass->ms = 0;
        for (work_kind kind = 0; kind < WORK_KINDS; kind++)
            pass->ms += pass->work[kind] * prices[kind] / 1e6;
        estimate->ms += pass->ms;
    }
}

cost_estimate cost_of_plan(const ir_plan *plan, ir_size size, cost_device device, unsigned threads) {
    const survey s = {plan, plan_measure(plan, size), device};
    cost_estimate all = {device, 0, ARENA_NEW(&plan->ws->memory, cost_pass, plan->passes.count), plan->passes.count};
    double rounds = 1;
    for (uint32_t i = all.pass_count, first_repeated = 0; i--;) {
        const plan_pass *pass = &plan->passes.items[i];
        first_repeated = pass->rounds.index ? plan_group_start(plan, i) : first_repeated;
        rounds = pass->rounds.index ? count_of(&s, pass->rounds, LIMIT_ROUNDS) : i < first_repeated ? 1 : rounds;
        all.passes[i] = (cost_pass){.name = pass->name, .span = pass->span};
        count_work(&s, pass, all.passes[i].work);
        for (work_kind kind = 0; kind < WORK_KINDS; kind++)
            all.passes[i].work[kind] *= rounds / (device == COST_GPU || kind <= WORK_PASS ? 1 : threads);
    }
    cost_price(&all, usual_prices[device]);
    return all;
}
