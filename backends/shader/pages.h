// What packing.c, which chooses what goes into pages, asks of pages.c, which adds them to a copy of the plan.
#ifndef VOLTA_BACKENDS_SHADER_PAGES_H
#define VOLTA_BACKENDS_SHADER_PAGES_H

#include "backends/shader/packing.h"

// A copy that can grow, with no passes yet.
ir_plan *pages_start_plan(const ir_plan *plan);
// Adds pages for so many texels of stills.
void pages_add_atlas(ir_plan *plan, uint32_t side, uint64_t texels, uint32_t media);
// Adds a page for copies of frames that have one format, and fills in their places. Returns the pass that draws it,
// which is to run just before `reader`.
plan_pass pages_add_copies(ir_plan *plan, uint32_t side, const plan_pass *reader, shader_frames *frames);

#endif
