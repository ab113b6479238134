// A map of points. Each light looks its position up in a table, and the program is worked out there, exactly. Only
// what it reads from planes comes by way of the grid.
#include "compiler/link/parts.h"

#include <math.h>

static ir_ref leaf(ir_graph *graph, ir_op op) { return ir_add(graph, (ir_node){.op = op, .type = IR_FLOAT}); }

static ir_ref op1(ir_graph *graph, ir_op op, ir_ref a) {
    return ir_add(graph, (ir_node){.op = op, .type = IR_FLOAT, .args = {a}});
}

static ir_ref op2(ir_graph *graph, ir_op op, ir_ref a, ir_ref b) {
    return ir_add(graph, (ir_node){.op = op, .type = IR_FLOAT, .args = {a, b}});
}

static ir_ref scaled(ir_graph *graph, ir_ref x, double factor, ir_ref offset) {
    return op2(graph, IR_ADD, op2(graph, IR_MUL, x, ir_number(graph, factor)), offset);
}

static ir_ref within(ir_graph *graph, ir_ref x, uint32_t count) {
    return op2(graph, IR_MIN, op2(graph, IR_MAX, x, ir_number(graph, 0)), ir_number(graph, count - 1));
}

static ir_ref nearest(ir_graph *graph, ir_ref x) {
    return op1(graph, IR_FLOOR, op2(graph, IR_ADD, x, ir_number(graph, 0.5)));
}

// The points centred, and as large as fits between the grid's outermost pixels; or within 1 where it has only one.
static uint32_t add_positions(ir_graph *graph, const compile_map *wiring, const uint32_t sides[3], double pixel) {
    double middle[3], shrink = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < wiring->count; i++) {
            low = wiring->points[i].dark ? low : fmin(low, wiring->points[i].at[axis] / 2);
            high = wiring->points[i].dark ? high : fmax(high, wiring->points[i].at[axis] / 2);
        }
        middle[axis] = low + high;
        shrink = fmax(shrink, (high - low) / (sides[axis] > 1 ? (sides[axis] - 1) * pixel / 2 : 1));
    }
    ir_table table = {0};
    for (uint32_t i = 0; i < wiring->count; i++) {
        ir_node entry = {.op = IR_CONST, .type = IR_VEC3};
        for (int axis = 0; axis < 3 && shrink > 0 && !wiring->points[i].dark; axis++)
            entry.value[axis] = (wiring->points[i].at[axis] - middle[axis]) / shrink;
        VEC_PUSH(&graph->ws->memory, table.entries, ir_add(graph, entry));
    }
    return VEC_PUSH(&graph->ws->memory, graph->tables, table);
}

link_lights link_place_lights(ir_graph *graph, const compile_map *wiring, ir_size grid) {
    double clocks[IR_CLOCK_COUNT];
    ir_read_clocks(grid, (ir_moment){0}, clocks);
    const double pixel = clocks[IR_CLOCK_PIXEL];
    const uint32_t sides[] = {grid.width, grid.height, grid.depth};
    link_lights lights = {.size = {(wiring->count + grid.depth - 1) / grid.depth, 1, grid.depth},
                          .count = ir_number(graph, wiring->count)};
    ir_ref column = leaf(graph, IR_COLUMN), row = leaf(graph, IR_ROW);
    ir_ref place = grid.depth > 1 ? scaled(graph, leaf(graph, IR_SLICE), lights.size.width, column) : column;
    // The next light may be anywhere, so a floor takes away the index's slope.
    lights.index = within(graph, op1(graph, IR_FLOOR, place), wiring->count);

    ir_node lookup = {
        .op = IR_LOOKUP, .type = IR_VEC3, .index = add_positions(graph, wiring, sides, pixel), .args = {lights.index}};
    ir_ref point = ir_add(graph, lookup), parts[3], texels[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        parts[axis] = ir_add(graph, (ir_node){.op = IR_PART, .type = IR_FLOAT, .part = axis, .args = {point}});
        texels[axis] =
            scaled(graph, parts[axis], (axis == 1 ? -1 : 1) / pixel, ir_number(graph, (sides[axis] - 1) / 2.0));
    }
    // These fractions are 0, but they have a pixel's slopes: an edge is as soft at a light as it is on the grid.
    lights.position = ir_add(graph, (ir_node){.op = IR_PACK,
                                              .type = IR_VEC2,
                                              .args = {scaled(graph, op1(graph, IR_FRACT, column), pixel, parts[0]),
                                                       scaled(graph, op1(graph, IR_FRACT, row), -pixel, parts[1])}});
    lights.column = within(graph, nearest(graph, texels[0]), grid.width);
    lights.row = within(graph, nearest(graph, texels[1]), grid.height);
    lights.slice = texels[2];
    if (grid.depth > 1) {
        ir_ref slice = within(graph, lights.slice, grid.depth);
        lights.below = within(graph, op1(graph, IR_FLOOR, slice), grid.depth - 1);
        lights.above = op2(graph, IR_ADD, lights.below, ir_number(graph, 1));
        lights.between = op2(graph, IR_SUB, slice, lights.below);
    }
    return lights;
}

ir_ref link_darken_lights(ir_graph *graph, const compile_map *wiring, const link_lights *lights, ir_ref image) {
    ir_table table = {0};
    bool any = false;
    for (uint32_t i = 0; i < wiring->count; i++) {
        any |= wiring->points[i].dark;
        VEC_PUSH(&graph->ws->memory, table.entries, ir_number(graph, !wiring->points[i].dark));
    }
    if (!any || ir_get(graph, image)->type != IR_COLOR)
        return image;
    ir_node lookup = {.op = IR_LOOKUP, .type = IR_FLOAT, .args = {lights->index}};
    lookup.index = VEC_PUSH(&graph->ws->memory, graph->tables, table);
    ir_ref lit = ir_add(graph, lookup), one = ir_number(graph, 1);
    ir_ref filter = ir_add(graph, (ir_node){.op = IR_PACK, .type = IR_COLOR, .args = {lit, lit, lit, one}});
    return ir_add(graph, (ir_node){.op = IR_MUL, .type = IR_COLOR, .args = {image, filter}});
}

ir_ref link_read_at_lights(ir_graph *graph, const link_lights *lights, ir_node read) {
    if (lights->size.depth == 1 || read.args[2].index)
        return ir_add(graph, read);
    if (read.op == IR_LOAD) {
        read.args[2] = op2(graph, IR_ADD, lights->below, nearest(graph, lights->between));
        return ir_add(graph, read);
    }
    ir_node blend = {.op = IR_MIX, .type = read.type, .args = {[2] = lights->between}, .span = read.span};
    for (int i = 0; i < 2; i++) {
        read.args[2] = i ? lights->above : lights->below;
        blend.args[i] = ir_add(graph, read);
    }
    return ir_add(graph, blend);
}
