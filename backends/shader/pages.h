// Adds pages to a copy of the plan, once packing.c has chosen what goes into them.
#ifndef VOLTA_BACKENDS_SHADER_PAGES_H
#define VOLTA_BACKENDS_SHADER_PAGES_H

#include "backends/shader/packing.h"

// Returns a copy of the plan that can be added to. It has no passes yet.
ir_plan *pages_start_plan(const ir_plan *plan);
// Adds enough pages to hold `texels` texels of still pictures.
void pages_add_atlas(ir_plan *plan, uint32_t side, uint64_t texels, uint32_t media);
// Adds a page for copies of frames that have one format, and fills in their places. Returns the pass that draws it,
// which is to run just before `reader`.
plan_pass pages_add_copies(ir_plan *plan, uint32_t side, const plan_pass *reader, shader_frames *frames);

#endif
