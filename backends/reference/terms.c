// Interns terms, and remembers the answer to each question.
#include "backends/reference/terms.h"

#include "ir/base/limits.h"

#include <stddef.h>

// Terms, answers and steps together. A warp can double a graph at each level, so this must come soon.
enum { MOST_EFFORT = 3 * LIMIT_NODES };

void term_spend(unfolding *u) {
    if (++u->effort > MOST_EFFORT)
        diag_limit(u->graph->ws, u->span, "with its warps and slopes written out, the program has more than %d nodes",
                   LIMIT_NODES);
}

uint32_t term_arity(const term *entry) {
    switch (entry->kind) {
    case TERM_MATHS: return ir_op_describe(entry->op)->arity;
    case TERM_NOISE:
    case TERM_SAMPLE:
    case TERM_LOAD: return 3;
    case TERM_LOOKUP:
    case TERM_PART:
    case TERM_FROZEN:
    case TERM_MARK:
    case TERM_RESULT: return 1;
    case TERM_NUMBER:
    case TERM_GIVEN:
    case TERM_PLACE:
    case TERM_LOOP:
    case TERM_INDEX:
    case TERM_VAR: break;
    }
    return 0;
}

// The loops that a term can see are nested, and an inner one is the later term.
static void enter(term *entry, term_id loop) { entry->inside = loop > entry->inside ? loop : entry->inside; }

static void place(const unfolding *u, term *entry) {
    const term_id *args = entry->args;
    entry->inside = 0;
    if (entry->kind == TERM_LOOP) {
        enter(entry, term_get(u, args[0])->inside);
        enter(entry, term_get(u, args[1])->inside);
        enter(entry, term_get(u, entry->z)->inside);
        enter(entry, args[2]);
        entry->varies |= term_get(u, entry->inside)->varies;
    } else if (entry->kind == TERM_INDEX || entry->kind == TERM_VAR) {
        enter(entry, args[0]);
        entry->varies = entry->kind == TERM_VAR && term_get(u, args[0])->varies;
    } else {
        entry->varies = entry->kind == TERM_PLACE || entry->kind == TERM_SAMPLE || entry->kind == TERM_LOAD;
    }
    for (uint32_t i = 0; i < term_arity(entry); i++) {
        enter(entry, term_get(u, args[i])->inside);
        entry->varies |= term_get(u, args[i])->varies;
    }
}

term_id term_add(unfolding *u, term entry) {
    if (u->waiting)
        return 0;
    uint32_t *slot = map_slot(u->memory, &u->interned, &entry, offsetof(term, varies));
    if (!*slot) {
        term_spend(u);
        place(u, &entry);
        entry.span = u->span;
        *slot = VEC_PUSH(u->memory, u->terms, entry);
    }
    return *slot;
}

term_id term_number(unfolding *u, double value) { return term_add(u, (term){.kind = TERM_NUMBER, .number = value}); }

term_id term_given(unfolding *u, uint32_t slot, uint32_t filler) {
    return term_add(u, (term){.kind = TERM_GIVEN, .index = slot, .part = filler});
}

term_id term_maths(unfolding *u, ir_op op, term_id a, term_id b, term_id c) {
    return term_add(u, (term){.kind = TERM_MATHS, .op = op, .args = {a, b, c}});
}

term_id term_part(unfolding *u, term whole, uint32_t part) {
    return term_add(u, (term){.kind = TERM_PART, .part = part, .args = {term_add(u, whole)}});
}

term_id term_ask(unfolding *u, question asked) {
    term_id answer = map_get(&u->answers, &asked, sizeof asked);
    if (!answer) {
        VEC_PUSH(u->memory, u->questions, asked);
        u->waiting = true;
    }
    return answer;
}
