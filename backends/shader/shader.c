// Names the files of an emitted folder, and gathers them.
#include "backends/shader/files.h"

#include <string.h>

static const struct {
    const char *name, *wgsl_entry, *glsl_extension;
} stages[SHADER_STAGES] = {
    [SHADER_VERTEX] = {"vertex", "vertex_main", "vert"},
    [SHADER_FRAGMENT] = {"fragment", "fragment_main", "frag"},
    [SHADER_COMPUTE] = {"compute", "compute_main", "comp"},
    [SHADER_SHOWING] = {"showing", "showing_main", "showing.comp"},
};

shader_stage shader_stages_of(const ir_plan *plan, uint32_t pass) {
    if (plan_pass_strews(&plan->passes.items[pass]))
        return SHADER_COMPUTE;
    return pass + 2 == plan->passes.count && plan_showing_pass(plan) == &plan->passes.items[pass] ? SHADER_STAGES
                                                                                                  : SHADER_SHOWING;
}

const char *shader_stage_name(shader_stage stage) { return stages[stage].name; }

const char *shader_entry_point(shader_language language, shader_stage stage) {
    return language == SHADER_WGSL ? stages[stage].wgsl_entry : "main";
}

const char *shader_file_name(const shader_layout *layout, uint32_t pass, shader_language language, shader_stage stage) {
    bool shared =
        language == SHADER_GLSL && stage == SHADER_VERTEX && !plan_pass_strews(&layout->plan->passes.items[pass]);
    return text_format(&layout->plan->ws->memory, "%s.%s", shared ? "cover" : layout->passes[pass].name,
                       language == SHADER_WGSL ? "wgsl" : stages[stage].glsl_extension);
}

const char *shader_still_name(const shader_layout *layout, uint32_t plane) {
    return text_format(&layout->plan->ws->memory, "plane%u.rgba16", shader_plane_number(&layout->packing, plane));
}

static void add_stills(const shader_layout *layout, shader_files *files) {
    const ir_plan *plan = layout->plan;
    const shader_texels *stills = shader_paint_stills(&layout->packing);
    for (uint32_t i = 0; i < plan->planes.count; i++)
        if (stills[i].codes)
            VEC_PUSH(&plan->ws->memory, *files,
                     (shader_file){shader_still_name(layout, i), (const char *)stills[i].codes, stills[i].bytes, true});
}

// Stages and passes may share a file.
static void add_file(arena *memory, shader_files *files, const char *name, const char *contents) {
    VEC_EACH (file, *files)
        if (strcmp(file->name, name) == 0)
            return;
    VEC_PUSH(memory, *files, (shader_file){name, contents, strlen(contents), false});
}

shader_files shader_emit(const ir_plan *plan, shader_language language) {
    arena *memory = &plan->ws->memory;
    const shader_layout *layout = shader_lay_out(plan);
    shader_files files = {0};
    for (uint32_t pass = 0; pass < layout->plan->passes.count; pass++) {
        shader_sources sources = shader_print_pass(layout, pass, language);
        for (shader_stage stage = 0; stage < SHADER_STAGES && sources.text[stage]; stage++)
            add_file(memory, &files, shader_file_name(layout, pass, language, stage), sources.text[stage]);
    }
    add_stills(layout, &files);
    add_file(memory, &files, "tick.c", shader_print_tick_c(layout));
    add_file(memory, &files, "plan.json", shader_print_manifest(layout, language));
    return files;
}
