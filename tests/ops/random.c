// Seeded random graphs: the reference's slopes against finite differences, and every back end against the reference.
#include "tests/cli/drive.h"
#include "tests/ops/agree.h"

enum { NODES = 14, MOST_VALUES = NODES + 4 };

// Every value stays within about -1 to 1 and changes slowly, so that rounding errors do not grow.
typedef struct {
    uint32_t seed, draws;
    bool exact; // Leave out what docs/ops.md gives a slope other than the true one.
    ir_ref values[MOST_VALUES];
    uint32_t count;
} generator;

static double uniform(generator *g) { return ir_evaluate(IR_RANDOM, ir_salt(g->seed), 0, g->draws++, 0, 0); }
static uint32_t below(generator *g, uint32_t limit) { return (uint32_t)(uniform(g) * limit); }

// Mostly a recent one, so that the graph is deep and little of it is dead.
static ir_ref pick(generator *g) { return g->values[g->count - 1 - below(g, below(g, g->count) + 1)]; }

static ir_ref mean(ir_ref a, ir_ref b) { return affine(op2(IR_ADD, a, b), 0.5, 0); }

// Operands are moved clear of poles.
static ir_ref random_maths(generator *g, ir_op op, ir_ref a, ir_ref b) {
    if (op == IR_DIV || op == IR_ATAN2)
        return op2(op, a, affine(b, 1, 2.5));
    if (op == IR_SQRT || op == IR_CBRT || op == IR_LOG)
        return affine(op1(op, affine(a, 1, 2.5)), 1, -1);
    if (op == IR_POW)
        return affine(op2(op, affine(a, 0.5, 1.2), b), 1, -1);
    if (op == IR_MOD)
        return op2(op, affine(a, 1, 0.013), affine(b, 0.1, 0.9));
    if (op == IR_FLOOR || op == IR_FRACT)
        return op1(op, affine(a, 0.45, 0.013));
    if (op == IR_RANDOM)
        return mean(op3(op, affine(uv_x(), 1, 0.013), number(1), number(2)), a);
    if (op == IR_MIX)
        return op3(op, a, b, affine(pick(g), 0.4, 0.5));
    if (op == IR_NOISE)
        return affine(op3(op, a, b, pick(g)), 0.5, 0.1);
    if (op == IR_SELECT || ir_op_describe(op)->rule != IR_RULE_SAME)
        return op3(IR_SELECT, op2(IR_LESS, affine(pick(g), 1, 0.013), number(0.1)), a, b);
    if (op == IR_EXP || op == IR_ADD || op == IR_SUB || op == IR_HYPOT)
        return affine(op2(op, a, op == IR_EXP ? NO_NODE : affine(b, 0.7, 0.3)), 0.4, -0.1);
    return op2(op, a, ir_op_describe(op)->arity > 1 ? affine(b, 0.9, 0.013) : NO_NODE);
}

static ir_ref random_loop(generator *g, ir_ref a, ir_ref b) {
    uint32_t loop = loop_open(0, number(1 + below(g, 3)), 3);
    ir_ref var = loop_var(loop, a), step = affine(loop_index(loop), 0.1, 0);
    loop_next(var, mean(op1(IR_SIN, var), warp(b, op2(IR_ADD, leaf(IR_UV), step))));
    if (below(g, 2))
        loop_until(loop, op2(IR_LESS, number(0.313), var));
    return loop_result(var);
}

static ir_ref random_node(generator *g) {
    const ir_ref a = pick(g), b = pick(g);
    switch (below(g, g->exact ? 11 : 14)) {
    case 0: return warp(pick(g), vec2(mean(a, uv_x()), mean(b, uv_y())));
    case 1: return warp(a, affine(leaf(IR_UV), 0.8, uniform(g) - 0.5));
    case 2: return random_loop(g, a, b);
    case 3: return mean(warp(grad(op1(IR_SIN, op2(IR_MUL, uv_x(), uv_y())), below(g, 2)), vec2(a, b)), a);
    case 11: return mean(op1(IR_SIN, affine(op1(below(g, 2) ? IR_DDX : IR_DDY, a), 0.3, 0)), b);
    case 12: return lookup(affine(a, 1, 1), (ir_ref[]){number(0.2), g->values[0], number(-0.4)}, 3);
    case 13: return read_plane(IR_SAMPLE, store(a, IR_FORMAT_FLOAT), vec2(b, uv_y()), IR_EDGE_MIRROR);
    default: return random_maths(g, (ir_op)below(g, IR_MATHS_OP_COUNT), a, b);
    }
}

static ir_ref random_field(uint32_t seed, bool exact) {
    graph_begin();
    generator g = {.seed = seed, .exact = exact};
    g.values[g.count++] = op1(IR_SIN, affine(clock_node(IR_CLOCK_TICK), 0.7, 0.3));
    g.values[g.count++] = number(uniform(&g) - 0.5);
    g.values[g.count++] = op1(IR_SIN, affine(uv_x(), 0.7, 0.11));
    g.values[g.count++] = op1(IR_COS, affine(uv_y(), 0.9, 0.47));
    ir_ref sum = uv_x();
    for (int i = 0; i < NODES; i++) {
        ir_ref value = random_node(&g);
        g.values[g.count++] = value;
        sum = op3(IR_MIX, sum, value, number(0.25));
    }
    return sum;
}

// How far a slope is from the centred difference along one axis.
static ir_ref slope_error(ir_ref field, ir_ref slope, uint32_t axis) {
    const double step = 0x1p-24;
    ir_ref move = point(axis ? 0 : step, axis ? step : 0);
    ir_ref ahead = warp(field, op2(IR_ADD, leaf(IR_UV), move)), behind = warp(field, op2(IR_SUB, leaf(IR_UV), move));
    return op1(IR_ABS, op2(IR_SUB, slope, affine(op2(IR_SUB, ahead, behind), 0.5 / step, 0)));
}

Test(reference, slopes_match_finite_differences, .fini = graph_end) {
    const ir_size size = {12, 10, 1};
    for (uint32_t seed = 1; seed <= 200; seed++) {
        const ir_ref field = random_field(seed, true);
        ir_ref errors[4];
        for (uint32_t axis = 0; axis < 2; axis++) {
            errors[axis] = affine(slope_error(field, op1(axis ? IR_DDY : IR_DDX, field), axis), 1e3, 0);
            errors[2 + axis] = affine(slope_error(field, grad(field, axis), axis), 1e3, 0);
        }
        show(color(errors[0], errors[1], errors[2], errors[3])); // Black to within about 1e-7.
        const uint8_t *frame = draw_ticks(open_graph(&exec_reference, size, &(failure){0}), size, 1);
        for (uint32_t i = 0; i < 4 * size.width * size.height; i++)
            if (frame[i])
                cr_assert_fail("seed %u, pixel %u, channel %u: %u", seed, i / 4, i % 4, frame[i]);
    }
}

static void check_random_graphs(const exec_backend *backend, uint32_t count) {
    count /= is_sample() ? 10 : 1;
    for (uint32_t seed = 1; seed <= count; seed++) {
        ir_ref field = random_field(seed, false);
        field = mean(field, affine(seed % 2 ? op1(IR_DDX, field) : grad(field, 1), 0.25, 0));
        const char *name = text_format(the_arena(), "seed %u", seed);
        // The gate's own allowance for hard edges.
        expect_agreement(&(trial){backend, name, {35, 19, 1}, 2, USUAL_GAIN / 8.0, 2}, field);
    }
}

Test(cpu, random_graphs, .fini = graph_end) { check_random_graphs(&exec_cpu, 200); }
Test(vm, random_graphs, .fini = graph_end) { check_random_graphs(&exec_vm, 200); }
Test(gl, random_graphs, .fini = graph_end) { check_random_graphs(&exec_gl, 30); }
Test(wgpu, random_graphs, .fini = graph_end) { check_random_graphs(&exec_wgpu, 30); }
