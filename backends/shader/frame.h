// What every pass's shaders start with, and the two kinds of body that follow.
#ifndef VOLTA_BACKENDS_SHADER_FRAME_H
#define VOLTA_BACKENDS_SHADER_FRAME_H

#include "backends/shader/files.h"
#include "backends/shader/printer.h"

// The title, the uniform block and the textures. WGSL declares a destination too, unless the pass is a splat.
text frame_start(printer *p, int glsl_version);
// The members of the uniform block.
void frame_members(printer *p, text *out);
// The helpers that some WGSL calls, and then that code itself, in the printer's language.
text frame_functions(printer *p, const char *wgsl, const char *also_calling);

// A function from a pixel of a map or a reduction to its stored value, after those through which it reads planes.
const char *pass_print_draw(printer *p, const char *name);
// The test of whether `pixel` is one of the target's.
const char *pass_inside_target(printer *p);
shader_sources splat_print(printer *p);
// The body of a pass that draws a page of copies.
void copies_print_gather(printer *p);
// Adds to the readers a function from a packed frame's column and stored row to its texel, as that is stored.
void copies_print_fetch(printer *p, const shader_frame *frame, const char *name);

static inline const plan_plane *target_plane(const printer *p) { return &p->plan->planes.items[p->pass->plane]; }
static inline const plan_grid *target_grid(const printer *p) { return &p->plan->grids.items[target_plane(p)->grid]; }

static inline const shader_format_info *target_format(const printer *p) {
    return shader_format_describe(shader_plane_format(target_plane(p)));
}

#endif
