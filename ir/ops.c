#include "ir/ops.h"

#include "ir/maths.h"

#include <stddef.h>

#define AS_INFO(id, name, arity, rule, kind, ...) \
    [IR_##id] = {name, arity, IR_RULE_##rule, .work = WORK_##kind, __VA_ARGS__},
#define AS_NAME(id, name) name,

const ir_op_info *ir_op_describe(ir_op op) {
    static const ir_op_info table[] = {IR_OPS(AS_INFO)};
    return &table[op];
}

const char *ir_clock_name(ir_clock clock) {
    static const char *const names[] = {IR_CLOCKS(AS_NAME)};
    return names[clock];
}

uint32_t ir_format_bytes(ir_format format) { return format == IR_FORMAT_FLOAT ? 4 : format == IR_FORMAT_WIDE ? 2 : 1; }

const char *ir_format_name(ir_format format) {
    static const char *const names[] = {"float", "wide", "portable", "display"};
    return names[format];
}

const char *const ir_edge_names[] = {"transparent", "clamp", "repeat", "mirror", NULL};
const char *const ir_reduction_names[] = {"mean", "max", "min", NULL};
const char *const ir_scattering_names[] = {"add", "replace", NULL};
