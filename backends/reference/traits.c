// These rules restate what docs/language.md promises about time. They ask the planner nothing, so that a mistake of
// the planner's cannot excuse itself.
#include "backends/reference/terms.h"

static term_trait of_given(const unfolding *u, const term *entry) {
    const job_kind filler = u->jobs.items[entry->part].kind;
    if (filler == JOB_REDUCE)
        return TRAIT_DEVICE;
    if (filler == JOB_CALL || entry->index == IR_CLOCK_TICK || entry->index == IR_CLOCK_TIME)
        return TRAIT_GROWS;
    VEC_EACH (slot, u->states)
        if (*slot == entry->index)
            return TRAIT_GROWS;
    const bool is_input = entry->index >= SLOT_INPUTS && entry->index < SLOT_INPUTS + u->graph->input_slots;
    return is_input || entry->index == SLOT_FIRST_TICK || entry->index == IR_CLOCK_DT ? TRAIT_BOUNDED : TRAIT_FIXED;
}

static term_trait of_tick_maths(ir_op op, const term_trait args[3], term_trait highest) {
    const bool bounds =
        ir_op_is(op, IR_BOUNDED) || (op == IR_DIV && args[0] != TRAIT_GROWS) || (op == IR_MIN && args[0] != args[1]);
    return bounds && highest == TRAIT_GROWS ? TRAIT_BOUNDED : highest;
}

static term_trait of_device_maths(ir_op op, term_trait a, term_trait b) {
    const bool adds = op == IR_ADD || op == IR_SUB || op == IR_NEG;
    if ((adds || op == IR_FLOOR) && (trait_is_unbounded(a) || trait_is_unbounded(b)))
        return TRAIT_DRIFTS;
    const bool swaps = !trait_on_device(a) && op != IR_DIV;
    const term_trait subject = swaps ? b : a, amount = swaps ? a : b;
    if (!adds && op != IR_MUL && op != IR_DIV)
        return TRAIT_DEVICE;
    if (subject == TRAIT_DRIFTS && amount < TRAIT_GROWS)
        return TRAIT_DRIFTS;
    return subject == TRAIT_PLACED && amount == TRAIT_FIXED ? TRAIT_PLACED : TRAIT_DEVICE;
}

static term_trait of_term(const unfolding *u, const term_trait *known, const term *entry) {
    term_trait args[3] = {TRAIT_FIXED}, highest = TRAIT_FIXED;
    for (uint32_t i = 0; i < term_arity(entry); i++) {
        args[i] = known[entry->args[i]];
        highest = args[i] > highest ? args[i] : highest;
    }
    switch (entry->kind) {
    case TERM_NUMBER: return TRAIT_FIXED;
    case TERM_GIVEN: return of_given(u, entry);
    case TERM_PLACE: return entry->index <= PLACE_Y ? TRAIT_PLACED : TRAIT_DEVICE;
    case TERM_MATHS:
        return trait_on_device(highest) ? of_device_maths(entry->op, args[0], args[1])
                                        : of_tick_maths(entry->op, args, highest);
    case TERM_NOISE:
    case TERM_LOOKUP: return trait_on_device(highest) ? TRAIT_DEVICE : TRAIT_BOUNDED;
    case TERM_SAMPLE:
    case TERM_LOAD: return TRAIT_DEVICE;
    case TERM_LOOP: return entry->varies || entry->part ? TRAIT_DEVICE : TRAIT_GROWS;
    case TERM_PART:
    case TERM_FROZEN:
    case TERM_MARK:
    case TERM_INDEX:
    case TERM_VAR:
    case TERM_RESULT: break;
    }
    return known[entry->args[0]];
}

const term_trait *traits_find(const unfolding *u) {
    term_trait *traits = ARENA_NEW(u->memory, term_trait, u->terms.count);
    for (term_id id = 1; id < u->terms.count; id++)
        traits[id] = of_term(u, traits, term_get(u, id));
    return traits;
}
