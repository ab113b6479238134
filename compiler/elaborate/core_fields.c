// The library's view of the graph's maths, leaves, warps and derivatives.
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

static uint32_t salt_of(const elab *e, elab_value seed) {
    const uint32_t own = ir_salt(elab_constant(e, seed));
    return e->options->seed ? ir_salt((double)own + e->options->seed) : own;
}

static elab_value maths(elab *e, const elab_primitive *self, const elab_value *args) {
    ir_op op = self->variant;
    if (op == IR_SELECT)
        return elab_choose(e, args[0], args[1], args[2]);
    bool seeded = ir_op_describe(op)->rule == IR_RULE_LATTICE;
    return elab_maths(e, op, seeded ? salt_of(e, args[3]) : 0, args);
}

static elab_value clock_leaf(elab *e, const elab_primitive *self, const elab_value *args) {
    (void)args;
    elab_value leaf = elab_field(elab_clock(e, self->variant));
    leaf.quantity = self->variant == IR_CLOCK_DT ? ELAB_TICK_LENGTH : ELAB_NUMBER;
    return leaf;
}

static elab_value pixel_leaf(elab *e, const elab_primitive *self, const elab_value *args) {
    (void)args;
    ir_op op = self->variant;
    return elab_new_field(e, (ir_node){.op = op, .type = op == IR_UV || op == IR_PITCH ? IR_VEC2 : IR_FLOAT});
}

static elab_value pack(elab *e, const elab_primitive *self, const elab_value *args) {
    ir_ref parts[4];
    for (uint32_t i = 0; i < ir_type_width(self->variant); i++)
        parts[i] = args[i].ref;
    return elab_field(elab_pack(e, self->variant, parts));
}

static elab_value part(elab *e, const elab_value *args) {
    double index = elab_constant(e, args[1]);
    uint32_t width = ir_type_width(elab_get(e, args[0])->type);
    if (width == 1 || index < 0 || index >= width)
        return ELAB_FAIL(e, "type", "%s has no part %g", elab_describe(e, args[0]), index);
    return elab_field(elab_part(e, args[0].ref, (uint32_t)index));
}

static elab_value warp(elab *e, const elab_value *args) {
    const ir_node *subject = elab_get(e, args[0]);
    if (!(subject->depends & IR_ON_UV))
        return args[0];
    elab_value moved =
        elab_new_field(e, (ir_node){.op = IR_WARP, .type = subject->type, .args = {args[0].ref, args[1].ref}});
    moved.quantity = args[0].quantity;
    return moved;
}

static elab_value z_leaf(elab *e, const elab_value *args) {
    (void)args;
    return elab_field(elab_op1(e, IR_Z, elab_node(e, (ir_node){.op = IR_SLICE, .type = IR_FLOAT})));
}

// Until the program is linked, a read of a plane does not show that it depends on z.
static elab_value warp3(elab *e, const elab_value *args) {
    const ir_node *subject = elab_get(e, args[0]);
    if (!(subject->depends & IR_ON_PIXEL))
        return args[0];
    return elab_new_field(
        e, (ir_node){.op = IR_WARP, .type = subject->type, .args = {args[0].ref, args[1].ref, args[2].ref}});
}

static elab_value slope(elab *e, const elab_primitive *self, const elab_value *args) {
    ir_type type = self->variant == IR_GRAD ? IR_VEC2 : elab_get(e, args[0])->type;
    if (type == IR_BOOL)
        return ELAB_FAIL(e, "type", "a Bool has no slope");
    if (ir_domain_of(elab_get(e, args[0])) < IR_DOMAIN_FRAGMENT)
        return elab_field(ir_add(e->graph, (ir_node){.op = IR_CONST, .type = type}));
    return elab_new_field(e, (ir_node){.op = self->variant, .type = type, .args = {args[0].ref}});
}

#define SAME_1 "Field"
#define SAME_2 "Field, Field"
#define SAME_3 "Field, Field, Field"
#define COMPARE_2 "Float, Float"
#define LOGIC_1 "Bool"
#define LOGIC_2 "Bool, Bool"
#define CHOOSE_3 "Bool, Any, Any"
#define LATTICE_3 "Float, Float, Float, Const Float"
#define AS_MATHS(id, name, arity, rule, ...) {name, rule##_##arity, .shared = maths, IR_##id},
#define AS_CLOCK(id, name) {name, "", .shared = clock_leaf, IR_CLOCK_##id},

// clang-format off
const elab_primitive elab_core_fields[] = {
    IR_MATHS_OPS(AS_MATHS)
    IR_CLOCKS(AS_CLOCK)
    {"uv", "", .shared = pixel_leaf, IR_UV},
    {"column", "", .shared = pixel_leaf, IR_COLUMN},
    {"row", "", .shared = pixel_leaf, IR_ROW},
    {"slice", "", .shared = pixel_leaf, IR_SLICE},
    {"pitch", "", .shared = pixel_leaf, IR_PITCH},
    {"vec2", "Float, Float", .shared = pack, IR_VEC2},
    {"vec3", "Float, Float, Float", .shared = pack, IR_VEC3},
    {"vec4", "Float, Float, Float, Float", .shared = pack, IR_VEC4},
    {"color", "Float, Float, Float, Float", .shared = pack, IR_COLOR},
    {"oklab", "Float, Float, Float, Float", .shared = pack, IR_OKLAB},
    {"yuv", "Float, Float, Float, Float", .shared = pack, IR_YUV},
    {"part", "Field, Const Int", .run = part},
    {"warp", "Field, Vec2", .run = warp},
    {"z", "", .run = z_leaf},
    {"warp3", "Field, Vec2, Float", .run = warp3},
    {"ddx", "Field", .shared = slope, IR_DDX},
    {"ddy", "Field", .shared = slope, IR_DDY},
    {"grad", "Float", .shared = slope, IR_GRAD},
    {0},
};
// clang-format on
