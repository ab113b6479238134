// Writes the formulas from which a host works out a buffer's size. A formula is an upper bound, not the plane's exact
// size, since the host rounds in doubles and the shader in floats.
#include "backends/shader/isf/effect.h"

#include <math.h>

enum { DEEPEST_FORMULA = 12 };

// The bound `width * $WIDTH + height * $HEIGHT + pixels`. This form names each variable once, and
// interactive-shader-format-js replaces only the first mention of each. `pixels` is infinite if there is no bound.
typedef struct {
    double width, height, pixels;
} bound;

static const bound unbounded = {.pixels = INFINITY};

static bound scaled(bound b, double factor) {
    return isfinite(b.pixels) ? (bound){b.width * factor, b.height * factor, b.pixels * factor} : b;
}

static double at_compiled_size(const ir_plan *plan, bound b) {
    return b.width * plan->graph->output.size.width + b.height * plan->graph->output.size.height + b.pixels;
}

static bound bound_of(const ir_plan *plan, plan_ref ref, int room) {
    const plan_value *value = plan_get(plan, ref), *first = plan_get(plan, value->args[0]);
    if (plan_is_given(value))
        return (bound){.pixels = fmax(value->constant, 0)};
    if (value->op == IR_CLOCK && (value->index == IR_CLOCK_WIDTH || value->index == IR_CLOCK_HEIGHT))
        return (bound){.width = value->index == IR_CLOCK_WIDTH, .height = value->index == IR_CLOCK_HEIGHT};
    if (!room-- || !value->args[0].index)
        return unbounded;
    if (value->op == IR_NEG && first->op == IR_FLOOR && plan_get(plan, first->args[0])->op == IR_NEG) {
        bound ceiling = bound_of(plan, plan_get(plan, first->args[0])->args[0], room);
        ceiling.pixels++;
        return ceiling;
    }
    if (value->op == IR_FLOOR)
        return bound_of(plan, value->args[0], room);
    const plan_ref *operands = value->args + (value->op == IR_SELECT);
    const plan_range by = plan_get(plan, operands[1])->range;
    const bound a = bound_of(plan, operands[0], room),
                b = operands[1].index ? bound_of(plan, operands[1], room) : unbounded;
    if (value->op == IR_MIN)
        return at_compiled_size(plan, b) < at_compiled_size(plan, a) ? b : a;
    if (value->op == IR_MAX && at_compiled_size(plan, b) <= 1 && !b.width && !b.height)
        return a; // Every formula gives at least 1.
    if (value->op == IR_MAX || value->op == IR_SELECT)
        return (bound){fmax(a.width, b.width), fmax(a.height, b.height), fmax(a.pixels, b.pixels)};
    if (value->op == IR_ADD)
        return (bound){a.width + b.width, a.height + b.height, a.pixels + b.pixels};
    if (value->op == IR_MUL && first->range.low >= 0 && by.low >= 0 && isfinite(by.high))
        return scaled(a, by.high);
    if (value->op == IR_DIV && first->range.low >= 0 && by.low > 0)
        return scaled(a, 1 / by.low);
    return unbounded;
}

static void put_term(text *out, double factor, const char *variable) {
    if (factor == 0)
        return;
    text_put(out, out->length ? "+" : "");
    if (factor != 1 || !variable)
        text_printf(out, "%s%s", dialect_number(&dialect_c, out->memory, factor), variable ? "*" : "");
    text_put(out, variable ? variable : "");
}

// `block` is the number of the buffer's pixels that a texel takes along this side.
static const char *formula(arena *memory, bound b, uint32_t block) {
    if (!b.width && !b.height)
        return text_format(memory, "%.0f", fmax(ceil(b.pixels), 1) * block);
    text sum = {.memory = memory};
    put_term(&sum, b.width, "$WIDTH");
    put_term(&sum, b.height, "$HEIGHT");
    put_term(&sum, b.pixels, NULL);
    const bool is_variable = !b.pixels && b.width + b.height == 1 && b.width * b.height == 0;
    const char *texels = is_variable ? sum.bytes : text_format(memory, "(floor(%s)+1)", sum.bytes);
    return block == 1 ? texels : text_format(memory, "%s*%u", texels, block);
}

bool isf_size_stage(const isf_effect *effect, const plan_grid *grid, isf_stage *stage) {
    const bound width = bound_of(effect->plan, grid->most_width, DEEPEST_FORMULA),
                height = bound_of(effect->plan, grid->most_height, DEEPEST_FORMULA);
    if (!isfinite(width.pixels + height.pixels))
        return false;
    stage->width = formula(effect->memory, width, stage->texel.across);
    stage->height = formula(effect->memory, height, stage->texel.down);
    return true;
}
