// Chooses which of the files' songs apply, and gives each track, layer and macro its scenes.
// Needs every binding to have been evaluated. docs/arranging.md has the rules.
#include "compiler/elaborate/arrangement.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/modules.h"

#include <math.h>
#include <stdlib.h>

void elab_claim_tracks(elab *e, uint32_t first) {
    while (e->track_modules.count < e->graph->tracks.count)
        VEC_PUSH(e->memory, e->track_modules, NULL);
    for (uint32_t i = first; i < e->track_modules.count; i++)
        if (!e->track_modules.items[i])
            e->track_modules.items[i] = e->place.module;
}

static bool has_file(const map *files, const elab_module *module) {
    return module && map_get(files, &module->file, sizeof module->file);
}

// Adds the files that the song's file imports, directly or through others, and with `own_too` that file itself.
static void add_files(elab *e, map *files, const elab_song *song, bool own_too) {
    const elab_modules imported = elab_list_imported(e, song->module);
    for (uint32_t i = own_too ? 0 : 1; i < imported.count; i++)
        *map_slot(e->memory, files, &imported.items[i]->file, sizeof imported.items[i]->file) = 1;
}

static void apply_cue(elab *e, elab_cue cue, double offset) {
    ir_stretch *during = &cue.ramp.during;
    *during = (ir_stretch){during->start + offset, during->end + offset};
    if (during->start >= e->graph->bars)
        return;
    switch (cue.kind) {
    case ELAB_CUE_TRACK: VEC_PUSH(e->memory, e->graph->tracks.items[cue.index].scenes, *during); break;
    case ELAB_CUE_LAYER: VEC_PUSH(e->memory, e->program.layers.items[cue.index].scenes, *during); break;
    case ELAB_CUE_MACRO: VEC_PUSH(e->memory, e->program.macros.items[cue.index], cue.ramp); break;
    }
}

// A song that is shorter than the program's longest repeats until that one ends.
static void apply_song(elab *e, const elab_song *song) {
    e->place.site = song->span;
    double offset = 0;
    while (offset < e->graph->bars) {
        elab_spend(e, 1 + song->cues.count);
        VEC_EACH (cue, song->cues)
            apply_cue(e, *cue, offset);
        offset += song->bars; // The same sum as a last cue's end, so that the two stretches meet exactly.
    }
    VEC_EACH (binding, song->module->bindings) {
        link_layer *layer = elab_layer_of(e, (*binding)->value);
        if (layer)
            layer->named = true;
    }
}

static int by_start(const void *a, const void *b) {
    const double left = ((const ir_stretch *)a)->start, right = ((const ir_stretch *)b)->start;
    return (left > right) - (left < right);
}

// Sorts the stretches, and joins those that meet.
static void join_stretches(ir_stretches *stretches) {
    if (!stretches->count)
        return;
    qsort(stretches->items, stretches->count, sizeof *stretches->items, by_start);
    ir_stretch *last = stretches->items;
    VEC_EACH (next, *stretches) {
        if (next->start <= last->end)
            last->end = fmax(last->end, next->end);
        else
            *++last = *next;
    }
    stretches->count = (uint32_t)(last - stretches->items) + 1;
}

static void list_layers(elab *e, const elab_song *song) {
    VEC_EACH (binding, song->module->bindings) {
        const link_layer *layer = elab_layer_of(e, (*binding)->value);
        if (layer)
            VEC_PUSH(e->memory, e->graph->layers, (ir_layer){(*binding)->name, layer->scenes});
    }
}

static void warn_of_unused(elab *e) {
    VEC_EACH (binding, e->entry->bindings) {
        const elab_value value = (*binding)->value;
        const link_layer *layer = elab_layer_of(e, value);
        const bool unused = layer ? layer->named && !layer->scenes.count
                                  : value.kind == ELAB_TRACK && !e->graph->tracks.items[value.index].scenes.count;
        if (unused)
            diag_warning(e->ws, (*binding)->declaration->name.span, "never-arranged",
                         "'%s' is in no scene that the song plays, so it is never %s", (*binding)->name,
                         layer ? "shown" : "heard");
        else if (layer && layer->scenes.count && !layer->listed && e->program.surfaces.count)
            diag_warning(e->ws, (*binding)->declaration->name.span, "never-listed",
                         "'%s' is in a scene, but no output lists it, so it is never shown", (*binding)->name);
    }
}

void elab_apply_songs(elab *e) {
    map overruled = {0}, arranged = {0}; // Sets of files.
    VEC(const elab_song *) applying = {0};
    VEC_EACH (song, e->songs)
        add_files(e, &overruled, *song, false);
    VEC_EACH (song, e->songs) {
        if ((*song)->bars > 0 && !has_file(&overruled, (*song)->module)) {
            VEC_PUSH(e->memory, applying, *song);
            add_files(e, &arranged, *song, true);
            e->graph->bars = fmax(e->graph->bars, (*song)->bars);
        }
    }
    if (!applying.count)
        return;
    VEC_EACH (song, applying)
        apply_song(e, *song);

    e->place.module = e->entry;
    elab_claim_tracks(e, 0);
    for (uint32_t i = 0; i < e->graph->tracks.count; i++) {
        ir_stretches *scenes = &e->graph->tracks.items[i].scenes;
        if (!has_file(&arranged, e->track_modules.items[i])) // No song could have named it.
            VEC_PUSH(e->memory, *scenes, (ir_stretch){0, e->graph->bars});
        join_stretches(scenes);
    }
    VEC_EACH (layer, e->program.layers)
        join_stretches(&layer->scenes);
    VEC_EACH (song, applying)
        list_layers(e, *song);
    warn_of_unused(e);
}
