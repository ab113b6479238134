// Fits a plan's planes to the textures that every GPU has. Stills go into an atlas, and a pass that would still read
// too many textures reads copies, which passes before it gather side by side. A plan that fits is left as it is.
//
// Both kinds of page hold a plane as one run of texels, row after row. A read finds the plane's own texel as it always
// does, edges included, and only then its place in the page. So no read sees a neighbour, and no page needs a border.
#ifndef VOLTA_BACKENDS_SHADER_PACKING_H
#define VOLTA_BACKENDS_SHADER_PACKING_H

#include "ir/plan.h"

// The least that WebGL2, OpenGL ES 3.1 or WebGPU promises.
enum { SHADER_SURE_TEXTURES = 16, SHADER_SURE_SIDE = 2048, SHADER_SURE_UNIFORM_BYTES = 16384 };

// Where a plane at one age lies.
typedef struct {
    uint32_t plane, age;
    uint32_t page, pages; // The first plane that holds it, and how many do. With none, it has a texture of its own.
    uint32_t start;       // Of a still in the atlas: its first texel, counted from the start of `page`.
    plan_ref first_row;   // Of a copy; no value for the first in its page.
} shader_frame;
typedef VEC(shader_frame) shader_frames;

typedef struct {
    shader_frames packed;   // What the pass reads from pages.
    shader_frames gathered; // What it copies, if its target is a page. It then has no steps and no results.
} shader_pass_packing;

typedef struct {
    // The plan's planes and values keep their indices, and the pages follow them. A page of the atlas has the `media`
    // of one of its stills.
    const ir_plan *plan;
    uint32_t side; // A page's width and most height, which is a power of two.
    uint32_t atlas, atlas_pages;
    shader_frame *homes;         // For each of the first plan's planes, its place in the atlas.
    uint32_t home_count;         // 0 if nothing is packed.
    shader_pass_packing *passes; // For each pass of `plan`.
} shader_packing;

// Leaves every pass room for `reserved` more textures, or leaves the arena_guard with an error.
shader_packing shader_pack(const ir_plan *plan, uint32_t reserved);
shader_packing shader_pack_nothing(const ir_plan *plan);

// Such a still has no texture, and plan.json leaves it out.
static inline bool shader_in_atlas(const shader_packing *packing, uint32_t plane) {
    return plane < packing->home_count && packing->homes[plane].pages;
}
// A plane's index in plan.json.
uint32_t shader_plane_number(const shader_packing *packing, uint32_t plane);

typedef struct {
    const uint16_t *codes;
    size_t bytes;
} shader_texels;

// For each plane, what its texture starts with if it is a still or a page of the atlas; otherwise nothing.
const shader_texels *shader_paint_stills(const shader_packing *packing);

#endif
