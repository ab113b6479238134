// Says which lines of a source need floats, and why.
#include "backends/bytecode/lower.h"

static const char *magnifier(const plan_value *value) {
    const char *name = value->op == IR_LOOP || value->op == IR_LOOP_VAR ? "a loop" : points_rules(value->op).magnifier;
    return name ? name : "what follows";
}

static const char *reason_for(const point_map *points, plan_ref ref) {
    workspace *ws = points->plan->ws;
    const plan_value *value = plan_get(points->plan, ref);
    const float_need need = points->needs[ref.index];
    const char *subject = value->name                    ? text_format(&ws->memory, "'%s'", value->name)
                          : value->op == IR_LOOP_VAR     ? "a loop's carry"
                          : ir_op_reads_plane(value->op) ? "a plane"
                                                         : "a value";
    if (need.cause == FLOAT_UNBOUNDED)
        return text_format(&ws->memory, "%s has no known bound", subject);
    if (need.cause == FLOAT_LARGE)
        return text_format(&ws->memory, "%s can pass 32767", subject);
    const plan_value *culprit = plan_get(points->plan, need.culprit);
    const uint32_t line = source_locate(ws, culprit->span).line;
    const bool elsewhere = line && line != source_locate(ws, value->span).line;
    return text_format(&ws->memory, "%s%s magnifies the rounding of %s", magnifier(culprit),
                       elsewhere ? text_format(&ws->memory, " on line %u", line) : "", subject);
}

// A line is listed once, for the first of its values that needs floats.
bytecode_reasons reasons_list(const point_map *points) {
    workspace *ws = points->plan->ws;
    bytecode_reasons reasons = {0};
    map listed = {0};
    for (plan_ref ref = {1}; ref.index < points->plan->values.count; ref.index++) {
        const plan_value *value = plan_get(points->plan, ref);
        bool is_used = plan_on_device(value) && points->needs[ref.index].cause;
        plan_ref about = ref;
        for (size_t i = 0; i < COUNT_OF(value->args) && plan_on_device(value) && !is_used; i++)
            is_used =
                !plan_on_device(plan_get(points->plan, about = value->args[i])) && points->needs[about.index].cause;
        const bool meets = !is_used && plan_on_device(value) && points->meet_badly[ref.index];
        // A value that the compiler made has no line of its own.
        const volta_span span =
            value->span.file ? value->span : plan_get(points->plan, points->needs[about.index].culprit)->span;
        const uint32_t line[] = {span.file, is_used || meets ? source_locate(ws, span).line : 0};
        uint32_t *seen = is_used || meets ? map_slot(&ws->memory, &listed, line, sizeof line) : NULL;
        if (!seen || *seen)
            continue;
        *seen = 1;
        uint32_t at =
            VEC_PUSH(&ws->memory, reasons,
                     (bytecode_reason){span, meets ? "a large number meets a fine one" : reason_for(points, about)});
        for (bytecode_reason *items = reasons.items;
             at && items[at - 1].span.file == span.file && items[at - 1].span.start > span.start; at--) {
            const bytecode_reason later = items[at - 1];
            items[at - 1] = items[at];
            items[at] = later;
        }
    }
    return reasons;
}
