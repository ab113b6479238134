// The parts of a pass's shader: the declarations that every shader starts with, and the body of each kind of pass.
#pragma once

#include "backends/shader/files.h"
#include "backends/shader/printer.h"

#define FRAME_PRAGMA "#pragma optionNV(fastmath off) // NVIDIA's driver makes mistakes when it regroups arithmetic.\n"

// Prints the title, the uniform block and the textures. WGSL declares a destination too, unless the pass is a splat.
text frame_start(printer *p, int glsl_version);
// The helper functions that `code` calls, in the given language.
const char *frame_helpers(const dialect *language, arena *memory, const char *code);

// Prints the function that gives one pixel of a map or a reduction, after the functions that it reads planes with.
const char *pass_print_draw(printer *p, const char *name);
// The code that tests whether `pixel` lies inside the target.
const char *pass_inside_target(printer *p);
shader_sources strew_print(printer *p);
// Prints the body of a pass that copies several planes into one page (see packing.h).
void copies_print_gather(printer *p);
// Adds a function to the printer's `readers` that takes a column and a stored row of a frame in a page, and returns
// that texel undecoded.
void copies_print_fetch(printer *p, const shader_frame *frame, const char *name);

static inline const plan_plane *target_plane(const printer *p) { return &p->plan->planes.items[p->pass->plane]; }
static inline const plan_grid *target_grid(const printer *p) { return printer_grid(p, p->pass->plane); }

static inline const shader_format_info *target_format(const printer *p) {
    return shader_format_describe(shader_plane_format(target_plane(p)));
}
