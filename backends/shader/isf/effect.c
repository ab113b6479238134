#include "backends/shader/isf/effect.h"

#include "backends/shader/dialect.h"
#include "backends/shader/helpers.h"

#include <math.h>
#include <string.h>

// The textures that one shader may read on every desktop GPU.
enum { MOST_TEXTURES = 16 };

// What hosts declare, and what the effect's own code does.
static const char own_words[] = "isf_FragNormCoord isf_FragCoord isf_fragCoord isf_vertShaderInit position canvas "
                                "run_tick_code next_states table_entries";

static void refuse(const ir_plan *plan, volta_span span, const char *what) {
    diag_error(plan->ws, span, "not-on-target", "an ISF effect cannot have %s", what);
}

static void check_sources(const ir_plan *plan) {
    const ir_graph *graph = plan->graph;
    VEC_EACH (media, graph->media)
        if (media->kind != IR_MEDIA_INPUT)
            refuse(plan, media->span, media->callee);
    VEC_EACH (function, graph->externs)
        refuse(plan, function->span, text_format(&plan->ws->memory, "the extern '%s'", function->name));
    VEC_EACH (input, graph->inputs) {
        if (input->kind != IR_INPUT_CONTROL) {
            refuse(plan, input->span,
                   input->kind == IR_INPUT_MIDI ? "live MIDI" : "a picture that follows sound or notes");
            break;
        }
    }
}

static bool is_clock(const ir_plan *plan, plan_ref ref, ir_clock clock) {
    return plan_get(plan, ref)->op == IR_CLOCK && plan_get(plan, ref)->index == clock;
}

static void check_passes(const ir_plan *plan) {
    VEC_EACH (pass, plan->passes) {
        if (pass->kind == PLAN_PASS_SPLAT)
            refuse(plan, pass->span, "particles or a scan's beam, which need blending");
        if (pass->rounds.index)
            refuse(plan, pass->span, "a pass that repeats within a tick, as a simulation's or a solver's does");
    }
    const plan_grid *shown =
        &plan->grids.items[plan->planes.items[plan->passes.items[plan->passes.count - 1].plane].grid];
    if (plan->graph->output.size.depth > 1 || !is_clock(plan, shown->width, IR_CLOCK_WIDTH))
        refuse(plan, (volta_span){0}, "a volume or a map of lights");
}

static const char *joined(const isf_effect *effect, const char *before, const char *a, char sign, const char *b) {
    return a && b ? text_format(effect->memory, "%s(%s%c%s)", before, a, sign, b) : NULL;
}

// A formula, in the little that all hosts' have in common, that is never less than a side; or NULL. An exact one would
// not do, since the host rounds in doubles and the shader in floats.
static const char *bound_of(const isf_effect *effect, plan_ref ref, int room) {
    const ir_plan *plan = effect->plan;
    const plan_value *value = plan_get(plan, ref), *first = plan_get(plan, value->args[0]);
    if (plan_is_given(value))
        return dialect_number(&dialect_c, effect->memory, fmax(value->constant, 1));
    if (is_clock(plan, ref, IR_CLOCK_WIDTH) || is_clock(plan, ref, IR_CLOCK_HEIGHT))
        return value->index == IR_CLOCK_WIDTH ? "$WIDTH" : "$HEIGHT";
    if (!room-- || !value->args[0].index)
        return NULL;
    if (value->op == IR_NEG && first->op == IR_FLOOR && plan_get(plan, first->args[0])->op == IR_NEG)
        return joined(effect, "", bound_of(effect, plan_get(plan, first->args[0])->args[0], room), '+', "1.0");
    if (value->op == IR_FLOOR)
        return bound_of(effect, value->args[0], room);
    const plan_ref *operands = value->args + (value->op == IR_SELECT);
    const plan_range by = plan_get(plan, operands[1])->range;
    const char *a = bound_of(effect, operands[0], room),
               *b = operands[1].index ? bound_of(effect, operands[1], room) : NULL;
    if (value->op == IR_MIN)
        return !a || (b && *b == '$') ? b : a;
    if (value->op == IR_MAX || value->op == IR_SELECT)
        return b && !strcmp(b, "1.0") ? a : joined(effect, "max", a, ',', b);
    if (value->op == IR_ADD)
        return joined(effect, "", a, '+', b);
    if (value->op == IR_MUL && first->range.low >= 0 && by.low >= 0 && isfinite(by.high))
        return joined(effect, "", a, '*', dialect_number(&dialect_c, effect->memory, by.high));
    if (value->op == IR_DIV && first->range.low >= 0 && by.low > 0)
        return joined(effect, "", a, '/', dialect_number(&dialect_c, effect->memory, by.low));
    return NULL;
}

// NULL for the canvas's own.
static const char *side_formula(const isf_effect *effect, plan_ref most, const char *own, volta_span span) {
    enum { DEEPEST = 12 };
    const char *side = bound_of(effect, most, DEEPEST);
    if (!side)
        refuse(effect->plan, span, "a plane of this size, which no formula of ISF's gives");
    return !side || !strcmp(side, own)    ? NULL
           : *side == '(' || *side == 'm' ? text_format(effect->memory, "floor(%s)+1", side)
                                          : side;
}

static void add_frame(isf_effect *effect, isf_stage stage, volta_span span) {
    const plan_plane *plane = &effect->plan->planes.items[stage.plane];
    const plan_grid *grid = &effect->plan->grids.items[plane->grid];
    if (plane->format != IR_FORMAT_DISPLAY)
        stage.buffer = names_claim(&effect->globals, text_format(effect->memory, "buffer%u_%s", effect->stages.count,
                                                                 plane->name ? plane->name : ""));
    stage.width = side_formula(effect, grid->most_width, "$WIDTH", span);
    stage.height = side_formula(effect, grid->most_height, "$HEIGHT", span);
    stage.persistent = stage.age + 1 < plane->frames;
    VEC_PUSH(effect->memory, effect->stages, stage);
}

static void add_helper(isf_effect *effect, isf_role role, const char *name, uint32_t width, uint32_t height) {
    VEC_PUSH(effect->memory, effect->stages,
             (isf_stage){.role = role,
                         .buffer = names_claim(&effect->globals, name),
                         .width = text_format(effect->memory, "%u", width),
                         .height = text_format(effect->memory, "%u", height),
                         .persistent = role == ISF_NEXT});
}

static bool has_first_history(const ir_plan *plan, uint32_t plane) {
    VEC_EACH (pass, plan->passes)
        if (pass->plane == plane && pass->age)
            return true;
    return false;
}

static uint32_t longest_table(const shader_layout *layout) {
    uint32_t longest = 0;
    for (uint32_t i = 0; i < layout->plan->tables.count; i++)
        if (layout->table_used[i] && layout->plan->tables.items[i].length > longest)
            longest = layout->plan->tables.items[i].length;
    return longest;
}

static void add_stages(isf_effect *effect) {
    const ir_plan *plan = effect->plan;
    if (plan->states.count) {
        add_helper(effect, ISF_STATES, "last_states", plan->states.count, 1);
        add_helper(effect, ISF_NEXT, "kept_states", plan->states.count, 1);
    }
    if (longest_table(effect->layout))
        add_helper(effect, ISF_TABLES, "table_rows", longest_table(effect->layout), plan->tables.count);
    for (uint32_t plane = 0; plane < plan->planes.count; plane++)
        for (uint32_t age = plan->planes.items[plane].frames - 1; age && !has_first_history(plan, plane); age--)
            add_frame(effect, (isf_stage){.role = ISF_OLDER, .plane = plane, .age = age}, (volta_span){0});
    for (uint32_t i = 0; i < plan->passes.count; i++) {
        const plan_pass *pass = &plan->passes.items[i];
        add_frame(effect, (isf_stage){.role = ISF_PASS, .pass = i, .plane = pass->plane, .age = pass->age}, pass->span);
    }
}

static void add_canvas(isf_effect *effect) {
    bool wanted = false;
    VEC_EACH (stage, effect->stages)
        wanted |= stage->width || stage->height;
    if (!wanted)
        return;
    VEC_PUSH(effect->memory, effect->stages, (isf_stage){0});
    memmove(effect->stages.items + 1, effect->stages.items, (effect->stages.count - 1) * sizeof(isf_stage));
    effect->stages.items[0] = (isf_stage){.role = ISF_CANVAS, .buffer = names_claim(&effect->globals, "canvas_sized")};
}

// Returns the images' number.
static uint32_t name_inputs(isf_effect *effect) {
    const ir_graph *graph = effect->plan->graph;
    effect->slot_names = ARENA_NEW(effect->memory, const char *, graph->input_slots);
    VEC_EACH (input, graph->inputs)
        effect->slot_names[input->slot] = names_claim(&effect->globals, input->name);
    effect->image_names = ARENA_NEW(effect->memory, const char *, graph->media.count);
    map firsts = {0}; // A second size of one input has a '#' and a number after its name.
    uint32_t images = 0;
    for (uint32_t i = 0; i < graph->media.count; i++) {
        const char *name = graph->media.items[i].name;
        uint32_t *first = map_slot(effect->memory, &firsts, name, strcspn(name, "#"));
        effect->image_names[i] = *first ? effect->image_names[*first - 1] : names_claim(&effect->globals, name);
        images += !*first;
        *first = *first ? *first : i + 1;
    }
    return images;
}

bool isf_lay_out(const ir_plan *plan, isf_effect *effect) {
    check_sources(plan);
    if (!plan->ws->error_count)
        check_passes(plan);
    if (plan->ws->error_count)
        return false;
    arena *memory = &plan->ws->memory;
    const shader_layout *layout = shader_lay_out_unpacked(plan);
    *effect = (isf_effect){layout, plan, memory, .globals = {.memory = memory, .outer = &layout->globals}};
    // An input must not hide a function of GLSL's that a helper calls.
    helpers_list_names(memory, dialect_isf.replacements, &effect->globals.taken);
    helpers_list_words(memory, "step length distance dot", &effect->globals.taken);
    helpers_list_words(memory, own_words, &effect->globals.taken);
    uint32_t textures = name_inputs(effect);
    add_stages(effect);
    textures += effect->stages.count - 1;
    if (textures > MOST_TEXTURES)
        refuse(plan, (volta_span){0},
               text_format(memory, "more than %d buffers and images, and this needs %u", MOST_TEXTURES, textures));
    add_canvas(effect);
    return !plan->ws->error_count;
}

const char *isf_buffer_for(const isf_effect *effect, isf_role role) {
    VEC_EACH (stage, effect->stages)
        if (stage->role == role)
            return stage->buffer;
    return NULL;
}

const char *isf_frame_buffer(const isf_effect *effect, uint32_t plane, uint32_t age) {
    VEC_EACH (stage, effect->stages)
        if (stage->role >= ISF_OLDER && stage->plane == plane && stage->age == age)
            return stage->buffer;
    return NULL;
}
