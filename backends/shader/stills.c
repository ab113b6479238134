// Paints the stills of a packed plan, each into its own texture or its place in the atlas.
#include "backends/shader/packing.h"

static size_t codes_of(const ir_plan *plan, uint32_t plane) {
    const plan_grid *grid = &plan->grids.items[plan->planes.items[plane].grid];
    return IR_MEDIA_CHANNELS * (size_t)(plan_get(plan, grid->width)->constant * plan_get(plan, grid->height)->constant);
}

// The pages lie end to end, since a still may run from one into the next.
static void paint_atlas(const shader_packing *packing, shader_texels *painted) {
    const ir_plan *plan = packing->plan;
    const size_t page_codes = (size_t)IR_MEDIA_CHANNELS * packing->side * packing->side;
    const uint32_t last = packing->atlas_pages - 1;
    uint16_t *codes = ARENA_NEW(&plan->ws->memory, uint16_t, last * page_codes + codes_of(plan, packing->atlas + last));
    for (uint32_t page = 0; page <= last; page++)
        painted[packing->atlas + page] =
            (shader_texels){codes + page * page_codes, sizeof *codes * codes_of(plan, packing->atlas + page)};
    for (uint32_t i = 0; i < packing->home_count; i++) {
        const shader_frame *home = &packing->homes[i];
        const ir_media *still = plan_media(plan, i);
        if (home->pages)
            still->asset->paint(still->asset->subject, &plan->ws->memory, &still->view,
                                codes + (home->page - packing->atlas) * page_codes +
                                    (size_t)IR_MEDIA_CHANNELS * home->start);
    }
}

const shader_texels *shader_paint_stills(const shader_packing *packing) {
    const ir_plan *plan = packing->plan;
    shader_texels *painted = ARENA_NEW(&plan->ws->memory, shader_texels, plan->planes.count);
    if (packing->atlas_pages)
        paint_atlas(packing, painted);
    for (uint32_t i = 0; i < plan->planes.count; i++) {
        const ir_media *media = plan_media(plan, i);
        if (media && media->kind == IR_MEDIA_STILL && !painted[i].codes && !shader_in_atlas(packing, i))
            painted[i] = (shader_texels){ir_paint(plan->graph, media),
                                         sizeof(uint16_t) * IR_MEDIA_CHANNELS * media->view.width * media->view.height};
    }
    return painted;
}
