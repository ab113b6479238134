#include "tests/graphs/graphs.h"

#include "ir/base/limits.h"

#include <criterion/criterion.h>

static workspace ws;
static ir_graph *graph;
static VEC(double) input_values;

void graph_begin(void) {
    graph_end();
    graph = ir_graph_new(&ws);
    graph->tempo = 120;
    graph->output = (ir_output){.name = "screen", .size = {8, 4, 1}, .sim_rate = 60, .profile = "wide", .alpha = true};
}

void graph_end(void) {
    arena_release(&ws.memory);
    ws = (workspace){0};
    input_values = (__typeof__(input_values)){0};
}

ir_graph *the_graph(void) { return graph; }
arena *the_arena(void) { return &ws.memory; }

static ir_type type_of(ir_ref ref) { return ir_get(graph, ref)->type; }

ir_ref add_node(ir_node node) { return ir_add(graph, node); }
ir_ref number(double value) { return ir_number(graph, value); }
ir_ref leaf(ir_op op) {
    return add_node((ir_node){.op = op, .type = op == IR_UV || op == IR_PITCH ? IR_VEC2 : IR_FLOAT});
}
ir_ref clock_node(ir_clock clock) { return add_node((ir_node){.op = IR_CLOCK, .index = clock}); }

ir_ref control(double value, double min, double max) {
    VEC_PUSH(&ws.memory, input_values, value);
    ir_input input = {.slot = graph->input_slots++, .initial = {min}, .min = min, .max = max, .cc = -1};
    input.name = text_format(&ws.memory, "knob%u", input.slot);
    return add_node((ir_node){.op = IR_INPUT, .index = VEC_PUSH(&ws.memory, graph->inputs, input)});
}

ir_ref op3(ir_op op, ir_ref a, ir_ref b, ir_ref c) {
    const ir_op_info *info = ir_op_describe(op);
    ir_node node = {.op = op, .index = info->rule == IR_RULE_LATTICE ? ir_salt(1) : 0, .args = {a, b, c}};
    for (uint32_t i = info->rule == IR_RULE_CHOOSE; i < info->arity; i++)
        if (type_of(node.args[i]) != IR_FLOAT)
            node.type = type_of(node.args[i]);
    if (info->rule == IR_RULE_COMPARE)
        node.type = IR_BOOL;
    return add_node(node);
}

ir_ref op2(ir_op op, ir_ref a, ir_ref b) { return op3(op, a, b, NO_NODE); }
ir_ref op1(ir_op op, ir_ref a) { return op3(op, a, NO_NODE, NO_NODE); }

ir_ref affine(ir_ref value, double scale, double offset) {
    ir_ref scaled = op2(IR_MUL, value, number(scale));
    return op2(IR_ADD, scaled, number(offset));
}

ir_ref vec2(ir_ref x, ir_ref y) { return add_node((ir_node){.op = IR_PACK, .type = IR_VEC2, .args = {x, y}}); }
ir_ref point(double x, double y) { return add_node((ir_node){.op = IR_CONST, .type = IR_VEC2, .value = {x, y}}); }

ir_ref color(ir_ref red, ir_ref green, ir_ref blue, ir_ref alpha) {
    return add_node((ir_node){.op = IR_PACK, .type = IR_COLOR, .args = {red, green, blue, alpha}});
}

ir_ref part(ir_ref vector, uint32_t which) {
    return add_node((ir_node){.op = IR_PART, .part = which, .args = {vector}});
}
ir_ref uv_x(void) { return part(leaf(IR_UV), 0); }
ir_ref uv_y(void) { return part(leaf(IR_UV), 1); }

ir_ref warp(ir_ref subject, ir_ref to) {
    return add_node((ir_node){.op = IR_WARP, .type = type_of(subject), .args = {subject, to}});
}

ir_ref grad(ir_ref field, uint32_t axis) {
    return part(add_node((ir_node){.op = IR_GRAD, .type = IR_VEC2, .args = {field}}), axis);
}

ir_ref lookup(ir_ref position, const ir_ref *entries, uint32_t count) {
    ir_table table = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(&ws.memory, table.entries, entries[i]);
    uint32_t index = VEC_PUSH(&ws.memory, graph->tables, table);
    return add_node((ir_node){.op = IR_LOOKUP, .type = type_of(entries[0]), .index = index, .args = {position}});
}

static ir_ref clock_pair(ir_clock first, ir_clock second) {
    ir_ref x = clock_node(first);
    return vec2(x, clock_node(second));
}

static ir_ref canvas_store(ir_ref field, ir_format format, uint32_t index) {
    ir_ref size = clock_pair(IR_CLOCK_WIDTH, IR_CLOCK_HEIGHT), pitch = clock_pair(IR_CLOCK_PIXEL, IR_CLOCK_PIXEL);
    return add_node((ir_node){
        .op = IR_STORE, .type = type_of(field), .index = index, .part = format, .args = {field, size, pitch, size}});
}

ir_ref store(ir_ref field, ir_format format) { return canvas_store(field, format, 0); }

ir_ref store_sized(ir_ref field, ir_format format, ir_ref size, ir_ref most) {
    ir_ref pitch = op2(IR_DIV, affine(clock_pair(IR_CLOCK_EXTENT_X, IR_CLOCK_EXTENT_Y), 2, 0), size);
    return add_node(
        (ir_node){.op = IR_STORE, .type = type_of(field), .part = format, .args = {field, size, pitch, most}});
}

ir_ref read_plane(ir_op op, ir_ref plane, ir_ref at, ir_edge edge) {
    return add_node((ir_node){.op = op, .type = type_of(plane), .part = edge, .args = {plane, at}});
}

ir_ref here(ir_ref plane) { return read_plane(IR_SAMPLE, plane, leaf(IR_UV), IR_EDGE_TRANSPARENT); }

ir_ref reduce(ir_ref plane, ir_reduction reduction) {
    return add_node((ir_node){.op = IR_REDUCE, .part = reduction, .args = {plane}});
}

ir_ref state_open(ir_ref init) {
    ir_state state = {.identity = text_format(&ws.memory, "state%u", graph->states.count)};
    uint32_t index = VEC_PUSH(&ws.memory, graph->states, state);
    return add_node((ir_node){.op = IR_STATE, .type = type_of(init), .index = index, .args = {init}});
}

void state_close(ir_ref state, ir_ref next) { graph->states.items[ir_get(graph, state)->index].next = next; }

ir_ref history_open(ir_type type, ir_ref init, uint32_t age) {
    ir_memory memory = {
        .identity = text_format(&ws.memory, "memory%u", graph->memories.count), .init = init, .age = age};
    return add_node((ir_node){.op = IR_HISTORY, .type = type, .index = VEC_PUSH(&ws.memory, graph->memories, memory)});
}

ir_ref history_close(ir_ref history, ir_ref field, ir_format format) {
    uint32_t index = ir_get(graph, history)->index;
    return graph->memories.items[index].store = canvas_store(field, format, index + 1);
}

uint32_t loop_open(uint32_t depth, ir_ref count, uint32_t limit) {
    return VEC_PUSH(&ws.memory, graph->loops, (ir_loop){.depth = depth, .limit = limit, .count = count});
}

ir_ref loop_index(uint32_t loop) { return add_node((ir_node){.op = IR_LOOP_INDEX, .index = loop}); }

ir_ref loop_var(uint32_t loop, ir_ref init) {
    ir_loop *entry = &graph->loops.items[loop];
    ir_ref var =
        add_node((ir_node){.op = IR_LOOP_VAR, .type = type_of(init), .index = loop, .part = entry->carries.count});
    VEC_PUSH(&ws.memory, entry->carries, (ir_carry){.var = var, .init = init});
    return var;
}

void loop_next(ir_ref var, ir_ref next) {
    graph->loops.items[ir_get(graph, var)->index].carries.items[ir_get(graph, var)->part].next = next;
}

void loop_until(uint32_t loop, ir_ref until) { graph->loops.items[loop].until = until; }

ir_ref loop_result(ir_ref var) {
    const ir_node *node = ir_get(graph, var);
    return add_node((ir_node){.op = IR_LOOP, .type = node->type, .index = node->index, .part = node->part});
}

static void paint_stripes(const void *subject, arena *memory, const ir_view *view, uint16_t *texels) {
    (void)memory;
    for (uint32_t i = 0; i < IR_MEDIA_CHANNELS * view->width * view->height; i++)
        texels[i] = (uint16_t)((i + (subject ? *(const uint32_t *)subject : 0)) * 9973);
}

static ir_feed feed_stripes(void *tick, uint32_t index) {
    const ir_view *view = &graph->media.items[index].view;
    uint16_t *texels = ARENA_NEW(&ws.memory, uint16_t, (size_t)IR_MEDIA_CHANNELS * view->width * view->height);
    paint_stripes(tick, NULL, view, texels);
    return (ir_feed){texels, *(const uint32_t *)tick + 1ULL};
}

ir_ref stripes(ir_media_kind kind, uint32_t width, uint32_t height) {
    static const ir_asset asset = {.paint = paint_stripes};
    ir_media media = {.kind = kind, .name = "stripes", .asset = &asset, .view = {.width = width, .height = height}};
    ir_node node = {.op = IR_MEDIA, .type = IR_COLOR, .index = VEC_PUSH(&ws.memory, graph->media, media)};
    node.args[0] = point(width, height);
    node.args[1] = node.args[2] = point(2.0 / width, 2.0 / height);
    return add_node(node);
}

void show(ir_ref image) { graph->output.store = store(image, IR_FORMAT_DISPLAY); }

static double weigh(void *user, const double arguments[VVM_MOST_ARGUMENTS]) {
    (void)user;
    return arguments[0] - arguments[1] / 4;
}

static const vvm_extern host[] = {{"weigh", weigh, NULL}};

ir_ref call_host(ir_ref a, ir_ref b) {
    if (!graph->externs.count)
        VEC_PUSH(&ws.memory, graph->externs, (ir_extern){.name = host->name, .types = "fff"});
    ir_ref first = add_node((ir_node){.op = IR_ARGUMENT, .args = {a, number(0)}});
    return add_node(
        (ir_node){.op = IR_CALL, .args = {add_node((ir_node){.op = IR_ARGUMENT, .index = 1, .args = {b, first}})}});
}

executor *open_graph(const exec_backend *backend, ir_size size, failure *error) {
    const char *complaint = ir_graph_verify(graph);
    cr_assert_null(complaint, "%s", complaint);
    graph->output.size = size;
    return backend->open(&(exec_options){.graph = graph,
                                         .size = size,
                                         .threads = 2,
                                         .jit = EXEC_JIT_FIRST,
                                         .live = true, // Only a constant with a span is affected.
                                         .most_plane_bytes = LIMIT_PLANE_BYTES,
                                         .externs = host,
                                         .extern_count = 1},
                         error);
}

const uint8_t *draw_ticks(executor *drawer, ir_size size, uint32_t ticks) {
    const size_t bytes = (size_t)4 * size.width * size.height * size.depth;
    uint8_t *frames = arena_allocate(&ws.memory, ticks, bytes);
    failure error = {0};
    for (uint32_t tick = 0; tick < ticks; tick++) {
        const ir_tick given = {{tick, tick / 60.0, 1 / 60.0}, input_values.items, feed_stripes, &tick};
        bool drawn = drawer->backend->step(drawer, &given, &error) &&
                     drawer->backend->read(drawer, frames + tick * bytes, &error);
        cr_assert(drawn, "%s: %s", drawer->backend->name, error.message);
    }
    drawer->backend->close(drawer);
    return frames;
}
