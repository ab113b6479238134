// Turns the ramps that a song's scenes give a macro into maths on the time in bars, so that the macro moves with no
// help from a host.
#include "compiler/link/parts.h"

#define NEAR 1e-8 // A tick that rounding puts this many bars before a scene's boundary counts as on the boundary.

static ir_ref combine(ir_graph *graph, ir_op op, ir_ref a, ir_ref b) {
    return ir_add(graph, (ir_node){.op = op, .type = op == IR_LESS ? IR_BOOL : IR_FLOAT, .args = {a, b}});
}

static ir_ref by(ir_graph *graph, ir_op op, ir_ref x, double number) {
    return combine(graph, op, x, ir_number(graph, number));
}

static ir_ref if_before(ir_graph *graph, ir_ref bar, double boundary, ir_ref before, ir_ref after) {
    const ir_ref is_before = by(graph, IR_LESS, bar, boundary);
    return ir_add(graph, (ir_node){.op = IR_SELECT, .type = IR_FLOAT, .args = {is_before, before, after}});
}

static ir_ref ramp_at(ir_graph *graph, const link_ramp *ramp, ir_ref bar) {
    if (ramp->from == ramp->to)
        return ir_number(graph, ramp->from);
    const double start = ramp->during.start, length = ramp->during.end - start;
    // The clamp gives the VM the value's range.
    ir_ref progress = by(graph, IR_DIV, by(graph, IR_SUB, bar, start + NEAR), length);
    progress = by(graph, IR_MIN, by(graph, IR_MAX, progress, 0), 1);
    if (ramp->curve == LINK_CURVE_EXPONENTIAL)
        return by(graph, IR_MUL, combine(graph, IR_POW, ir_number(graph, ramp->to / ramp->from), progress), ramp->from);
    if (ramp->curve == LINK_CURVE_SMOOTH) {
        const ir_ref square = combine(graph, IR_MUL, progress, progress);
        progress = combine(graph, IR_MUL, square, by(graph, IR_ADD, by(graph, IR_MUL, progress, -2), 3));
        progress = by(graph, IR_MIN, progress, 1);
    }
    return by(graph, IR_ADD, by(graph, IR_MUL, progress, ramp->to - ramp->from), ramp->from);
}

ir_ref link_macro(ir_graph *graph, const link_ramps *ramps, ir_ref control, ir_ref bar) {
    if (!ramps->count)
        return control;
    bar = graph->tempo_map.is_found ? by(graph, IR_MAX, bar, 0) : bar; // A lead-in belongs to the first scene.
    bar = by(graph, IR_MOD, by(graph, IR_ADD, bar, NEAR), graph->bars);
    ir_ref value = control;
    VEC_EACH (ramp, *ramps) {
        const ir_ref from_start = if_before(graph, bar, ramp->during.end, ramp_at(graph, ramp, bar), value);
        value = if_before(graph, bar, ramp->during.start, value, from_start);
    }
    return value;
}
