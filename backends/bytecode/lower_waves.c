// sin (a + b) is sin a cos b + cos a sin b. Where a belongs to the column, or to the position alone, and b is the same
// along the row, the four are all hoisted or cached, and two products are left for each pixel.
#include "backends/bytecode/lower.h"

#include <math.h>

#define SHORT_SINE_ERROR 7.8e-05
#define TABLE_SINE_ERROR 7e-7
#define SHORT_ANGLE_ERROR (6.3 * 0x1p-49)

enum { WAVE_POINT = 28, PRODUCT_POINT = 2 * WAVE_POINT - 32 };

static bool can_part(const lowering *l, uint8_t kept, uint8_t narrow) {
    if (l->depth || l->only_counted || !(kept & PLAN_BY_COLUMN) || narrow & PLAN_BY_COLUMN)
        return false;
    if (!(kept & PLAN_BY_ROW))
        return narrow & PLAN_BY_ROW;
    return !(kept & PLAN_BY_TIME) && narrow & PLAN_BY_TIME && !l->context.guard; // What is guarded is not cached.
}

bool lower_parts_angle(const lowering *l, const plan_value *wave, plan_ref terms[2]) {
    const plan_value *sum = plan_get(l->plan, wave->args[0]);
    for (int i = 0; i < 2 && sum->op == IR_ADD; i++) {
        terms[0] = sum->args[i];
        terms[1] = sum->args[!i];
        if (can_part(l, plan_get(l->plan, terms[0])->varies, plan_get(l->plan, terms[1])->varies))
            return true;
    }
    return false;
}

// Waves of one angle share their register.
uint32_t lower_shared_wave(lowering *l, plan_ref angle, vvm_op op, int point) {
    const uint32_t key[] = {angle.index, op, l->scope, 0};
    uint32_t known = map_get(&l->conversions, key, sizeof key);
    if (known)
        return known;
    const bool as_held = point != VVM_FLOAT && plan_on_device(plan_get(l->plan, angle));
    const fixed in = as_held ? emit_any(l, angle) : (fixed){emit_at(l, angle, point), point};
    known = emit_hoisted(l, plan_get(l->plan, angle)->varies,
                         (code_instruction){.op = (uint8_t)op,
                                            .p = point == VVM_FLOAT ? 0 : WAVE_POINT,
                                            .operands = {in.reg},
                                            .immediates = {(uint16_t)in.point}});
    return *map_slot(l->memory, &l->conversions, key, sizeof key) = known;
}

fixed lower_angle_sum(lowering *l, plan_ref wave) {
    const plan_value *value = plan_get(l->plan, wave);
    const int point = l->points.wished[wave.index];
    plan_ref terms[2];
    if (point < PRODUCT_POINT || l->points.floats[value->args[0].index] || !lower_parts_angle(l, value, terms))
        return (fixed){0};
    const bool sine = value->op == IR_SIN;
    const int sum_point = emit_any(l, value->args[0]).point; // A uniform has been exported with that already.
    uint32_t products[2];
    for (int k = 0; k < 2; k++) {
        uint32_t a = lower_shared_wave(l, terms[0], sine == !k ? VVM_SIN : VVM_COS, sum_point);
        uint32_t b = lower_shared_wave(l, terms[1], k ? VVM_SIN : VVM_COS, sum_point);
        // It is narrow, so negating it costs less than a subtraction at each pixel, which no product could take in.
        b = k && !sine ? emit_negated(l, b, terms[1]) : b;
        products[k] =
            emit_op(l, (code_instruction){.op = VVM_HIGH, .p = (uint8_t)(point - PRODUCT_POINT), .operands = {a, b}});
    }
    return (fixed){emit_op(l, (code_instruction){.op = VVM_ADD, .operands = {products[0], products[1]}}), point};
}

// An angle as Q32 turns, which wrap. Its sine and its cosine share them.
static uint32_t turns_of(lowering *l, plan_ref ref) {
    const uint32_t key[] = {ref.index, VVM_TABLE_SIN, l->scope, 0};
    uint32_t known = map_get(&l->conversions, key, sizeof key);
    if (known)
        return known;
    const fixed angle = emit_any(l, ref);
    const uint64_t factor = VVM_TURNS_IN_RADIAN >> angle.point; // It is taken as a whole number and a signed fraction.
    const uint32_t whole = uniform_literal(l, (int32_t)((factor + 0x80000000U) >> 32));
    const uint32_t product = emit_op(l, (code_instruction){.op = VVM_MUL, .operands = {angle.reg, whole}});
    known = emit_op(l, (code_instruction){.op = VVM_HIGH_ADD,
                                          .operands = {angle.reg, uniform_literal(l, (int32_t)factor), product}});
    return *map_slot(l->memory, &l->conversions, key, sizeof key) = known;
}

// Beside its table's own error, SHORT_SIN has that of the angle, which grows with its size in steps of its last bit.
fixed lower_short_wave(lowering *l, plan_ref wave) {
    const plan_value *value = plan_get(l->plan, wave);
    const double leeway = l->points.leeway[wave.index];
    if (!l->has_speed || leeway < TABLE_SINE_ERROR)
        return (fixed){0};
    const fixed angle = emit_any(l, value->args[0]);
    const double steps = fmin(ldexp(range_magnitude(l->points.ranges[value->args[0].index]), angle.point), 0x1p31);
    const uint16_t quarter_turns = value->op == IR_COS;
    code_instruction sine = {
        .op = VVM_SHORT_SIN, .operands = {angle.reg}, .immediates = {(uint16_t)angle.point, quarter_turns}};
    if (angle.point < VVM_SHORT_SIN_LEAST_POINT || leeway < SHORT_SINE_ERROR + SHORT_ANGLE_ERROR * steps)
        sine = (code_instruction){
            .op = VVM_TABLE_SIN, .operands = {turns_of(l, value->args[0])}, .immediates = {quarter_turns}};
    return (fixed){emit_op(l, sine), VVM_SHORT_SIN_POINT};
}
