// Prints vectors: a list of lanes as a swizzle or a constructor, and one op for several lanes.
#include "backends/shader/printer.h"

#include <assert.h>
#include <string.h>

enum { LONGEST_PACK = 72 };

// A scalar's place in a vector that the shader has.
typedef struct {
    const void *owner; // Tells vectors apart. NULL if the scalar is in none.
    expression code;
    const char *letters;
    uint32_t lane, width;
} component;

static component component_of(printer *p, plan_ref ref) {
    const printed_value *printed = printer_find(p, ref), *whole = printed ? printed->whole : NULL;
    if (whole)
        return (component){whole, whole->code, whole->letters, printed->lane, whole->width};
    const uint32_t place =
        p->pass && !printed && plan_get(p->plan, ref)->op != IR_CONST ? p->layout->place_of[ref.index] : 0;
    const shader_member *member = place && place < p->layout->members.count ? &p->layout->members.items[place] : NULL;
    if (!member || member->width == 1)
        return (component){0};
    const expression code = {text_format(p->memory, "u.%s", member->name), BINDS_ATOM, false};
    return (component){member - member->lane, code, member->letters, member->lane, member->width};
}

uint32_t printer_run(printer *p, lanes vector, uint32_t first, bool *is_whole) {
    const component start = component_of(p, vector.at[first]);
    uint32_t count = 1;
    *is_whole = start.owner && !start.lane;
    for (; start.owner && first + count < vector.width; count++) {
        const component next = component_of(p, vector.at[first + count]);
        if (next.owner != start.owner)
            break;
        *is_whole &= next.lane == count;
    }
    *is_whole &= count == start.width;
    return count;
}

const char *printer_type(printer *p, uint32_t width) {
    return dialect_spell(p->language, width == 4 ? "vec4f" : width == 3 ? "vec3f" : width == 2 ? "vec2f" : "f32");
}

static expression construct(printer *p, uint32_t width, const char *items) {
    return (expression){text_format(p->memory, "%s(%s)", printer_type(p, width), items), BINDS_CALL, false};
}

static expression print_run(printer *p, const plan_ref *refs, uint32_t count, bool is_whole) {
    const component start = component_of(p, refs[0]);
    if (is_whole || count == 1)
        return is_whole ? start.code : printer_operand(p, refs[0], false);
    char letters[5] = {0};
    for (uint32_t i = 0; i < count; i++)
        letters[i] = start.letters[component_of(p, refs[i]).lane];
    return (expression){text_format(p->memory, "%s.%s", start.code.text, letters), BINDS_ATOM, false};
}

expression printer_lanes(printer *p, lanes vector) {
    if (lanes_are_one(vector)) {
        const expression scalar = printer_operand(p, vector.at[0], false);
        return vector.width == 1 ? scalar : construct(p, vector.width, scalar.text);
    }
    text items = {.memory = p->memory};
    for (uint32_t first = 0, count; first < vector.width; first += count) {
        bool is_whole;
        count = printer_run(p, vector, first, &is_whole);
        const expression run = print_run(p, &vector.at[first], count, is_whole);
        if (count == vector.width)
            return run;
        text_printf(&items, "%s%s", first ? ", " : "", run.text);
    }
    return construct(p, vector.width, items.bytes);
}

// An operator takes a scalar for either side, though not for both.
static expression operate(printer *p, const statement *vector, const char *sign, binding_power binds) {
    const lanes left = vector->operands[0], right = vector->operands[1];
    const bool scalar_left = lanes_are_one(left) && !lanes_are_one(right);
    return printer_infix(p, printer_lanes(p, scalar_left ? lanes_of_one(left.at[0]) : left), sign,
                         printer_lanes(p, lanes_are_one(right) ? lanes_of_one(right.at[0]) : right), binds);
}

static expression sum(printer *p, const statement *vector) {
    const lanes right = vector->operands[1];
    text negated = {.memory = p->memory};
    for (uint32_t i = 0; i < (lanes_are_one(right) ? 1 : right.width); i++) {
        const plan_value *term = plan_get(p->plan, right.at[i]);
        if (term->op != IR_CONST || term->constant >= 0)
            return operate(p, vector, "+", BINDS_SUM);
        text_printf(&negated, "%s%s", i ? ", " : "", dialect_number(p->language, p->memory, -term->constant));
    }
    const expression taken = lanes_are_one(right) ? (expression){negated.bytes, BINDS_ATOM, false}
                                                  : construct(p, right.width, negated.bytes);
    return printer_infix(p, printer_lanes(p, vector->operands[0]), "-", taken, BINDS_SUM);
}

static expression product(printer *p, const statement *vector) {
    const expression code = operate(p, vector, "*", BINDS_PRODUCT);
    for (uint32_t i = 0; i < vector->values.width; i++)
        if (printer_has_tiny_factor(p->plan, plan_get(p->plan, vector->values.at[i])))
            return printer_keep_factor(p, code);
    return code;
}

static const char *list(printer *p, const statement *vector, int count) {
    text out = {.memory = p->memory};
    for (int i = 0; i < count; i++)
        text_printf(&out, "%s%s", i ? ", " : "", printer_lanes(p, vector->operands[i]).text);
    return out.bytes;
}

// A helper whose name ends with the width, and whose last operand is a scalar.
static expression helper(printer *p, const statement *vector, const char *stem, int vectors) {
    return printer_apply(
        p, text_format(p->memory, "%s%u", stem, vector->values.width),
        text_format(p->memory, "%s, %s", list(p, vector, vectors), printer_number(p, vector->operands[vectors].at[0])));
}

// The first operand, held by `function` to one side of a limit if any lane could pass it.
static const char *held(printer *p, const statement *vector, const char *function, double limit) {
    const lanes operand = vector->operands[0];
    bool is_within = true;
    for (uint32_t i = 0; i < operand.width; i++)
        is_within &=
            limit ? plan_get(p->plan, operand.at[i])->range.high <= limit : printer_is_positive(p->plan, operand.at[i]);
    const char *limits = construct(p, operand.width, dialect_number(p->language, p->memory, limit)).text;
    return is_within ? list(p, vector, 1) : text_format(p->memory, "%s(%s, %s)", function, list(p, vector, 1), limits);
}

static expression power(printer *p, const statement *vector, const char *exponent) {
    return printer_apply(p, "pow", text_format(p->memory, "%s, %s", held(p, vector, "max", 0), exponent));
}

bool printer_has_vector_form(const ir_plan *plan, const plan_value *value) {
    static const bool has_form[IR_OP_COUNT] = {
        [IR_ADD] = true,  [IR_SUB] = true,   [IR_MUL] = true,   [IR_NEG] = true, [IR_ABS] = true,    [IR_MIN] = true,
        [IR_MAX] = true,  [IR_FLOOR] = true, [IR_FRACT] = true, [IR_MIX] = true, [IR_SELECT] = true, [IR_SQRT] = true,
        [IR_CBRT] = true, [IR_EXP] = true,   [IR_POW] = true,   [IR_SIN] = true, [IR_COS] = true};
    if (value->op == IR_DIV)
        return !printer_divides_wholes(plan, value);
    return has_form[value->op] && !value->cancels && printer_is_built_in(plan, value);
}

static expression vector_op(printer *p, const statement *vector) {
    const plan_value *value = plan_get(p->plan, vector->values.at[0]);
    const ir_op op = value->op;
    if (op == IR_ADD)
        return sum(p, vector);
    if (op == IR_DIV && !printer_is_built_in(p->plan, value))
        return helper(p, vector, "divide", 1);
    if (op == IR_MUL)
        return product(p, vector);
    if (op == IR_SUB || op == IR_DIV)
        return operate(p, vector, ir_op_describe(op)->symbol, op == IR_SUB ? BINDS_SUM : BINDS_PRODUCT);
    if (op == IR_NEG)
        return printer_prefix(p, "-", printer_lanes(p, vector->operands[0]));
    if (op == IR_MIX)
        return helper(p, vector, "lerp", 2);
    if (op == IR_SELECT)
        return printer_choose(p, printer_operand(p, value->args[0], true), printer_lanes(p, vector->operands[1]),
                              printer_lanes(p, vector->operands[2]));
    if (op == IR_SQRT)
        return printer_apply(p, "sqrt", held(p, vector, "max", 0));
    if (op == IR_EXP)
        return printer_apply(p, "exp", held(p, vector, "min", IR_LARGEST_EXPONENT));
    if (op == IR_CBRT)
        return power(p, vector, construct(p, vector->values.width, "1.0 / 3.0").text);
    if (op == IR_POW)
        return power(p, vector, printer_lanes(p, vector->operands[1]).text);
    return printer_apply(p, ir_op_describe(op)->name, list(p, vector, ir_op_describe(op)->arity));
}

// If the lanes are long, each goes on a line of its own.
static expression pack(printer *p, lanes values) {
    const char *codes[COUNT_OF(values.at)];
    size_t length = 0;
    for (uint32_t i = 0; i < values.width; i++) {
        codes[i] = printer_op(p, plan_get(p->plan, values.at[i])).text;
        length += strlen(codes[i]);
    }
    const bool is_long = length > LONGEST_PACK;
    const char *margin = is_long ? text_format(p->memory, "\n%*s", 4 * (p->depth + 1), "") : "";
    text items = {.memory = p->memory};
    for (uint32_t i = 0; i < values.width; i++)
        text_printf(&items, "%s%s%s", !i ? "" : is_long ? "," : ", ", margin, codes[i]);
    return construct(p, values.width, items.bytes);
}

expression printer_lanes_op(printer *p, const statement *vector) {
    switch (vector->kind) {
    case STATEMENT_VECTOR: return vector_op(p, vector);
    case STATEMENT_CLAMP: return printer_apply(p, "clamp", list(p, vector, 3));
    case STATEMENT_PACK: return pack(p, vector->values);
    case STATEMENT_LENGTH: return printer_apply(p, "length", list(p, vector, 1));
    case STATEMENT_DOT: return printer_apply(p, "dot", list(p, vector, 2));
    case STATEMENT_STEP:
    case STATEMENT_LOOP:
    case STATEMENT_BRANCH: break;
    }
    assert(!"not a statement about vectors");
    return (expression){"", BINDS_ATOM, false};
}
