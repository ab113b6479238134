// Prints each op as an expression, with the guards that make arithmetic total wherever its operands' ranges call
// for them.
#include "backends/shader/printer.h"

#include <assert.h>
#include <math.h>

// Ranges are exact, but a float that should be this near 0 may round to 0 or past it.
#define CLEAR_OF_ZERO 1e-4
// Within this many radians a driver's sine errs by no more than its argument's rounding.
#define SMALL_ANGLE 64.0
// See printer_keep_factor. This is just above the least normal number of a 16-bit float.
#define TINY_FACTOR 1e-4

static const char *bracketed(printer *p, expression code, binding_power binds) {
    return code.binds < binds ? text_format(p->memory, "(%s)", code.text) : code.text;
}

static expression literal(printer *p, double value) {
    const char *digits = dialect_number(p->language, p->memory, value);
    return (expression){digits, *digits == '-' ? BINDS_UNARY : BINDS_ATOM, false};
}

const char *printer_uniform(printer *p, uint32_t place) {
    const shader_member *member = place < p->layout->members.count ? &p->layout->members.items[place] : NULL;
    if (member && member->width > 1)
        return text_format(p->memory, "u.%s.%c", member->name, member->letters[member->lane]);
    if (member)
        return text_format(p->memory, "u.%s", member->name);
    if (place >= p->layout->block_floats)
        return text_format(p->memory, "%s(%s, %s(%u, %u), 0).%c", dialect_spell(p->language, "textureLoad"),
                           p->layout->uniform_texture, dialect_spell(p->language, "vec2i"),
                           place / 4 % SHADER_UNIFORM_WIDTH, place / 4 / SHADER_UNIFORM_WIDTH, "xyzw"[place % 4]);
    return text_format(p->memory, "u.rows[%u].%c", (place - shader_first_row(p->layout)) / 4, "xyzw"[place % 4]);
}

expression printer_convert(printer *p, expression code, bool to_bool) {
    if (code.is_bool == to_bool)
        return code;
    if (to_bool)
        return (expression){text_format(p->memory, "%s != 0.0", bracketed(p, code, BINDS_SUM)), BINDS_COMPARE, true};
    return (expression){text_format(p->memory, "%s(%s)", p->language->to_number, code.text), BINDS_CALL, false};
}

expression printer_operand(printer *p, plan_ref ref, bool as_bool) {
    const plan_value *value = plan_get(p->plan, ref);
    if (value->op == IR_CONST && as_bool)
        return (expression){value->constant != 0 ? "true" : "false", BINDS_ATOM, true};
    if (value->op == IR_CONST || (value->op == IR_LITERAL && !p->pass))
        return literal(p, value->constant);
    const printed_value *printed = printer_find(p, ref);
    if (printed && printed->whole) {
        const char *lane =
            text_format(p->memory, "%s.%c", printed->whole->code.text, printed->whole->letters[printed->lane]);
        return printer_convert(p, (expression){lane, BINDS_ATOM, false}, as_bool);
    }
    if (printed)
        return printer_convert(p, printed->code, as_bool);
    assert(p->pass && p->layout->place_of[ref.index]);
    expression uniform = {printer_uniform(p, p->layout->place_of[ref.index]), BINDS_ATOM, false};
    return printer_convert(p, uniform, as_bool);
}

const char *printer_number(printer *p, plan_ref ref) { return printer_operand(p, ref, false).text; }

const char *printer_within(printer *p, plan_ref ref, binding_power binds) {
    return bracketed(p, printer_operand(p, ref, false), binds);
}

// Floats do not associate, so a right operand keeps its brackets.
expression printer_infix(printer *p, expression left, const char *sign, expression right, binding_power binds) {
    const char *code =
        text_format(p->memory, "%s %s %s", bracketed(p, left, binds), sign, bracketed(p, right, binds + 1));
    return (expression){code, binds, binds <= BINDS_COMPARE};
}

static expression arithmetic(printer *p, const plan_value *value, const char *sign, binding_power binds) {
    return printer_infix(p, printer_operand(p, value->args[0], false), sign, printer_operand(p, value->args[1], false),
                         binds);
}

// A driver cannot regroup arithmetic across a `max`, or fuse a product into the sum that follows it.
static expression fenced(printer *p, const char *code) {
    return printer_apply(p, "max", text_format(p->memory, "%s, -3e38", code));
}

static expression sum(printer *p, const plan_value *value) {
    const plan_value *right = plan_get(p->plan, value->args[1]);
    if (value->cancels && p->language->is_shader) {
        const expression left = fenced(p, printer_number(p, value->args[0]));
        return printer_infix(p, left, ir_op_describe(value->op)->symbol, fenced(p, printer_number(p, value->args[1])),
                             BINDS_SUM);
    }
    if (value->op == IR_SUB)
        return arithmetic(p, value, "-", BINDS_SUM);
    if (right->op == IR_CONST && right->constant < 0)
        return printer_infix(p, printer_operand(p, value->args[0], false), "-", literal(p, -right->constant),
                             BINDS_SUM);
    return arithmetic(p, value, "+", BINDS_SUM);
}

// WGSL refuses && and || side by side.
static expression logic(printer *p, const plan_value *value, const char *sign, binding_power binds) {
    const char *sides[2];
    for (int i = 0; i < 2; i++) {
        expression side = printer_operand(p, value->args[i], true);
        sides[i] = side.binds == binds ? side.text : bracketed(p, side, BINDS_COMPARE);
    }
    return (expression){text_format(p->memory, "%s %s %s", sides[0], sign, sides[1]), binds, true};
}

expression printer_prefix(printer *p, const char *sign, expression operand) {
    return (expression){text_format(p->memory, "%s%s", sign, bracketed(p, operand, BINDS_CALL)), BINDS_UNARY,
                        operand.is_bool};
}

expression printer_apply(printer *p, const char *function, const char *operands) {
    return (expression){text_format(p->memory, "%s(%s)", dialect_spell(p->language, function), operands), BINDS_CALL,
                        false};
}

static const char *list(printer *p, const plan_ref *refs, int count) {
    text out = {.memory = p->memory};
    for (int i = 0; i < count; i++)
        text_printf(&out, "%s%s", i ? ", " : "", printer_number(p, refs[i]));
    return text_string(&out);
}

static expression call(printer *p, const char *function, const plan_value *value) {
    return printer_apply(p, function, list(p, value->args, ir_op_describe(value->op)->arity));
}

expression printer_choose(printer *p, expression test, expression yes, expression no) {
    if (p->language->is_wgsl)
        return (expression){text_format(p->memory, "select(%s, %s, %s)", no.text, yes.text, test.text), BINDS_CALL,
                            yes.is_bool};
    return (expression){text_format(p->memory, "%s ? %s : %s", bracketed(p, test, BINDS_OR),
                                    bracketed(p, yes, BINDS_OR), bracketed(p, no, BINDS_OR)),
                        BINDS_CHOICE, yes.is_bool};
}

bool printer_is_positive(const ir_plan *plan, plan_ref ref) {
    const plan_value *value = plan_get(plan, ref);
    if (value->op == IR_CONST)
        return value->constant > 1e-30;
    if (value->op == IR_MAX)
        for (int i = 0; i < 2; i++)
            if (plan_get(plan, value->args[i])->op == IR_CONST && printer_is_positive(plan, value->args[i]))
                return true;
    return value->range.low >= CLEAR_OF_ZERO;
}

static bool is_power_of_two(const plan_value *value) {
    int exponent;
    return value->op == IR_CONST && frexp(value->constant, &exponent) == 0.5;
}

// A divisor such as a control may be whole without the compiler knowing it, so a count that differs by pixel is
// corrected whatever divides it. A reciprocal such as 1 / depth is left fast.
bool printer_divides_wholes(const ir_plan *plan, const plan_value *value) {
    const plan_value *top = plan_get(plan, value->args[0]), *bottom = plan_get(plan, value->args[1]);
    return top->range.whole && (bottom->range.whole || plan_on_device(top)) && !is_power_of_two(bottom);
}

bool printer_has_tiny_factor(const ir_plan *plan, const plan_value *value) {
    const plan_value *factor = plan_get(plan, value->args[1]);
    return value->op == IR_MUL && plan_on_device(value) && factor->op == IR_CONST &&
           fabs(factor->constant) < TINY_FACTOR;
}

// NVIDIA's OpenGL driver has taken a factor of 1 / 65536 out of a sum of products, and then rounded that factor to 0.
expression printer_keep_factor(printer *p, expression product) {
    if (!p->language->is_shader || p->language->is_wgsl)
        return product;
    return fenced(p, product.text);
}

static expression product(printer *p, const plan_value *value) {
    const expression code = arithmetic(p, value, "*", BINDS_PRODUCT);
    return printer_has_tiny_factor(p->plan, value) ? printer_keep_factor(p, code) : code;
}

bool printer_is_built_in(const ir_plan *plan, const plan_value *value) {
    const plan_ref x = value->args[0], y = value->args[1];
    const plan_range first = plan_get(plan, x)->range;
    if (value->op == IR_DIV)
        return printer_is_positive(plan, y) || plan_get(plan, y)->range.high <= -CLEAR_OF_ZERO;
    if (value->op == IR_POW)
        return value->range.high < ir_evaluate(IR_EXP, 0, 0, IR_LARGEST_EXPONENT - 1, 0, 0) &&
               (printer_is_positive(plan, x) || printer_is_positive(plan, y));
    if (value->op == IR_SIN || value->op == IR_COS)
        return first.low >= -SMALL_ANGLE && first.high <= SMALL_ANGLE;
    return value->op != IR_CBRT || first.low >= 0;
}

static expression quotient(printer *p, const plan_value *value) {
    if (p->language->is_shader && printer_divides_wholes(p->plan, value))
        return call(p, "divide_whole", value);
    return printer_is_built_in(p->plan, value) ? arithmetic(p, value, "/", BINDS_PRODUCT) : call(p, "divide", value);
}

// The first operand, held to at least `least`.
static const char *raised(printer *p, const plan_value *value, double least) {
    const char *operand = printer_number(p, value->args[0]);
    if (printer_is_positive(p->plan, value->args[0]) && plan_get(p->plan, value->args[0])->range.low >= least)
        return operand;
    return printer_apply(p, "max", text_format(p->memory, "%s, %s", operand, literal(p, least).text)).text;
}

static expression exponential(printer *p, const plan_value *value) {
    if (plan_get(p->plan, value->args[0])->range.high <= IR_LARGEST_EXPONENT)
        return call(p, "exp", value);
    const char *operands =
        text_format(p->memory, "%s, %s", printer_number(p, value->args[0]), literal(p, IR_LARGEST_EXPONENT).text);
    return printer_apply(p, "exp", printer_apply(p, "min", operands).text);
}

static expression power(printer *p, const plan_value *value) {
    if (!printer_is_built_in(p->plan, value))
        return call(p, "power", value);
    return printer_apply(p, "pow",
                         text_format(p->memory, "%s, %s", raised(p, value, 0), printer_number(p, value->args[1])));
}

static expression periodic(printer *p, const char *function, const plan_value *value) {
    if (!p->language->is_shader || printer_is_built_in(p->plan, value))
        return call(p, function, value);
    return printer_apply(p, function, call(p, "within_turn", value).text);
}

// min(max(x, low), high) and its mirror image are a clamp, which languages define only where low <= high.
// JavaScript has no clamp.
static expression extreme(printer *p, const plan_value *value) {
    bool is_min = value->op == IR_MIN;
    for (int side = 0; side < 2 && !p->language->is_js; side++) {
        const plan_value *inner = plan_get(p->plan, value->args[side]);
        const printed_value *printed = printer_find(p, value->args[side]);
        if (inner->op != (is_min ? IR_MAX : IR_MIN) || !printed || !printed->inlined)
            continue;
        for (int bound = 1; bound >= 0; bound--) {
            plan_ref own = value->args[!side], other = inner->args[bound];
            const plan_ref operands[] = {inner->args[!bound], is_min ? other : own, is_min ? own : other};
            if (plan_get(p->plan, operands[1])->range.high <= plan_get(p->plan, operands[2])->range.low)
                return printer_apply(p, "clamp", list(p, operands, 3));
        }
    }
    return call(p, is_min ? "min" : "max", value);
}

static const char *salted(printer *p, const plan_value *value, int axes) {
    if (p->language->is_isf)
        return text_format(p->memory, "vec2(%u.0, %u.0), %s", value->index >> 16, value->index & 0xFFFF,
                           list(p, value->args, axes));
    return text_format(p->memory, "0x%08X%s, %s", value->index, p->language->is_js ? "" : "u",
                       list(p, value->args, axes));
}

static bool is_flat_noise(const printer *p, const plan_value *value) {
    const plan_value *z = plan_get(p->plan, value->args[2]);
    return z->op == IR_CONST && z->constant == 0;
}

static expression noise(printer *p, const plan_value *value) {
    if (!p->language->is_shader)
        return printer_apply(p, "noise_part", text_format(p->memory, "%s, %u", salted(p, value, 3), value->part));
    return is_flat_noise(p, value) ? printer_apply(p, "noise_2d", salted(p, value, 2))
                                   : printer_apply(p, "noise_3d", salted(p, value, 3));
}

bool printer_gives_vector(const printer *p, const plan_step *step) {
    const ir_op op = plan_get(p->plan, plan_step_value(step))->op;
    const bool sloped = step->values[1].index || step->values[2].index || step->values[3].index;
    return ir_op_reads_plane(op) || op == IR_LOOKUP || (op == IR_NOISE && sloped && p->language->is_shader);
}

const char *printer_vector(printer *p, const plan_step *step) {
    const plan_value *value = plan_get(p->plan, plan_step_value(step));
    if (ir_op_reads_plane(value->op))
        return printer_read(p, value);
    if (value->op == IR_LOOKUP)
        return printer_lookup(p, value);
    return is_flat_noise(p, value) && !step->values[3].index
               ? printer_apply(p, "noise_2d_slopes", salted(p, value, 2)).text
               : printer_apply(p, "noise_3d_slopes", salted(p, value, 3)).text;
}

// The bracket is exact, so that the picture is symmetric about its centre. If all its numbers are constants, a driver
// would multiply it out.
static expression coordinate(printer *p, const plan_value *value) {
    const plan_grid *grid = &p->plan->grids.items[value->index];
    const plan_ref side = value->op == IR_X ? grid->width : grid->height;
    const char *steps =
        text_format(p->memory, value->op == IR_X ? "pixel_column + 0.5 - 0.5 * %s" : "0.5 * %s - 0.5 - pixel_row",
                    printer_number(p, side));
    steps = plan_get(p->plan, side)->op == IR_CONST ? fenced(p, steps).text : text_format(p->memory, "(%s)", steps);
    const char *pitch = printer_number(p, value->op == IR_X ? grid->pitch_x : grid->pitch_y);
    return (expression){text_format(p->memory, "%s * %s", steps, pitch), BINDS_PRODUCT, false};
}

static expression atom(const char *code) { return (expression){code, BINDS_ATOM, false}; }

expression printer_op(printer *p, const plan_value *value) {
    switch (value->op) {
    case IR_ADD:
    case IR_SUB: return sum(p, value);
    case IR_MUL: return product(p, value);
    case IR_DIV: return quotient(p, value);
    case IR_MOD:
        return call(p, p->language->is_shader && printer_is_positive(p->plan, value->args[1]) ? "wrap" : "modulo",
                    value);
    case IR_NEG: return printer_prefix(p, "-", printer_operand(p, value->args[0], false));
    case IR_ABS:
    case IR_FLOOR:
    case IR_FRACT:
    case IR_HYPOT: return call(p, ir_op_describe(value->op)->name, value);
    case IR_CBRT:
        if (p->language->is_shader && printer_is_built_in(p->plan, value))
            return printer_apply(p, "pow", text_format(p->memory, "%s, 1.0 / 3.0", raised(p, value, 0)));
        return call(p, "cbrt", value);
    case IR_MIN:
    case IR_MAX: return extreme(p, value);
    case IR_MIX: return call(p, "lerp", value);
    case IR_SQRT: return printer_apply(p, "sqrt", raised(p, value, 0));
    case IR_EXP: return exponential(p, value);
    case IR_LOG: return printer_apply(p, "log", raised(p, value, IR_SMALLEST_LOGARITHM));
    case IR_POW: return power(p, value);
    case IR_SIN: return periodic(p, "sin", value);
    case IR_COS: return periodic(p, "cos", value);
    case IR_ATAN2: return call(p, "angle_of", value);
    case IR_LESS: return arithmetic(p, value, "<", BINDS_COMPARE);
    case IR_LESS_EQUAL: return arithmetic(p, value, "<=", BINDS_COMPARE);
    case IR_EQUAL: return arithmetic(p, value, "==", BINDS_COMPARE);
    case IR_AND: return logic(p, value, "&&", BINDS_AND);
    case IR_OR: return logic(p, value, "||", BINDS_OR);
    case IR_NOT: return printer_prefix(p, "!", printer_operand(p, value->args[0], true));
    case IR_SELECT:
        return printer_choose(p, printer_operand(p, value->args[0], true),
                              printer_operand(p, value->args[1], value->is_bool),
                              printer_operand(p, value->args[2], value->is_bool));
    case IR_NOISE: return noise(p, value);
    case IR_RANDOM:
        return value->args[3].index ? printer_apply(p, "random_after_laps", salted(p, value, 4))
                                    : printer_apply(p, "random_at", salted(p, value, 3));
    case IR_CLOCK:
    case IR_INPUT:
    case IR_STATE:
    case IR_ARGUMENT:
    case IR_CALL: return p->tick_source(p, value);
    case IR_COLUMN: return atom("pixel_column");
    case IR_ROW: return atom("pixel_row");
    case IR_SLICE: return atom("pixel_slice");
    case IR_X:
    case IR_Y: return coordinate(p, value);
    case IR_CONST:
    case IR_LITERAL:
    case IR_LOOKUP:
    case IR_SAMPLE:
    case IR_LOAD:
    case IR_LOOP_INDEX:
    case IR_LOOP_VAR:
    case IR_LOOP:
    case IR_MARK:
    case IR_ANY_GRAPH_OP: break;
    }
    assert(!"not an op that a step works out alone");
    return atom("");
}
