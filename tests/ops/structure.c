// Scenes for the ops that are not maths. Each builds a Float field, in one of several variants.
#include "tests/ops/agree.h"

#include <criterion/criterion.h>
#include <math.h>

static ir_ref tick(void) { return clock_node(IR_CLOCK_TICK); }
static ir_ref plus(ir_ref a, ir_ref b) { return op2(IR_ADD, a, b); }

// Every component counts, each by its own weight.
static ir_ref weigh(ir_ref vector) {
    ir_ref sum = number(0);
    for (uint32_t i = 0; i < ir_type_width(ir_get(the_graph(), vector)->type); i++)
        sum = plus(sum, affine(part(vector, i), 0.5 - 0.3 * i, 0));
    return sum;
}

// Smooth, within 0 to 1, symmetric about no axis, and moving.
static ir_ref hills(void) {
    ir_ref across = affine(uv_x(), 1.1, 0.4), up = affine(uv_y(), 1.7, 0.2);
    ir_ref moving = op1(IR_SIN, plus(across, affine(tick(), 0.3, 0)));
    return affine(op2(IR_MUL, moving, op1(IR_COS, up)), 0.45, 0.5);
}

static ir_ref painted(void) {
    ir_ref level = hills(), across = affine(uv_x(), 0.2, 0.5), up = affine(uv_y(), 0.4, 0.5);
    return color(level, across, up, affine(level, -0.5, 1));
}

static ir_ref scene_constants(uint32_t variant) {
    static const double constants[] = {0.1, -1e-4, 1 / 3.0, 123.456};
    return affine(uv_x(), 0.25, constants[variant]);
}

static ir_ref authored(double value, uint32_t place) {
    return ir_add(the_graph(),
                  (ir_node){.op = IR_CONST, .type = IR_FLOAT, .value = {value}, .span = {1, place, place}});
}

static ir_ref scene_literals(uint32_t variant) {
    (void)variant;
    ir_ref thirds = op1(IR_FLOOR, op2(IR_DIV, add_node((ir_node){.op = IR_COLUMN}), authored(3, 0)));
    return op2(IR_MUL, thirds, op2(IR_ADD, authored(0.3, 1), op1(IR_SIN, authored(2, 2))));
}

static ir_ref scene_clock(uint32_t clock) { return plus(uv_x(), clock_node((ir_clock)clock)); }

// A month into a show.
static ir_ref scene_late(uint32_t variant) {
    ir_ref phase = plus(uv_x(), affine(clock_node(IR_CLOCK_TIME), 1, 2592000.3));
    return variant == 0 ? op1(IR_SIN, phase) : op1(IR_COS, affine(phase, 1.7, 0));
}

static ir_ref scene_input(uint32_t variant) {
    const double given[] = {0.3, 7, -7, NAN, INFINITY};
    control(9, 0, 10);
    return plus(uv_x(), control(given[variant], -1.1, 2.2));
}

static ir_ref scene_tap(uint32_t variant) {
    (void)variant;
    ir_graph *graph = the_graph();
    VEC_PUSH(the_arena(), graph->tracks, (ir_track){.name = "kick", .instrument = "kick", .gain = 1});
    ir_ref sound = leaf(IR_TAP), level = control(0.3, 0, 1);
    graph->inputs.items[0].kind = IR_INPUT_FOLLOW;
    graph->inputs.items[0].signal = sound;
    return op2(IR_MUL, uv_x(), level);
}

static ir_ref scene_state(uint32_t variant) {
    ir_ref a = state_open(point(0.1, 0.7)), b = state_open(affine(tick(), 1, 0.3));
    ir_ref flag = state_open(op2(IR_LESS, tick(), number(9)));
    state_close(a, vec2(b, part(a, 0)));
    state_close(b, variant ? affine(affine(b, 1e300, 0), 1e300, 0) : weigh(a)); // The first soon overflows.
    state_close(flag, op1(IR_NOT, flag));
    return plus(uv_x(), op3(IR_SELECT, flag, weigh(a), number(0.2)));
}

static ir_ref scene_call(uint32_t variant) {
    (void)variant;
    return op2(IR_MUL, uv_x(), call_host(tick(), number(3)));
}

// The inner call comes between the outer one's arguments.
static ir_ref scene_nested_calls(uint32_t variant) {
    (void)variant;
    return op2(IR_ADD, uv_y(), call_host(number(0.5), call_host(number(2), tick())));
}

// It moves on while a select hides it.
static ir_ref scene_hidden_state(uint32_t variant) {
    (void)variant;
    ir_ref count = state_open(number(0));
    state_close(count, affine(count, 1, 0.11));
    return op3(IR_SELECT, op2(IR_LESS, tick(), number(2)), uv_x(), count);
}

// On the output's grid, under a warp, and on a grid of its own.
static ir_ref on_grids(ir_ref field, uint32_t variant) {
    if (variant == 1)
        return warp(plus(field, uv_x()), affine(leaf(IR_UV), 0.5, 0.3));
    if (variant == 2)
        return read_plane(IR_SAMPLE, store_sized(field, IR_FORMAT_FLOAT, point(7, 3), point(7, 3)), leaf(IR_UV),
                          IR_EDGE_CLAMP);
    return plus(field, uv_x());
}

static ir_ref scene_column(uint32_t variant) { return on_grids(affine(leaf(IR_COLUMN), 0.11, 0), variant); }
static ir_ref scene_row(uint32_t variant) { return on_grids(affine(leaf(IR_ROW), 0.11, 0), variant); }
static ir_ref scene_slice(uint32_t variant) { return on_grids(affine(leaf(IR_SLICE), 0.11, 0), variant); }
static ir_ref scene_pitch(uint32_t variant) { return on_grids(plus(weigh(leaf(IR_PITCH)), uv_y()), variant); }
static ir_ref scene_uv(uint32_t variant) { return on_grids(weigh(leaf(IR_UV)), variant); }

static ir_ref scene_part(uint32_t which) {
    return part(op3(IR_MIX, painted(), uv_x(), op1(IR_SQRT, painted())), which);
}

static ir_ref scene_pack(uint32_t variant) {
    (void)variant;
    return weigh(op3(IR_SELECT, op2(IR_LESS, uv_y(), number(0.01)), op1(IR_NEG, painted()), painted()));
}

static ir_ref scene_warp(uint32_t variant) {
    ir_ref turned = vec2(plus(affine(uv_x(), 0.6, 0.1), affine(uv_y(), 0.8, 0)), affine(uv_x(), -0.8, 0.2));
    const ir_ref moves[] = {turned, op1(IR_SIN, turned), plus(leaf(IR_UV), affine(tick(), 0.2, 0)), point(0.3, 0.4)};
    ir_ref inner = plus(warp(hills(), moves[variant]), hills());
    return warp(inner, turned);
}

static ir_ref scene_lookup(uint32_t variant) {
    ir_ref entries[257];
    const uint32_t lengths[] = {1, 2, 5, 5, 5, COUNT_OF(entries)}, length = lengths[variant];
    for (uint32_t i = 0; i < length; i++) {
        ir_ref level = op1(IR_SIN, affine(variant == 3 ? tick() : number(1), 1, 5.0 * i / length));
        entries[i] = color(level, number(0.5), affine(level, -0.5, 0), number((double)i / length));
    }
    ir_ref position = affine(variant == 4 ? affine(tick(), 0.7, -1.2) : uv_x(), 0.4 * length, 0.45 * length);
    return plus(uv_y(), weigh(lookup(position, entries, length)));
}

// Variants are each edge, then each edge again for a plane of one texel.
static ir_ref read_far(ir_op op, uint32_t variant, ir_ref at) {
    ir_ref size = variant > IR_EDGE_MIRROR ? point(1, 1) : point(5, 3);
    ir_ref plane = store_sized(painted(), IR_FORMAT_FLOAT, size, size);
    return weigh(read_plane(op, plane, at, (ir_edge)(variant % (IR_EDGE_MIRROR + 1))));
}

static ir_ref scene_sample(uint32_t variant) { return read_far(IR_SAMPLE, variant, affine(leaf(IR_UV), 4.3, 0.1)); }

static ir_ref scene_load(uint32_t variant) {
    return read_far(IR_LOAD, variant, vec2(affine(leaf(IR_COLUMN), 0.75, -12), affine(leaf(IR_ROW), 0.75, -7)));
}

static ir_ref scene_sample_format(uint32_t format) {
    ir_ref steps = affine(op1(IR_FLOOR, affine(vec2(leaf(IR_COLUMN), leaf(IR_ROW)), 0.5, 0)), 16 / 255.0, 0x1p-20);
    ir_ref image = color(part(steps, 0), part(steps, 1), number(1), number(0));
    return weigh(
        read_plane(IR_SAMPLE, store(image, (ir_format)format), affine(leaf(IR_UV), 0.93, 0.02), IR_EDGE_CLAMP));
}

// Values lie a quarter of a code to each side of a code, and beyond 0 and 1. One code is magnified to 1/256.
static ir_ref scene_rounding(uint32_t format) {
    const double codes = format == IR_FORMAT_PORTABLE ? 255 : 65536;
    ir_ref code = affine(leaf(IR_COLUMN), 0.5, -4.25);
    ir_ref low = affine(code, 1 / codes, 0), high = affine(code, -1 / codes, 1);
    ir_ref read = here(store(color(low, high, affine(low, 1, 51 / codes), high), (ir_format)format));
    return affine(weigh(op2(IR_SUB, read, color(number(0), number(1), number(51 / codes), number(1)))), codes / 256, 0);
}

static ir_ref scene_float_plane(uint32_t variant) {
    ir_ref field = affine(hills(), 60, -30);
    return variant ? weigh(here(store(vec2(field, uv_x()), IR_FORMAT_FLOAT))) : here(store(field, IR_FORMAT_FLOAT));
}

static ir_ref scene_changing_size(uint32_t variant) {
    ir_ref size = vec2(affine(tick(), 3, 2), affine(tick(), -2, 9));
    ir_ref plane = store_sized(hills(), IR_FORMAT_FLOAT, size, point(11, 9));
    return read_plane(IR_SAMPLE, plane, affine(leaf(IR_UV), 1.2, 0), (ir_edge)variant);
}

// Enough stores in a row for their planes to be pooled, while the first stays in use.
static ir_ref scene_chain(uint32_t variant) {
    (void)variant;
    ir_ref first = store(hills(), IR_FORMAT_FLOAT), plane = first;
    for (int i = 0; i < 4; i++)
        plane = store(read_plane(IR_SAMPLE, plane, affine(leaf(IR_UV), 0.9, 0.1), IR_EDGE_CLAMP), IR_FORMAT_FLOAT);
    return op2(IR_SUB, here(plane), here(first));
}

static ir_ref scene_feedback(uint32_t variant) {
    ir_ref history = history_open(IR_COLOR, variant & 1 ? painted() : NO_NODE, 1);
    ir_ref before = read_plane(IR_SAMPLE, history, affine(leaf(IR_UV), 0.9, 0.05), IR_EDGE_CLAMP);
    ir_ref now = history_close(history, op3(IR_MIX, before, painted(), number(0.3)),
                               variant & 2 ? IR_FORMAT_WIDE : IR_FORMAT_FLOAT);
    // It moves on while a select hides it.
    return op3(IR_SELECT, op2(IR_EQUAL, tick(), number(1)), uv_x(), weigh(here(now)));
}

// Its count changes from tick to tick. The second variant has a pass in the group, and one that is drawn before it.
static ir_ref scene_rounds(uint32_t variant) {
    ir_ref history = history_open(IR_FLOAT, hills(), 1),
           before = read_plane(IR_SAMPLE, history, affine(leaf(IR_UV), 0.9, 0.05), IR_EDGE_CLAMP);
    the_graph()->memories.items[0].rounds = op2(IR_MIN, affine(tick(), 1, 1), number(3));
    if (variant)
        before = op2(IR_MUL, here(store(uv_x(), IR_FORMAT_FLOAT)),
                     here(store(here(store(before, IR_FORMAT_FLOAT)), IR_FORMAT_FLOAT)));
    return here(history_close(history, op3(IR_MIX, before, uv_y(), number(0.3)), IR_FORMAT_FLOAT));
}

static ir_ref scene_media(uint32_t variant) {
    ir_ref plane = stripes(variant & 1 ? IR_MEDIA_INPUT : IR_MEDIA_STILL, 21, 5);
    return weigh(variant & 2 ? here(plane) : read_plane(IR_SAMPLE, plane, leaf(IR_UV), IR_EDGE_MIRROR));
}

// Six capsules in each slice: points, short ones, or long ones that leave the plane.
static ir_ref scene_splat(uint32_t variant) {
    ir_ref x = affine(leaf(IR_COLUMN), 3.7, 1.3), y = plus(affine(leaf(IR_ROW), 4.1, 0.6), leaf(IR_SLICE)), ends[2];
    for (uint32_t i = 0; i < 2; i++) {
        ir_ref reach = affine(plus(leaf(IR_COLUMN), tick()), i * variant * variant * 1.7, -1.0 * i * variant);
        ir_ref third = i ? affine(leaf(IR_COLUMN), 0.7, 0.5) : affine(leaf(IR_ROW), 0.5, 0.2);
        ir_ref end =
            add_node((ir_node){.op = IR_PACK, .type = IR_VEC3, .args = {plus(x, reach), op2(IR_SUB, y, reach), third}});
        ends[i] = store_sized(end, IR_FORMAT_FLOAT, point(3, 2), point(3, 2));
    }
    const ir_node canvas = *ir_get(the_graph(), store(x, IR_FORMAT_FLOAT));
    return here(add_node((ir_node){.op = IR_SPLAT, .args = {ends[0], ends[1], canvas.args[1], canvas.args[2]}}));
}

// Twelve values go to a few texels, and some beyond the plane. Variants add or replace, with one channel or three.
static ir_ref scene_scatter(uint32_t variant) {
    ir_ref x = affine(op2(IR_MOD, plus(leaf(IR_COLUMN), tick()), number(3)), 4, -2);
    ir_ref y = op1(IR_FLOOR, affine(plus(leaf(IR_ROW), affine(leaf(IR_SLICE), 16, 0)), 0.5, 1.25));
    ir_ref place = add_node((ir_node){.op = IR_PACK, .type = IR_VEC2, .args = {x, y}});
    ir_ref level = affine(plus(leaf(IR_COLUMN), affine(leaf(IR_ROW), -1.5, 0)), 0.05, 0.1);
    ir_ref value = variant & 2 ? add_node((ir_node){.op = IR_PACK, .type = IR_VEC3, .args = {level, x, y}}) : level;
    const ir_node canvas = *ir_get(the_graph(), store(x, IR_FORMAT_FLOAT));
    ir_ref places = store_sized(place, IR_FORMAT_FLOAT, point(4, 3), point(4, 3));
    ir_ref values = store_sized(value, IR_FORMAT_FLOAT, point(4, 3), point(4, 3));
    ir_ref sent = here(add_node((ir_node){.op = IR_SCATTER,
                                          .type = variant & 2 ? IR_VEC3 : IR_FLOAT,
                                          .part = variant & 1 ? IR_SCATTER_REPLACE : IR_SCATTER_ADD,
                                          .args = {places, values, canvas.args[1], canvas.args[2]}}));
    return variant & 2 ? weigh(sent) : sent;
}

// A warp moves z, as it does uv.
static ir_ref scene_z(uint32_t variant) {
    ir_ref field = op1(IR_SIN, plus(op1(IR_Z, leaf(IR_SLICE)), uv_x()));
    ir_ref moved = add_node((ir_node){
        .op = IR_WARP, .args = {field, leaf(IR_UV), plus(affine(op1(IR_Z, leaf(IR_SLICE)), 0.5, 0), uv_y())}});
    return variant ? moved : field;
}

static ir_ref scene_delay(uint32_t variant) {
    ir_ref history = history_open(IR_FLOAT, NO_NODE, variant + 1);
    history_close(history, hills(), IR_FORMAT_FLOAT);
    return here(history);
}

// Variants are each reduction of values above 0, of values below 0, and of a plane of one pixel.
static ir_ref scene_reduce(uint32_t variant) {
    const uint32_t kinds = IR_REDUCE_MIN + 1;
    ir_ref field = affine(plus(hills(), affine(leaf(IR_SLICE), 0.1, 0)), variant / kinds == 1 ? -1 : 1, 0);
    ir_ref plane = variant / kinds == 2 ? store_sized(field, IR_FORMAT_FLOAT, point(1, 1), point(1, 1))
                                        : store(field, IR_FORMAT_FLOAT);
    return plus(uv_x(), op1(IR_SIN, reduce(plane, (ir_reduction)(variant % kinds))));
}

// Variants are a constant count, 0, a count that changes, an end that differs by pixel, an end at once, and the
// changing count and the end again with nothing but tick values.
static ir_ref scene_loop(uint32_t variant) {
    const ir_ref counts[] = {number(3), number(0), tick(), number(9), number(9), tick(), number(9)};
    const bool by_pixel = variant < 5;
    uint32_t loop = loop_open(0, counts[variant], 9);
    ir_ref a = loop_var(loop, by_pixel ? uv_x() : number(0.3)), b = loop_var(loop, by_pixel ? uv_y() : number(0.8));
    ir_ref steps = loop_var(loop, number(0));
    loop_next(a, b);
    loop_next(b, op1(IR_SIN, plus(a, affine(loop_index(loop), 0.3, 0))));
    loop_next(steps, affine(steps, 1, 1));
    if (variant == 3 || variant == 6)
        loop_until(loop, op2(IR_EQUAL, steps, by_pixel ? leaf(IR_COLUMN) : tick()));
    if (variant == 4)
        loop_until(loop, op2(IR_EQUAL, loop_index(loop), number(0)));
    return plus(uv_x(), weigh(vec2(loop_result(a), plus(loop_result(b), loop_result(steps)))));
}

// A blur's taps: a sum over a warp by the index, of a loop that is itself under that warp.
static ir_ref scene_nested_loops(uint32_t variant) {
    ir_ref subject =
        variant == 1 ? read_plane(IR_SAMPLE, store(hills(), IR_FORMAT_FLOAT), leaf(IR_UV), IR_EDGE_CLAMP) : hills();
    uint32_t outer = loop_open(0, number(3), 3), inner = loop_open(1, number(2), 2);
    ir_ref sum = loop_var(outer, number(0)), value = loop_var(inner, variant == 2 ? sum : subject);
    loop_next(value, affine(plus(plus(value, subject), loop_index(inner)), 0.3, 0));
    ir_ref tap = warp(loop_result(value), plus(leaf(IR_UV), affine(loop_index(outer), 0.13, 0)));
    loop_next(sum, affine(plus(sum, tap), 0.7, 0));
    return loop_result(sum);
}

// One for each way that a slope is made, apart from the maths ops, which random.c mixes.
enum { SLOPED_FIELDS = 8 };
static ir_ref sloped(uint32_t variant) {
    switch (variant) {
    case 0: return scene_warp(1);
    case 1: return affine(plus(plus(leaf(IR_COLUMN), affine(leaf(IR_ROW), 0.5, 0)), hills()), 0.1, 0);
    case 2: return affine(scene_lookup(3), 0.3, 0);
    case 3: return affine(scene_sample(IR_EDGE_MIRROR), 0.1, 0);
    case 4: return op2(IR_MUL, scene_loop(3), affine(hills(), 0.2, 0));
    case 5: return scene_nested_loops(2);
    case 6: return op2(IR_MUL, hills(), op1(IR_DDX, hills()));
    default: return op2(IR_MUL, hills(), grad(hills(), 1));
    }
}

static ir_ref turned_away(ir_ref field) { return warp(plus(field, uv_y()), vec2(affine(uv_y(), 0.7, 0), uv_x())); }

static ir_ref scene_ddx(uint32_t variant) { return turned_away(op1(IR_DDX, sloped(variant))); }
static ir_ref scene_ddy(uint32_t variant) { return turned_away(op1(IR_DDY, sloped(variant))); }

static ir_ref scene_grad(uint32_t variant) {
    ir_ref field = sloped(variant), across = grad(field, 0);
    return turned_away(weigh(vec2(across, grad(field, 1))));
}

// Inside a loop, a screen slope sees through its variables and a grad does not.
static ir_ref scene_slope_in_loop(uint32_t variant) {
    uint32_t loop = loop_open(0, number(3), 3);
    ir_ref value = loop_var(loop, hills()), product = op2(IR_MUL, value, hills());
    loop_next(value, plus(product, affine(variant ? grad(product, 0) : op1(IR_DDX, product), 0.3, 0)));
    return plus(loop_result(value), op1(IR_DDY, loop_result(value)));
}

// Both grads start from the same coordinate, and must not be mistaken for each other.
static ir_ref scene_nested_grads(uint32_t variant) {
    (void)variant;
    ir_ref diagonal = vec2(uv_x(), uv_x()), inner = warp(grad(hills(), 0), point(0.5, 0.5));
    ir_ref outer = grad(op2(IR_MUL, hills(), inner), 0);
    return plus(warp(outer, point(0.5, 0.5)), warp(outer, diagonal));
}

static ir_ref scene_noise_slopes(uint32_t variant) {
    ir_ref noise = op3(IR_NOISE, uv_x(), uv_y(), affine(uv_x(), 0.5, 0.3));
    return variant < 2 ? grad(noise, variant) : affine(op1(IR_DDX, grad(noise, 1)), 1 / 16.0, 0);
}

// The rules at corners and poles, down the middle column, and for an operand that is known to be whole.
static ir_ref scene_corners(uint32_t variant) {
    static const ir_op ops[] = {IR_ABS, IR_MIN,   IR_MAX,   IR_SQRT,  IR_LOG,
                                IR_POW, IR_HYPOT, IR_ATAN2, IR_FRACT, IR_FLOOR};
    const ir_op op = ops[variant];
    ir_ref a = affine(leaf(IR_COLUMN), 1, -16), b = affine(a, op == IR_POW ? 0 : 0.5, op == IR_POW ? 0.5 : 0);
    return plus(uv_y(), affine(op1(IR_DDX, op2(op, a, ir_op_describe(op)->arity > 1 ? b : NO_NODE)), 1 / 16.0, 0));
}

typedef struct {
    ir_op op;
    const char *name;
    ir_ref (*build)(uint32_t variant);
    uint32_t variants;
    double gain;
    ir_size size;
} scene;

// The flat canvas is wider than a span of 32, and its pixel is no power of two.
#define FLAT \
    { 35, 19, 1 }
#define VOLUME \
    { 9, 7, 5 }
#define ACROSS \
    { 300, 1, 1 }
#define UPRIGHT \
    { 1, 300, 1 }
#define LARGE \
    { 301, 170, 1 }
#define SCENE(op, name, ...) \
    { IR_##op, #name, scene_##name, __VA_ARGS__ }
// The VM weighs texels and entries with fewer bits than it adds with.
#define BLEND_GAIN (USUAL_GAIN / 4.0)

// clang-format off
static const scene scenes[] = {
    SCENE(CONST,      constants,     4,              USUAL_GAIN, FLAT),
    SCENE(LITERAL,    literals,      1,              USUAL_GAIN, FLAT),
    SCENE(CLOCK,      clock,         IR_CLOCK_COUNT, USUAL_GAIN, VOLUME),
    SCENE(CLOCK,      late,          2,              USUAL_GAIN, FLAT),
    SCENE(INPUT,      input,         5,              USUAL_GAIN, FLAT),
    SCENE(TAP,        tap,           1,              USUAL_GAIN, FLAT),
    SCENE(STATE,      state,         2,              USUAL_GAIN, FLAT),
    SCENE(CALL,       call,          1,              USUAL_GAIN, FLAT),
    SCENE(ARGUMENT,   nested_calls,  1,              USUAL_GAIN, FLAT),
    SCENE(STATE,      hidden_state,  1,              USUAL_GAIN, FLAT),
    SCENE(COLUMN,     column,        3,              USUAL_GAIN, FLAT),
    SCENE(ROW,        row,           3,              USUAL_GAIN, VOLUME),
    SCENE(SLICE,      slice,         3,              USUAL_GAIN, VOLUME),
    SCENE(PITCH,      pitch,         3,              USUAL_GAIN, FLAT),
    SCENE(UV,         uv,            3,              USUAL_GAIN, VOLUME),
    SCENE(X,          uv,            3,              USUAL_GAIN, ACROSS),
    SCENE(Y,          uv,            3,              USUAL_GAIN, UPRIGHT),
    SCENE(PART,       part,          4,              USUAL_GAIN, FLAT),
    SCENE(PACK,       pack,          1,              USUAL_GAIN, FLAT),
    SCENE(WARP,       warp,          4,              USUAL_GAIN, FLAT),
    SCENE(LOOKUP,     lookup,        6,              BLEND_GAIN, FLAT),
    SCENE(SAMPLE,     sample,        8,              BLEND_GAIN, FLAT),
    SCENE(SAMPLE,     sample,        4,              BLEND_GAIN, VOLUME),
    SCENE(SAMPLE,     sample_format, 3,              BLEND_GAIN, FLAT),
    SCENE(LOAD,       load,          8,              USUAL_GAIN, FLAT),
    SCENE(STORE,      rounding,      3,              USUAL_GAIN, FLAT),
    SCENE(STORE,      float_plane,   2,              BLEND_GAIN, FLAT),
    SCENE(STORE,      changing_size, 4,              BLEND_GAIN, FLAT),
    SCENE(STORE,      chain,         1,              BLEND_GAIN, FLAT),
    SCENE(HISTORY,    feedback,      4,              BLEND_GAIN, FLAT),
    SCENE(HISTORY,    delay,         3,              USUAL_GAIN, VOLUME),
    SCENE(HISTORY,    rounds,        2,              BLEND_GAIN, FLAT),
    SCENE(MEDIA,      media,         4,              BLEND_GAIN, VOLUME),
    SCENE(MEDIA,      media,         4,              BLEND_GAIN, FLAT),
    SCENE(SPLAT,      splat,         3,              4,          VOLUME),
    SCENE(SPLAT,      splat,         3,              4,          FLAT),
    SCENE(SCATTER,    scatter,       4,              BLEND_GAIN, VOLUME),
    SCENE(SCATTER,    scatter,       4,              BLEND_GAIN, FLAT),
    SCENE(Z,          z,             2,              USUAL_GAIN, VOLUME),
    SCENE(REDUCE,     reduce,        9,              USUAL_GAIN, VOLUME),
    SCENE(REDUCE,     reduce,        3,              USUAL_GAIN, LARGE),
    SCENE(LOOP,       loop,          7,              USUAL_GAIN, FLAT),
    SCENE(LOOP_VAR,   slope_in_loop, 2,              USUAL_GAIN, FLAT),
    SCENE(LOOP_INDEX, nested_loops,  3,              BLEND_GAIN, FLAT),
    SCENE(DDX,        ddx,           SLOPED_FIELDS,  BLEND_GAIN, FLAT),
    SCENE(DDX,        corners,       10,             USUAL_GAIN, FLAT),
    SCENE(DDY,        ddy,           SLOPED_FIELDS,  BLEND_GAIN, FLAT),
    SCENE(GRAD,       grad,          SLOPED_FIELDS,  BLEND_GAIN, FLAT),
    SCENE(MARK,       nested_grads,  1,              USUAL_GAIN, FLAT),
    SCENE(GRAD,       noise_slopes,  3,              2,          FLAT),
};
// clang-format on

void check_structure(const exec_backend *backend, ir_op op) {
    enum { TICKS = 4 };
    if (op == IR_UNIT) // Only the song engine runs one, and tests/audio has its tests.
        return;
    if (op == IR_CANVAS) { // Only linking knows what one means.
        graph_begin();
        expect_refusal(backend, here(add_node((ir_node){.op = op})));
        return;
    }
    uint32_t drawn = 0;
    for (const scene *at = scenes; at < scenes + COUNT_OF(scenes); at++) {
        for (uint32_t variant = 0; variant < at->variants && at->op == op; variant++, drawn++) {
            graph_begin();
            const char *name = text_format(the_arena(), "%s %u at width %u", at->name, variant, at->size.width);
            expect_agreement(&(trial){backend, name, at->size, TICKS, at->gain, 0}, at->build(variant));
        }
    }
    cr_assert(drawn, "%s has no scene", ir_op_describe(op)->name);
}
