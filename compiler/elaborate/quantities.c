// Follows what a number measures after arithmetic has dropped its unit, so that `vis.mix 100ms 500ms knob` is still a
// time to a parameter that counts ticks.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/elaborate.h"

#include <math.h>

elab_quantity elab_quantity_of_unit(ast_unit unit) {
    switch (unit) {
    case AST_SECONDS:
    case AST_CYCLES: return ELAB_TIME;
    case AST_DEGREES: return ELAB_ANGLE;
    case AST_HERTZ:
    case AST_BPM: return ELAB_RATE;
    case AST_PLAIN:
    case AST_DECIBELS: break;
    }
    return ELAB_NUMBER;
}

static elab_quantity without_doubt(elab_quantity quantity) {
    return quantity == ELAB_PARTLY_TIME ? ELAB_TIME : quantity == ELAB_PARTLY_ANGLE ? ELAB_ANGLE : quantity;
}

static bool is_near(const elab *e, elab_value value, double number, double tolerance) {
    return elab_is(e, value, IR_FLOAT) && elab_is_const(e, value) &&
           fabs(elab_constant(e, value) - number) <= tolerance;
}

elab_quantity elab_common_quantity(const elab *e, elab_value a, elab_value b) {
    // Zero is the same in every unit.
    if (a.quantity == b.quantity || (!b.quantity && is_near(e, b, 0, 0)))
        return a.quantity;
    if (!a.quantity && is_near(e, a, 0, 0))
        return b.quantity;
    const elab_quantity first = without_doubt(a.quantity), second = without_doubt(b.quantity);
    if (first == ELAB_TIME || second == ELAB_TIME)
        return ELAB_PARTLY_TIME;
    return first == ELAB_ANGLE || second == ELAB_ANGLE ? ELAB_PARTLY_ANGLE : ELAB_NUMBER;
}

static elab_quantity of_product(elab_quantity a, elab_quantity b) { return !a ? b : !b ? a : ELAB_NUMBER; }

static elab_quantity of_quotient(const elab *e, elab_value a, elab_value b) {
    const bool is_angle = without_doubt(a.quantity) == ELAB_ANGLE;
    // Radians over a whole turn, however roughly that is written, are already turns.
    if (is_angle && is_near(e, b, IR_TAU, 0.01))
        return ELAB_NUMBER;
    if (!b.quantity || (is_angle && without_doubt(b.quantity) == ELAB_TIME))
        return a.quantity;
    return !a.quantity && b.quantity == ELAB_TICK_LENGTH ? ELAB_RATE : ELAB_NUMBER;
}

elab_quantity elab_quantity_of_result(const elab *e, ir_op op, const elab_value *args) {
    if (op == IR_ADD || op == IR_SUB || op == IR_MIN || op == IR_MAX || op == IR_MIX)
        return elab_common_quantity(e, args[0], args[1]);
    if (op == IR_ABS || op == IR_NEG || op == IR_MOD)
        return args[0].quantity;
    if (op == IR_MUL)
        return of_product(args[0].quantity, args[1].quantity);
    return op == IR_DIV ? of_quotient(e, args[0], args[1]) : ELAB_NUMBER;
}

// What a parameter converts, though it would read a plain number in another unit.
static elab_quantity converted_by(elab_unit wanted) {
    if (wanted == ELAB_UNIT_TICKS || wanted == ELAB_UNIT_HERTZ)
        return ELAB_TIME;
    return wanted == ELAB_UNIT_TURNS ? ELAB_ANGLE : ELAB_NUMBER;
}

bool elab_quantity_matters(elab_value value, elab_unit wanted) {
    return value.quantity && without_doubt(value.quantity) == converted_by(wanted);
}

elab_value elab_convert_quantity(elab *e, elab_value value, elab_unit wanted, const char *what) {
    if (value.quantity == ELAB_ANGLE)
        return elab_field(elab_op2(e, IR_DIV, value.ref, ir_number(e->graph, IR_TAU)));
    if (value.quantity == ELAB_TIME) {
        value.unit = AST_SECONDS;
        return elab_convert(e, value, wanted, what);
    }
    const bool is_angle = value.quantity == ELAB_PARTLY_ANGLE;
    const char *read_as = is_angle ? "turns" : wanted == ELAB_UNIT_TICKS ? "ticks" : "hertz";
    diag_warning(e->ws, e->place.site, "mixed-units", "%s mixes %s with a plain number, so its %s are read as %s", what,
                 is_angle ? "an angle" : "a time", is_angle ? "radians" : "seconds", read_as);
    diag_hint(e->ws, "give every term a unit, as in `%s`", is_angle ? "30deg + knob * 60deg" : "100ms + knob * 400ms");
    return elab_field(value.ref);
}
