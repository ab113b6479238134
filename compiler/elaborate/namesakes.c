// Files that were written apart may give one name to their controls or their canvases. This gives each its own, and
// leaves every other name as it is.
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/modules.h"

#include <string.h>

// The name after the prefixes of the imports that lead to its file. A top-level binding's name has the last already.
static const char *full_name(elab *e, const elab_module *module, const char *name) {
    const size_t length = strlen(module->prefix);
    return text_format(e->memory, "%s%s", module->path, name + (strncmp(name, module->prefix, length) ? 0 : length));
}

static uint32_t *count_of(elab *e, map *counts, const char *name) {
    return map_slot(e->memory, counts, name, strlen(name));
}

static void separate_controls(elab *e) {
    map before = {0}, after = {0};
    VEC_EACH (input, e->graph->inputs)
        ++*count_of(e, &before, input->name);
    for (uint32_t i = 0; i < e->graph->inputs.count; i++) {
        ir_input *input = &e->graph->inputs.items[i];
        if (input->kind == IR_INPUT_CONTROL && *count_of(e, &before, input->name) > 1)
            input->name = full_name(e, e->input_modules.items[i], input->name);
        if ((*count_of(e, &after, input->name))++ && input->kind == IR_INPUT_CONTROL) {
            diag_error(e->ws, input->span, "duplicate", "there is already a control named '%s'", input->name);
            diag_hint(e->ws, "import the file with `as NAME`, which puts that name before its controls' names");
        }
    }
}

// A name means the reader's own canvas, and otherwise the first that any file declares.
static const link_surface *find_canvas(const elab *e, const elab_module *reader, const char *name) {
    const link_surface *found = NULL;
    for (uint32_t i = 0; i < e->program.surfaces.count; i++) {
        const link_surface *surface = &e->program.surfaces.items[i];
        if (surface->is_canvas && !strcmp(surface->name, name) && (!found || e->surface_modules.items[i] == reader))
            found = surface;
    }
    return found;
}

static void separate_surfaces(elab *e) {
    const uint32_t reads = e->program.canvas_names.count;
    const link_surface **meant = ARENA_NEW(e->memory, const link_surface *, reads);
    for (uint32_t i = 0; i < reads; i++)
        meant[i] = find_canvas(e, e->reader_modules.items[i], e->program.canvas_names.items[i]);

    map counts = {0};
    VEC_EACH (surface, e->program.surfaces)
        ++*count_of(e, &counts, surface->name);
    for (uint32_t i = 0; i < e->program.surfaces.count; i++) {
        link_surface *surface = &e->program.surfaces.items[i];
        if (e->surface_modules.items[i] == e->entry || *count_of(e, &counts, surface->name) == 1)
            continue;
        surface->name = full_name(e, e->surface_modules.items[i], surface->name);
        const uint32_t earlier = (*count_of(e, &counts, surface->name))++;
        surface->name = earlier ? text_format(e->memory, "%s#%u", surface->name, earlier) : surface->name;
    }
    for (uint32_t i = 0; i < reads; i++)
        if (meant[i])
            e->program.canvas_names.items[i] = meant[i]->name;
}

void elab_separate_namesakes(elab *e) {
    separate_controls(e);
    separate_surfaces(e);
}
