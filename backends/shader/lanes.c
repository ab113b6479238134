// Regroups scalars as vectors. The lanes come from the vectors and colours that the author wrote, and from there spread
// to their operands. Each lane keeps its own op and operands.
#include "backends/shader/printer.h"

#include <string.h>

bool lanes_are_one(lanes vector) {
    for (uint32_t i = 1; i < vector.width; i++)
        if (!plan_same(vector.at[i], vector.at[0]))
            return false;
    return true;
}

size_t lanes_stem_length(const plan_value *value) {
    const size_t length = value->name && value->vector ? strlen(value->name) : 0;
    return length > 2 && value->name[length - 2] == '.' ? length - 2 : 0;
}

void lanes_wish(arranger *a, lanes vector) {
    for (uint32_t i = 0; i < vector.width && !lanes_are_one(vector); i++) {
        const uint32_t step = a->step_of[vector.at[i].index];
        if (step && a->facts[step - 1].wish.width < vector.width)
            a->facts[step - 1].wish = vector;
    }
}

// A scalar that the author named keeps a line of its own.
static bool may_be_lane(const plan_value *value) {
    return !value->is_bool && !ir_op_is(value->op, IR_HAS_PARTS) && (!value->name || lanes_stem_length(value));
}

// Whether a value could join the step `leader`, if it has no more than so many uses that are not yet placed.
static bool may_join(const arranger *a, plan_ref ref, uint32_t leader, uint32_t waiting) {
    const uint32_t step = a->step_of[ref.index];
    const step_facts *facts = &a->facts[step ? step - 1 : 0];
    return step && a->steps[step - 1].kind == PLAN_STEP_VALUE && !facts->placed && facts->waiting <= waiting &&
           facts->block == a->facts[leader].block && plan_same(a->steps[step - 1].guard, a->steps[leader].guard) &&
           may_be_lane(plan_get(a->plan, ref));
}

// Whether a value has this op, no name and one use, so that it can vanish into its user.
static bool is_inner(const arranger *a, plan_ref ref, ir_op op, uint32_t leader) {
    const plan_value *value = plan_get(a->plan, ref);
    return value->op == op && !value->name && may_join(a, ref, leader, 1) &&
           a->facts[a->step_of[ref.index] - 1].uses == 1;
}

static void take(arranger *a, plan_ref ref, step_numbers *taken) {
    a->facts[a->step_of[ref.index] - 1].placed = true;
    VEC_PUSH(a->scratch, *taken, a->step_of[ref.index] - 1);
}

// The terms of a tree of one op, and the inner values that join them.
typedef struct {
    lanes terms, joints;
} tree;

static tree list_terms(const arranger *a, const plan_value *root, uint32_t leader) {
    tree found = {.terms = {2, {root->args[0], root->args[1]}}};
    for (uint32_t i = 0; i < found.terms.width && found.terms.width < COUNT_OF(found.terms.at);) {
        const plan_ref term = found.terms.at[i];
        if (!is_inner(a, term, root->op, leader)) {
            i++;
            continue;
        }
        found.joints.at[found.joints.width++] = term;
        memmove(&found.terms.at[i + 1], &found.terms.at[i], (found.terms.width++ - i) * sizeof(plan_ref));
        memcpy(&found.terms.at[i], plan_get(a->plan, term)->args, 2 * sizeof(plan_ref));
    }
    return found;
}

// Whether the value is the sum of the components of one product of vectors.
static bool is_dot(const arranger *a, const plan_value *value, uint32_t leader) {
    const lanes terms = value->op == IR_ADD ? list_terms(a, value, leader).terms : (lanes){0};
    const uint32_t vector = plan_get(a->plan, terms.at[0])->vector;
    for (uint32_t i = 0; i < terms.width; i++) {
        const plan_value *term = plan_get(a->plan, terms.at[i]);
        if (term->vector != vector || !is_inner(a, terms.at[i], IR_MUL, leader) ||
            printer_has_tiny_factor(a->plan, term))
            return false;
    }
    return vector;
}

// Whether one vector op can work out both values.
static bool is_same_op(const ir_plan *plan, const plan_value *x, const plan_value *y) {
    if (x->op != y->op || !printer_has_vector_form(plan, x) || !printer_has_vector_form(plan, y))
        return false;
    if (x->op == IR_DIV)
        return plan_same(x->args[1], y->args[1]) || (printer_is_built_in(plan, x) && printer_is_built_in(plan, y));
    const int shared = x->op == IR_MIX ? 2 : 0;
    return (x->op != IR_MIX && x->op != IR_SELECT) || plan_same(x->args[shared], y->args[shared]);
}

// Returns those of the candidates that can join the leader, in their order.
static lanes joining(const arranger *a, lanes candidates, uint32_t leader, bool any_op) {
    const plan_ref own = a->steps[leader].values[0];
    lanes kept = {0};
    for (uint32_t i = 0; i < candidates.width; i++) {
        const plan_ref ref = candidates.at[i];
        const plan_value *value = plan_get(a->plan, ref);
        bool joins = plan_same(ref, own) ||
                     (may_join(a, ref, leader, 0) && !is_dot(a, value, leader) &&
                      ((any_op && value->op != IR_SELECT) || is_same_op(a->plan, plan_get(a->plan, own), value)));
        for (uint32_t k = 0; k < kept.width; k++)
            joins &= !plan_same(kept.at[k], ref);
        if (joins)
            kept.at[kept.width++] = ref;
    }
    return kept;
}

// The step's value and the earlier components of the same vector, in the author's order.
static lanes authors_lanes(const arranger *a, uint32_t leader) {
    lanes found = {.width = COUNT_OF(found.at)};
    for (uint32_t at = leader + 1; at; at = a->facts[at - 1].earlier_lane) {
        const plan_ref ref = plan_step_value(&a->steps[at - 1]);
        plan_ref *lane = &found.at[plan_get(a->plan, ref)->lane];
        *lane = lane->index ? *lane : ref;
    }
    return found;
}

static int likeness(const ir_plan *plan, plan_ref first, plan_ref second) {
    const plan_value *x = plan_get(plan, first), *y = plan_get(plan, second);
    return 2 * plan_same(first, second) + (x->vector && x->vector == y->vector) + (x->op == y->op) +
           (x->op == y->op && plan_same(x->args[0], y->args[0]));
}

// The plan orders the operands of a sum or a product by age, so one lane's may be the other way round.
static void list_operands(const ir_plan *plan, lanes values, lanes *operands) {
    const plan_value *first = plan_get(plan, values.at[0]);
    for (uint32_t i = 0; i < values.width; i++) {
        const plan_ref *args = plan_get(plan, values.at[i])->args;
        const bool swap = ir_op_is(first->op, IR_COMMUTES) &&
                          likeness(plan, first->args[0], args[1]) + likeness(plan, first->args[1], args[0]) >
                              likeness(plan, first->args[0], args[0]) + likeness(plan, first->args[1], args[1]);
        for (int k = 0; k < ir_op_describe(first->op)->arity; k++) {
            operands[k].at[i] = args[k ^ swap];
            operands[k].width = values.width;
        }
    }
}

// Languages define a clamp only where its low bound is not above its high one.
static void find_clamp(arranger *a, statement *made, uint32_t leader, step_numbers *taken) {
    const lanes inner = made->operands[0], high = made->operands[1];
    for (uint32_t i = 0; i < inner.width; i++)
        if (!is_inner(a, inner.at[i], IR_MAX, leader) ||
            plan_get(a->plan, plan_get(a->plan, inner.at[i])->args[1])->range.high >
                plan_get(a->plan, high.at[i])->range.low)
            return;
    for (uint32_t i = 0; i < inner.width; i++)
        take(a, inner.at[i], taken);
    made->kind = STATEMENT_CLAMP;
    list_operands(a->plan, inner, made->operands);
    made->operands[2] = high;
}

// A scalar that is not a component of a vector sorts last.
static uint32_t rank_of(const ir_plan *plan, plan_ref ref) {
    return plan_get(plan, ref)->vector ? plan_get(plan, ref)->lane : UINT32_MAX;
}

static void sort_by_lane(const ir_plan *plan, lanes *vector) {
    for (uint32_t i = 1; i < vector->width; i++) {
        for (plan_ref *at = &vector->at[i]; at > vector->at && rank_of(plan, at[-1]) > rank_of(plan, *at); at--) {
            const plan_ref later = at[-1];
            at[-1] = *at;
            *at = later;
        }
    }
}

// Makes a length of a tree of hypots, or else a dot product.
static void find_total(arranger *a, statement *made, uint32_t leader, step_numbers *taken) {
    const plan_value *root = plan_get(a->plan, made->values.at[0]);
    tree found = list_terms(a, root, leader);
    sort_by_lane(a->plan, &found.terms);
    for (uint32_t i = 0; i < found.joints.width; i++)
        take(a, found.joints.at[i], taken);
    made->kind = root->op == IR_ADD ? STATEMENT_DOT : STATEMENT_LENGTH;
    made->operands[0] = found.terms;
    made->operands[1] = (lanes){0};
    if (root->op != IR_ADD)
        return;
    for (uint32_t i = 0; i < found.terms.width; i++)
        take(a, found.terms.at[i], taken);
    list_operands(a->plan, found.terms, made->operands);
}

// Lanes that the author did not write as a vector read better as one only if each operand could be a vector too.
static bool has_regular_operands(const ir_plan *plan, lanes values) {
    lanes operands[3] = {{0}};
    list_operands(plan, values, operands);
    for (size_t k = 0; k < COUNT_OF(operands); k++) {
        const plan_value *first = plan_get(plan, operands[k].at[0]);
        for (uint32_t i = 1; i < operands[k].width; i++) {
            const plan_value *other = plan_get(plan, operands[k].at[i]);
            const bool together = other == first || (other->vector && other->vector == first->vector);
            if (!together && (plan_on_device(first) || plan_on_device(other)) &&
                (other->op != first->op || (other->name && !lanes_stem_length(other))))
                return false;
        }
    }
    return true;
}

// NVIDIA's OpenGL driver has drawn wrong pictures from arithmetic on vectors such as vec2(-p.y, p.x) and vec2(18, -18).
static bool negates_some_lanes(const ir_plan *plan, lanes vector) {
    for (uint32_t i = 0; i < vector.width; i++) {
        for (uint32_t k = 0; k < vector.width; k++) {
            const plan_value *x = plan_get(plan, vector.at[i]), *y = plan_get(plan, vector.at[k]);
            if ((x->op == IR_NEG && y->op != IR_NEG && plan_on_device(x)) ||
                (x->op == IR_CONST && y->op == IR_CONST && x->constant > 0 && x->constant == -y->constant))
                return true;
        }
    }
    return false;
}

static bool adds_constant(const ir_plan *plan, plan_ref ref) {
    const plan_value *value = plan_get(plan, ref);
    return (value->op == IR_ADD || value->op == IR_SUB) &&
           (plan_get(plan, value->args[0])->op == IR_CONST || plan_get(plan, value->args[1])->op == IR_CONST);
}

// The same driver merges the sums in vec3(x + 0.1, x + vec2(0.7, 0.4)), and gives the lanes the wrong constants.
static bool splits_sums(const ir_plan *plan, lanes part, lanes whole) {
    bool follows_sum = false;
    for (uint32_t i = 0; i < whole.width; i++) {
        bool is_in_part = false;
        for (uint32_t k = 0; k < part.width; k++)
            is_in_part |= plan_same(part.at[k], whole.at[i]);
        if (is_in_part && follows_sum && adds_constant(plan, whole.at[i]))
            return true;
        follows_sum |= !is_in_part && adds_constant(plan, whole.at[i]);
    }
    return false;
}

// `wish` is the vector that the statement's values are wanted in.
static bool is_safe_on_every_driver(const ir_plan *plan, const statement *made, lanes wish) {
    if (made->kind == STATEMENT_VECTOR && splits_sums(plan, made->values, wish))
        return false;
    lanes operands[3] = {made->values};
    if (made->kind == STATEMENT_VECTOR)
        list_operands(plan, made->values, operands);
    for (size_t k = 0; k < COUNT_OF(operands); k++)
        if (negates_some_lanes(plan, operands[k]))
            return false;
    return true;
}

// A vector whose lanes have different ops is still worth a line if it has a name, as the coordinate has.
static void choose_lanes(const arranger *a, uint32_t leader, bool may_pack, statement *made) {
    const plan_value *value = plan_get(a->plan, made->values.at[0]);
    const lanes written = authors_lanes(a, leader);
    const lanes own = joining(a, written, leader, false), packed = joining(a, written, leader, true);
    const lanes wished = joining(a, a->facts[leader].wish, leader, false);
    const bool named = value->name || value->op == IR_X || value->op == IR_Y;
    uint32_t alike = 0; // A colour's light is one op, even if its alpha is another.
    for (uint32_t i = 0; i < packed.width; i++)
        alike += is_same_op(a->plan, plan_get(a->plan, packed.at[0]), plan_get(a->plan, packed.at[i]));
    const bool packs = may_pack && named && packed.width > own.width && alike < 3;
    const bool follows = wished.width > own.width && !value->name && has_regular_operands(a->plan, wished);
    made->values = packs ? packed : follows ? wished : own;
    made->kind = packs ? STATEMENT_PACK : made->values.width > 1 ? STATEMENT_VECTOR : STATEMENT_STEP;
    if (!is_safe_on_every_driver(a->plan, made, a->facts[leader].wish))
        *made = (statement){STATEMENT_STEP, made->step, .values = lanes_of_one(plan_step_value(made->step))};
}

statement lanes_gather(arranger *a, uint32_t step, bool may_pack, step_numbers *taken) {
    statement made = {STATEMENT_STEP, &a->steps[step], .values = lanes_of_one(plan_step_value(&a->steps[step]))};
    const plan_value *value = plan_get(a->plan, made.values.at[0]);
    const bool is_total = value->op == IR_HYPOT || is_dot(a, value, step);
    if (may_be_lane(value) && !is_total)
        choose_lanes(a, step, may_pack, &made);
    for (uint32_t i = 0; i < made.values.width; i++)
        take(a, made.values.at[i], taken);
    if (ir_op_reads_plane(value->op))
        made.operands[0] = (lanes){2, {value->args[0], value->args[1]}};
    else if (made.kind != STATEMENT_PACK)
        list_operands(a->plan, made.values, made.operands);
    if (made.kind == STATEMENT_VECTOR && value->op == IR_MIN)
        find_clamp(a, &made, step, taken);
    if (is_total)
        find_total(a, &made, step, taken);
    for (size_t i = 0; i < COUNT_OF(made.operands); i++)
        lanes_wish(a, made.operands[i]);
    return made;
}

statements lanes_of_carries(const arranger *a, const plan_loop *loop) {
    statements parts = {0};
    VEC_EACH (carry, loop->carries) {
        const plan_value *var = plan_get(a->plan, carry->var);
        statement *part = parts.count ? &parts.items[parts.count - 1] : NULL;
        const plan_value *last = part ? plan_get(a->plan, part->values.at[part->values.width - 1]) : NULL;
        if (!last || !a->for_pass || !var->vector || var->vector != last->vector || var->lane <= last->lane ||
            !may_be_lane(var) || !may_be_lane(last)) {
            VEC_PUSH(a->memory, parts, (statement){.kind = STATEMENT_STEP});
            part = &parts.items[parts.count - 1];
        }
        const plan_ref operands[] = {carry->init, carry->next, carry->result};
        for (size_t i = 0; i < COUNT_OF(operands); i++)
            part->operands[i].at[part->operands[i].width++] = operands[i];
        part->values.at[part->values.width++] = carry->var;
    }
    return parts;
}
