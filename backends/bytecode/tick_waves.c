// Finds the sines in tick code that the op `wave` can stand for. It works in integers, and takes a tenth as long on a
// microcontroller, but is good only to eight digits. So a sine is chosen only if that error cannot show.
#include "backends/bytecode/lower.h"
#include "ir/maths.h"
#include "vm/tick_maths.h"

#include <math.h>

#define RATE_ERROR 0x1p-26 // Of what is added to a running total, relative to its size.

typedef struct {
    const ir_plan *plan;
    const plan_range *ranges;
    double *slack; // By value: an error in it that nothing would show.
    uint32_t *uses;
    plan_ref *user;    // The value that uses it, if one does.
    bool *is_followed; // A state or the host reads it, or reads what comes of it.
} survey;

// scale * x + offset.
typedef struct {
    plan_ref x;
    double scale, offset;
} line;

// Has no x unless the value is one other value, scaled and moved by constants.
static line line_of(const ir_plan *plan, plan_ref ref) {
    const plan_value *value = plan_get(plan, ref);
    const plan_value *a = plan_get(plan, value->args[0]), *b = plan_get(plan, value->args[1]);
    if (value->loop || plan_on_device(value))
        return (line){0};
    if (value->op == IR_NEG)
        return (line){value->args[0], -1, 0};
    if (value->op == IR_MIX && a->op == IR_CONST && b->op == IR_CONST)
        return (line){value->args[2], b->constant - a->constant, a->constant};
    if (value->op == IR_SUB && a->op == IR_CONST)
        return (line){value->args[1], -1, a->constant};
    if (value->op == IR_MUL && b->op == IR_CONST)
        return (line){value->args[0], b->constant, 0};
    if ((value->op == IR_ADD || value->op == IR_SUB) && b->op == IR_CONST)
        return (line){value->args[0], 1, value->op == IR_ADD ? b->constant : -b->constant};
    return (line){0};
}

// The most that the value moves when one operand moves by 1. A step, or an op that is not listed, may do anything.
static double slope_of(const survey *s, const plan_value *value, size_t arg) {
    const plan_range *ranges = s->ranges, first = ranges[value->args[0].index], second = ranges[value->args[1].index];
    const ir_op op = value->op;
    if (value->loop)
        return INFINITY;
    if (op == IR_ADD || op == IR_SUB || op == IR_NEG || op == IR_ABS || op == IR_MIN || op == IR_MAX || op == IR_SIN ||
        op == IR_COS || (op == IR_SELECT && arg))
        return 1;
    if (op == IR_MUL)
        return range_magnitude(arg ? first : second);
    if (op == IR_MIX && arg == 2)
        return fmax(second.high - first.low, first.high - second.low);
    return op == IR_MIX ? 1 + range_magnitude(ranges[value->args[2].index]) : INFINITY;
}

static void allow(survey *s, plan_ref ref, double slack) {
    s->slack[ref.index] = fmin(s->slack[ref.index], isnan(slack) ? 0 : slack);
}

// Two operands that are not constants share their user's slack.
static void pass_slack_on(survey *s, plan_ref ref) {
    const plan_value *value = plan_get(s->plan, ref);
    unsigned shares = 0;
    for (size_t i = 0; i < COUNT_OF(value->args); i++)
        shares += value->args[i].index && plan_get(s->plan, value->args[i])->op != IR_CONST;
    for (size_t i = 0; i < COUNT_OF(value->args); i++)
        allow(s, value->args[i], s->slack[ref.index] / shares / slope_of(s, value, i));
}

// What is added to a state on each tick, if that is all that happens to it.
static plan_ref term_of_total(const ir_plan *plan, uint32_t state, plan_ref *total) {
    const plan_value *next = plan_get(plan, plan->states.items[state].next);
    for (int i = 0; i < 2 && next->op == IR_ADD; i++) {
        *total = next->args[i];
        if (plan_get(plan, *total)->op == IR_STATE && plan_get(plan, *total)->index == state)
            return next->args[!i];
    }
    return (plan_ref){0};
}

static void use(survey *s, plan_ref ref, plan_ref user) {
    s->uses[ref.index]++;
    s->user[ref.index] = user;
}

// Counts the uses in tick code. A loop's values are exact, and so is whatever it reads.
static void count_uses(survey *s) {
    const ir_plan *plan = s->plan;
    VEC_EACH (loop, plan->loops) {
        plan_refs parts = {0};
        VEC_EACH (carry, loop->carries) {
            VEC_PUSH(&plan->ws->memory, parts, carry->init);
            VEC_PUSH(&plan->ws->memory, parts, carry->next);
        }
        VEC_PUSH(&plan->ws->memory, parts, loop->count);
        VEC_PUSH(&plan->ws->memory, parts, loop->until);
        VEC_EACH (part, parts) {
            use(s, *part, (plan_ref){0});
            s->is_followed[part->index] = true;
            allow(s, *part, 0);
        }
    }
    for (uint32_t i = 0; i < plan->states.count; i++) {
        plan_ref total;
        const plan_ref term = term_of_total(plan, i, &total), next = plan->states.items[i].next;
        use(s, next, (plan_ref){0});
        s->is_followed[term.index ? term.index : next.index] = true;
        allow(s, next, 0);
    }
    for (plan_ref ref = {plan->values.count}; --ref.index;) {
        const plan_value *value = plan_get(plan, ref);
        for (size_t i = 0; i < COUNT_OF(value->args) && s->uses[ref.index] && !plan_on_device(value); i++) {
            use(s, value->args[i], ref);
            s->is_followed[value->args[i].index] |= s->is_followed[ref.index] || value->op == IR_ARGUMENT;
        }
    }
}

// A running total that no state follows cannot be part of anything chaotic. An error in its rate only makes it drift,
// by less than a clock's crystal does.
static plan_ref term_of_free_total(const survey *s, plan_ref ref) {
    for (uint32_t i = 0; i < s->plan->states.count; i++) {
        plan_ref total, term;
        if (plan_same(s->plan->states.items[i].next, ref) && (term = term_of_total(s->plan, i, &total)).index &&
            !s->is_followed[total.index] && !s->is_followed[ref.index])
            return term;
    }
    return (plan_ref){0};
}

// Takes in the constants on both sides of a sine, from the steps that nothing else uses.
static void make_wave(const survey *s, plan_ref sine, tick_wave *waves) {
    const ir_plan *plan = s->plan;
    tick_wave wave = {.angle = plan_get(plan, sine)->args[0],
                      .rate = 1 / IR_TAU,
                      .phase = plan_get(plan, sine)->op == IR_COS ? 0.25 : 0,
                      .scale = 1};
    for (line step; s->uses[wave.angle.index] == 1 && !waves[wave.angle.index].angle.index &&
                    (step = line_of(plan, wave.angle)).x.index;) {
        waves[wave.angle.index].is_taken_in = true;
        wave.phase += wave.rate * step.offset;
        wave.rate *= step.scale;
        wave.angle = step.x;
    }
    plan_ref last = sine;
    for (line step; s->uses[last.index] == 1 && (step = line_of(plan, s->user[last.index])).x.index;) {
        waves[last.index].is_taken_in = true;
        wave.scale *= step.scale;
        wave.offset = wave.offset * step.scale + step.offset;
        last = s->user[last.index];
    }
    waves[last.index] = wave;
}

tick_wave *tick_find_waves(const lowering *l) {
    const ir_plan *plan = l->plan;
    const uint32_t count = plan->values.count;
    survey s = {plan,
                l->points.ranges,
                ARENA_NEW(l->memory, double, count),
                ARENA_NEW(l->memory, uint32_t, count),
                ARENA_NEW(l->memory, plan_ref, count),
                ARENA_NEW(l->memory, bool, count)};
    for (uint32_t i = 0; i < count; i++)
        s.slack[i] = INFINITY;
    for (uint32_t slot = 0; slot < l->exports.count; slot++) {
        const plan_ref ref = l->exports.items[slot];
        const int point = l->export_points.items[slot];
        use(&s, ref, (plan_ref){0});
        // The choice of binary points allows for an export's rounding, and a little more.
        const double rounding = point > 0 && point <= VVM_FINEST_POINT ? ldexp(2, -point) : 0;
        allow(&s, ref, fmax(l->points.leeway[ref.index], rounding));
    }
    count_uses(&s);
    bool *is_wave = ARENA_NEW(l->memory, bool, count);
    for (plan_ref ref = {count}; --ref.index;) {
        const plan_value *value = plan_get(plan, ref);
        if (!s.uses[ref.index] || plan_on_device(value))
            continue;
        is_wave[ref.index] =
            (value->op == IR_SIN || value->op == IR_COS) && !value->loop && s.slack[ref.index] >= VVM_WAVE_ERROR;
        s.slack[ref.index] -= is_wave[ref.index] ? VVM_WAVE_ERROR : 0;
        const plan_ref term = value->op == IR_ADD ? term_of_free_total(&s, ref) : (plan_ref){0};
        const double size = range_magnitude(s.ranges[term.index]);
        if (term.index)
            allow(&s, term, isfinite(size) ? RATE_ERROR * size : 0);
        else
            pass_slack_on(&s, ref);
    }
    tick_wave *waves = ARENA_NEW(l->memory, tick_wave, count);
    for (plan_ref ref = {1}; ref.index < count; ref.index++)
        if (is_wave[ref.index])
            make_wave(&s, ref, waves);
    return waves;
}
