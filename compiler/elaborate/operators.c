// The operators, `if` on a value that varies, swizzles, and the typing of the maths ops behind them.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/eval.h"
#include "compiler/elaborate/modules.h"

#include "ir/base/limits.h"

#include <string.h>

static const struct {
    const char *symbol;
    ir_op op;
    bool swapped, negated;
} operators[] = {
    [AST_ADD] = {"`+`", IR_ADD, false, false},  [AST_SUB] = {"`-`", IR_SUB, false, false},
    [AST_MUL] = {"`*`", IR_MUL, false, false},  [AST_DIV] = {"`/`", IR_DIV, false, false},
    [AST_MOD] = {"`%`", IR_MOD, false, false},  [AST_EQ] = {"`==`", IR_EQUAL, false, false},
    [AST_NE] = {"`!=`", IR_EQUAL, false, true}, [AST_LT] = {"`<`", IR_LESS, false, false},
    [AST_GT] = {"`>`", IR_LESS, true, false},   [AST_LE] = {"`<=`", IR_LESS_EQUAL, false, false},
    [AST_AND] = {"`&&`", IR_AND, false, false}, [AST_GE] = {"`>=`", IR_LESS_EQUAL, true, false},
    [AST_OR] = {"`||`", IR_OR, false, false},
};

elab_value elab_maths(elab *e, ir_op op, uint32_t index, const elab_value *args) {
    const ir_op_info *info = ir_op_describe(op);
    ir_node node = {.op = op, .type = IR_FLOAT, .index = index};
    for (uint32_t i = 0; i < info->arity; i++) {
        ir_type type = elab_get(e, args[i])->type;
        node.args[i] = args[i].ref;
        if (info->rule != IR_RULE_SAME || type == IR_FLOAT || (type == node.type && type != IR_BOOL))
            continue;
        if (type == IR_BOOL)
            return elab_as(e, args[i], "Number", e->place.callee ? e->place.callee : "an operand of arithmetic");
        if (node.type != IR_FLOAT)
            return ELAB_FAIL(e, "type", "%s cannot combine a %s with a %s",
                             e->place.callee ? e->place.callee : "arithmetic", ir_type_name(node.type),
                             ir_type_name(type));
        node.type = type;
    }
    if (info->rule == IR_RULE_COMPARE || info->rule == IR_RULE_LOGIC)
        node.type = IR_BOOL;
    elab_value result = elab_new_field(e, node);
    if (node.type == IR_FLOAT)
        result.quantity = (uint8_t)elab_quantity_of_result(e, op, args);
    return result;
}

// Colour is unbounded, but alpha stays within 0 and 1, and a subtraction leaves it alone.
static elab_value colour_arithmetic(elab *e, ast_operator op, elab_value left, elab_value right) {
    const char *symbol = operators[op].symbol;
    bool scaling = (op == AST_MUL && (elab_is(e, left, IR_FLOAT) || elab_is(e, right, IR_FLOAT))) ||
                   (op == AST_DIV && elab_is(e, right, IR_FLOAT));
    if (!scaling && (op == AST_DIV || op == AST_MOD))
        return ELAB_FAIL(e, "colour-arithmetic", "%s cannot combine %s with %s", symbol, elab_describe(e, left),
                         elab_describe(e, right));
    if (!scaling) {
        const char *what = text_format(e->memory, "what %s combines with a colour", symbol);
        left = elab_as(e, left, "Image", what);
        right = elab_as(e, right, "Image", what);
        if (left.kind == ELAB_ERROR || right.kind == ELAB_ERROR)
            return ELAB_FAILED;
    }
    ir_ref raw = elab_op2(e, operators[op].op, left.ref, right.ref), parts[4];
    for (uint32_t i = 0; i < 3; i++)
        parts[i] = elab_part(e, raw, i);
    parts[3] = op == AST_SUB ? elab_part(e, left.ref, 3) : elab_clamp(e, elab_part(e, raw, 3), 0, 1);
    return elab_field(elab_pack(e, IR_COLOR, parts));
}

// A number keeps its unit when a constant scales it. An angle does under any factor, since `90deg * time` is
// plainly still in degrees, while `2Hz * time` is no longer a rate.
static bool keeps_unit(const elab *e, elab_value value, elab_value factor) {
    return value.unit && !factor.unit && elab_is(e, factor, IR_FLOAT) &&
           (value.unit == AST_DEGREES || elab_is_const(e, factor));
}

static bool is_matrix(elab_value value) { return elab_has_tag(value, "Mat2") || elab_has_tag(value, "Mat3"); }

// The library defines these operators.
static elab_value call_library(elab *e, const char *name, ast_operator op, elab_value left, elab_value right) {
    const elab_value args[] = {elab_string(operators[op].symbol), left, right};
    e->place.callee = e->place.callee ? e->place.callee : operators[op].symbol;
    return elab_apply_library(e, name, args, COUNT_OF(args));
}

static elab_value arithmetic(elab *e, ast_operator op, elab_value left, elab_value right) {
    if (is_matrix(left) || is_matrix(right))
        return call_library(e, "matrixArithmetic", op, left, right);
    if (op == AST_ADD &&
        (left.kind == ELAB_STRING || right.kind == ELAB_STRING || (left.kind == ELAB_LIST && right.kind == ELAB_LIST)))
        return call_library(e, "joinedByOperator", op, left, right);
    ast_unit unit = AST_PLAIN;
    if ((op == AST_MUL || op == AST_DIV) && keeps_unit(e, left, right))
        unit = left.unit;
    else if (op == AST_MUL && keeps_unit(e, right, left))
        unit = right.unit;
    if (unit)
        return (elab_value){
            .kind = ELAB_FIELD, .unit = unit, .ref = elab_op2(e, operators[op].op, left.ref, right.ref)};

    if (op == AST_SUB && left.kind == ELAB_FUNCTION) {
        diag_error(e->ws, e->place.site, "arguments", "this subtracts from a function");
        diag_hint(e->ws, "`f -1` is a subtraction; for a negative argument write `f (-1)`");
        return ELAB_FAILED;
    }
    elab_value args[] = {left, right};
    for (int i = 0; i < 2; i++) {
        args[i] = elab_as(e, args[i], "Field", "an operand of arithmetic");
        if (args[i].kind == ELAB_ERROR)
            return ELAB_FAILED;
        if (elab_is(e, args[i], IR_OKLAB) || elab_is(e, args[i], IR_YUV)) {
            diag_error(e->ws, e->place.site, "colour-arithmetic", "colour arithmetic needs linear light, found %s",
                       elab_describe(e, args[i]));
            diag_hint(e->ws, "convert it back with `vis.from%s`", elab_type_name(e, args[i]));
            return ELAB_FAILED;
        }
    }
    if (elab_is(e, args[0], IR_COLOR) || elab_is(e, args[1], IR_COLOR))
        return colour_arithmetic(e, op, args[0], args[1]);
    return elab_maths(e, operators[op].op, 0, args);
}

static elab_value decide(elab *e, ast_operator op, elab_value left, elab_value right) {
    bool equality = op == AST_EQ || op == AST_NE;
    if (equality && left.kind == ELAB_STRING && right.kind == ELAB_STRING)
        return elab_bool(e, !strcmp(left.string, right.string) == (op == AST_EQ));
    if (equality && elab_is(e, left, IR_BOOL) && elab_is(e, right, IR_BOOL)) {
        elab_value opposite = elab_field(elab_op1(e, IR_NOT, right.ref));
        return op == AST_EQ ? elab_choose(e, left, right, opposite) : elab_choose(e, left, opposite, right);
    }
    bool logical = op == AST_AND || op == AST_OR;
    const char *type = logical ? "Bool" : "Float", *what = logical ? "an operand of logic" : "what is compared";
    elab_value args[2];
    args[operators[op].swapped] = elab_as(e, left, type, what);
    args[!operators[op].swapped] = elab_as(e, right, type, what);
    if (args[0].kind == ELAB_ERROR || args[1].kind == ELAB_ERROR)
        return ELAB_FAILED;
    elab_value result = elab_maths(e, operators[op].op, 0, args);
    return operators[op].negated ? elab_field(elab_op1(e, IR_NOT, result.ref)) : result;
}

elab_value elab_binary(elab *e, ast_operator op, elab_value left, elab_value right) {
    if (left.kind == ELAB_ERROR || right.kind == ELAB_ERROR)
        return ELAB_FAILED;
    return op <= AST_MOD ? arithmetic(e, op, left, right) : decide(e, op, left, right);
}

elab_value elab_negate(elab *e, elab_value value) {
    if (is_matrix(value))
        return arithmetic(e, AST_MUL, value, elab_number(e, -1));
    if (!value.unit)
        value = elab_as(e, value, "Number", "what `-` negates");
    if (value.kind != ELAB_ERROR)
        value.ref = elab_op1(e, IR_NEG, value.ref);
    return value;
}

static bool have_one_shape(elab_value a, elab_value b) {
    bool same = a.kind == b.kind && (a.kind == ELAB_TUPLE || a.kind == ELAB_LIST || a.kind == ELAB_RECORD) &&
                a.list.count == b.list.count;
    for (uint32_t i = 0; same && a.kind == ELAB_RECORD && i < a.list.count; i++)
        same = elab_record_get(b, a.list.names[i]);
    return same;
}

static elab_value choose_items(elab *e, elab_value condition, elab_value then, elab_value otherwise) {
    if (++e->calls > LIMIT_NESTING)
        diag_limit(e->ws, e->place.site, "tuples are nested more than %d deep", LIMIT_NESTING);
    elab_value chosen = elab_new_list(e, then.kind, then.list.count);
    chosen.list.names = then.list.names;
    chosen.list.tag = otherwise.list.tag ? then.list.tag : NULL;
    for (uint32_t i = 0; i < then.list.count && chosen.kind != ELAB_ERROR; i++) {
        const elab_value *other =
            then.kind == ELAB_RECORD ? elab_record_get(otherwise, then.list.names[i]) : &otherwise.list.items[i];
        chosen.list.items[i] = elab_choose(e, condition, then.list.items[i], *other);
        if (chosen.list.items[i].kind == ELAB_ERROR)
            chosen = ELAB_FAILED;
    }
    e->calls--;
    return chosen;
}

elab_value elab_choose(elab *e, elab_value condition, elab_value then, elab_value otherwise) {
    static const char what[] = "a choice that is made while the program runs";
    if (have_one_shape(then, otherwise))
        return choose_items(e, condition, then, otherwise);

    elab_value arms[] = {elab_as(e, then, "Field", what), elab_as(e, otherwise, "Field", what)};
    if (arms[0].kind == ELAB_ERROR || arms[1].kind == ELAB_ERROR)
        return ELAB_FAILED;
    for (int i = 0; i < 2; i++) {
        ir_type other = elab_get(e, arms[!i])->type;
        if (elab_is(e, arms[i], IR_FLOAT) && other >= IR_VEC2 && other <= IR_COLOR)
            arms[i] = elab_as_type(e, arms[i], other, what);
    }
    ir_type type = elab_get(e, arms[0])->type;
    if (!elab_is(e, arms[1], type))
        return ELAB_FAIL(e, "type", "the choices must have one type, found %s and %s", elab_describe(e, arms[0]),
                         elab_describe(e, arms[1]));
    elab_value chosen =
        elab_new_field(e, (ir_node){.op = IR_SELECT, .type = type, .args = {condition.ref, arms[0].ref, arms[1].ref}});
    chosen.quantity = (uint8_t)elab_common_quantity(e, arms[0], arms[1]);
    return chosen;
}

elab_value elab_one_if(elab *e, elab_value condition) {
    const elab_value zero = elab_number(e, 0);
    return elab_choose(e, condition, elab_number(e, 1), zero);
}

elab_value elab_swizzle(elab *e, elab_value vector, const char *letters) {
    if (vector.kind == ELAB_TUPLE)
        vector = elab_as(e, vector, "Field", "a tuple whose part is taken");
    if (vector.kind == ELAB_ERROR)
        return vector;
    bool three = elab_is(e, vector, IR_VEC3) || elab_is(e, vector, IR_OKLAB) || elab_is(e, vector, IR_YUV);
    const char *known = elab_is(e, vector, IR_VEC4) ? "xyzw" : three ? "xyz" : elab_is(e, vector, IR_VEC2) ? "xy" : "";
    size_t count = strlen(letters);
    if (count > 4 || strspn(letters, known) != count) {
        diag_error(e->ws, e->place.site, "unknown-field", "%s has no '.%s'", elab_describe(e, vector), letters);
        if (strspn(letters, "rgba") < count && count > 1 && elab_find_member(e->entry, e->vis, letters))
            diag_hint(e->ws, "there are no methods; pipe it into the function, as in `|> vis.%s`", letters);
        else if (elab_is(e, vector, IR_COLOR))
            diag_hint(e->ws, "read a colour with `vis.red`, `vis.green`, `vis.blue` and `vis.alpha`");
        else if (*known)
            diag_hint(e->ws, "take up to four of its parts by the letters %s", known);
        return ELAB_FAILED;
    }
    ir_ref parts[4] = {{0}};
    for (size_t i = 0; i < count; i++)
        parts[i] = elab_part(e, vector.ref, (uint32_t)(strchr(known, letters[i]) - known));
    return elab_field(count == 1 ? parts[0] : elab_pack(e, ir_vector_type((uint32_t)count), parts));
}
