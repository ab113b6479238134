// The text of each file in an emitted folder. All these functions run inside an arena_guard on the plan's workspace.
#pragma once

#include "backends/shader/layout.h"
#include "backends/shader/shader.h"

// SHADER_SHOWING is a compute shader that also writes the output, so that the plan's last pass need not run.
typedef enum { SHADER_VERTEX, SHADER_FRAGMENT, SHADER_COMPUTE, SHADER_SHOWING, SHADER_STAGES } shader_stage;

typedef struct {
    const char *text[SHADER_STAGES]; // In WGSL, one module has all the entry points. NULL for a missing stage.
} shader_sources;

shader_sources shader_print_pass(const shader_layout *layout, uint32_t pass, shader_language language);

// The number of stages that a pass has. They are the first so many of shader_stage.
shader_stage shader_stages_of(const ir_plan *plan, uint32_t pass);

// "vertex", "fragment", "compute" or "showing".
const char *shader_stage_name(shader_stage stage);
const char *shader_entry_point(shader_language language, shader_stage stage);
const char *shader_file_name(const shader_layout *layout, uint32_t pass, shader_language language, shader_stage stage);
// The name of the file that holds a still picture's texels.
const char *shader_still_name(const shader_layout *layout, uint32_t plane);

const char *shader_print_tick_c(const shader_layout *layout);
// Appends the JavaScript function runTickCode, which calls the page's maths.js. It holds no name or text from the
// user's source. The plan must call no extern.
void shader_print_tick_js(const shader_layout *layout, text *out);
const char *shader_print_manifest(const shader_layout *layout, shader_language language);
