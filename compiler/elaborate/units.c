// Converts a number that was written with a unit into what a parameter, or plain arithmetic, wants.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/elaborate.h"

#define LOG_OF_TEN 2.302585092994046

enum { SECONDS_PER_MINUTE = 60, BEATS_PER_CYCLE = 4 };

const char *elab_unit_name(ast_unit unit) {
    static const char *const names[] = {"", "s", "Hz", "bpm", "deg", "dB", "c"};
    return names[unit];
}

static elab_value combine(elab *e, ir_op op, elab_value value, double number) {
    return elab_field(elab_op2(e, op, value.ref, ir_number(e->graph, number)));
}

static elab_value in_plain_unit(elab *e, elab_value value) {
    switch (value.unit) {
    case AST_PLAIN: return value;
    case AST_SECONDS:
    case AST_HERTZ: break;
    case AST_BPM: return combine(e, IR_DIV, value, SECONDS_PER_MINUTE);
    case AST_DEGREES: return combine(e, IR_MUL, value, IR_TAU / 360);
    case AST_CYCLES: return combine(e, IR_MUL, value, BEATS_PER_CYCLE * SECONDS_PER_MINUTE / elab_tempo(e));
    case AST_DECIBELS: return elab_field(elab_op1(e, IR_EXP, combine(e, IR_MUL, value, LOG_OF_TEN / 20).ref));
    }
    return elab_field(value.ref);
}

elab_value elab_plain(elab *e, elab_value value) {
    elab_value plain = in_plain_unit(e, value);
    if (value.unit)
        plain.quantity = (uint8_t)elab_quantity_of_unit(value.unit);
    return plain;
}

// A constant is rounded to whole ticks. A time that varies keeps its fraction, so that it changes smoothly.
static elab_value seconds_to_ticks(elab *e, elab_value seconds) {
    ir_ref rate = elab_node(e, (ir_node){.op = IR_CANVAS, .type = IR_FLOAT, .part = LINK_CANVAS_RATE});
    elab_value ticks = elab_field(elab_op2(e, IR_MUL, seconds.ref, rate));
    return elab_is_const(e, seconds) ? elab_field(elab_op1(e, IR_FLOOR, combine(e, IR_ADD, ticks, 0.5).ref)) : ticks;
}

enum { TIMES = 1 << AST_SECONDS | 1 << AST_CYCLES, RATES = 1 << AST_HERTZ | 1 << AST_BPM };
static const struct {
    unsigned accepts;
    const char *described;
} units[] = {
    [ELAB_UNIT_ANY] = {~0U, ""},
    [ELAB_UNIT_RADIANS] = {1 << AST_DEGREES, "an angle, in radians or deg"},
    [ELAB_UNIT_TURNS] = {1 << AST_DEGREES, "an angle, in turns or deg"},
    [ELAB_UNIT_SECONDS] = {TIMES, "a time, in s, ms or c"},
    [ELAB_UNIT_HERTZ] = {TIMES | RATES, "a rate in Hz or bpm, or a period in s, ms or c"},
    [ELAB_UNIT_PER_SECOND] = {RATES, "a rate for each second"},
    [ELAB_UNIT_TICKS] = {TIMES, "a number of ticks, or a time in s, ms or c"},
    [ELAB_UNIT_GAIN] = {1 << AST_DECIBELS, "a gain, as a factor or in dB"},
};

const char *elab_describe_unit(elab_unit unit) { return units[unit].described; }

elab_value elab_convert(elab *e, elab_value value, elab_unit unit, const char *what) {
    unsigned written = 1U << value.unit;
    if (!(units[unit].accepts & written))
        return ELAB_FAIL(e, "unit", "%s is %s, and cannot be in %s", what, units[unit].described,
                         elab_unit_name(value.unit));
    if (unit == ELAB_UNIT_TURNS)
        return combine(e, IR_DIV, value, 360);
    elab_value plain = elab_plain(e, value);
    if (unit == ELAB_UNIT_HERTZ && written & TIMES) {
        elab_value rate = elab_field(elab_op2(e, IR_DIV, ir_number(e->graph, 1), plain.ref));
        rate.was_in_cycles = value.unit == AST_CYCLES;
        return rate;
    }
    return unit == ELAB_UNIT_TICKS ? seconds_to_ticks(e, plain) : plain;
}
