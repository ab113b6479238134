// The primitives of an arranged song, which record when each track plays and each layer shows.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/modules.h"

#include "ir/base/limits.h"

static elab_value layer_gain(elab *e, const elab_value *args) {
    link_layer layer = {.fade_in = elab_constant(e, args[0]), .fade_out = elab_constant(e, args[1])};
    if (!(layer.fade_in >= 0 && layer.fade_out >= 0))
        return ELAB_FAIL(e, "out-of-range", "a layer's fades cannot be negative");
    ir_node gain = {.op = IR_CANVAS, .type = IR_FLOAT, .part = LINK_LAYER_GAIN, .args = {elab_clock(e, IR_CLOCK_TIME)}};
    gain.index = VEC_PUSH(e->memory, e->program.layers, layer);
    return elab_new_field(e, gain);
}

// A layer is a record that the library has tagged and that holds a result of core.layerGain. This finds that gain, or
// returns no node for any other value.
static ir_ref gain_of(const elab *e, elab_value value) {
    for (uint32_t i = 0; value.kind == ELAB_RECORD && value.list.tag && i < value.list.count; i++) {
        const ir_node *node = value.list.items[i].kind == ELAB_FIELD ? elab_get(e, value.list.items[i]) : NULL;
        if (node && node->op == IR_CANVAS && node->part == LINK_LAYER_GAIN)
            return value.list.items[i].ref;
    }
    return (ir_ref){0};
}

static link_layer *layer_of(const elab *e, elab_value value) {
    const ir_ref gain = gain_of(e, value);
    return gain.index ? &e->program.layers.items[ir_get(e->graph, gain)->index] : NULL;
}

// A layer's picture, as an output or a canvas reads it.
static elab_value while_shown(elab *e, const elab_value *args) {
    link_layer *layer = layer_of(e, args[0]);
    if (!layer)
        return args[1];
    layer->listed = true;
    return elab_new_field(e, (ir_node){.op = IR_CANVAS,
                                       .type = IR_COLOR,
                                       .part = LINK_WHILE_SHOWN,
                                       .args = {args[1].ref, gain_of(e, args[0])}});
}

static bool add_member(elab *e, elab_value member, ir_stretch during) {
    elab_spend(e, 1);
    if (member.kind == ELAB_LIST) { // A scene may include another.
        if (++e->calls > LIMIT_NESTING)
            diag_limit(e->ws, e->place.site, "scenes are nested more than %d deep", LIMIT_NESTING);
        bool added = true;
        for (uint32_t i = 0; i < member.list.count && added; i++)
            added = add_member(e, member.list.items[i], during);
        e->calls--;
        return added;
    }
    link_layer *layer = layer_of(e, member);
    if (!layer && member.kind != ELAB_TRACK) {
        diag_error(e->ws, e->place.site, "type", "a scene holds tracks and layers, found %s", elab_describe(e, member));
        diag_hint(e->ws,
                  "give a picture a binding such as `halo = vis.layer picture`, and list that in the output too");
        return false;
    }
    ir_stretches *scenes = layer ? &layer->scenes : &e->graph->tracks.items[member.index].scenes;
    if (scenes->count && scenes->items[scenes->count - 1].end >= during.start)
        scenes->items[scenes->count - 1].end = during.end;
    else
        VEC_PUSH(e->memory, *scenes, during);
    return true;
}

// It takes pairs of a length in bars and a scene.
static elab_value song(elab *e, const elab_value *args) {
    if (e->place.site.file != e->entry->file) // An import's own arrangement is left out, like its outputs.
        return args[0];
    if (e->graph->bars > 0)
        return ELAB_FAIL(e, "duplicate", "a program has one song");
    double bars = 0;
    for (uint32_t i = 0; i < args[0].list.count; i++) {
        const elab_value *pair = args[0].list.items[i].list.items;
        ir_stretch during = {bars, bars + elab_constant(e, pair[0])};
        if (!add_member(e, pair[1], during))
            return ELAB_FAILED;
        bars = during.end;
    }
    double seconds = bars * ir_bar_seconds(elab_tempo(e));
    if (!(seconds >= 0.01 && seconds <= LIMIT_SONG_SECONDS))
        return ELAB_FAIL(e, "out-of-range", "a song lasts from 0.01 to %d seconds, found %g", LIMIT_SONG_SECONDS,
                         seconds);
    e->graph->bars = bars;
    return args[0];
}

void elab_check_scenes(elab *e) {
    VEC_EACH (binding, e->entry->bindings) {
        elab_value value = (*binding)->value;
        link_layer *layer = layer_of(e, value);
        if (layer && !layer->named && e->graph->bars > 0)
            VEC_PUSH(e->memory, e->graph->layers, (ir_layer){(*binding)->name, layer->scenes});
        if (layer)
            layer->named = true;
        bool unused = layer ? !layer->scenes.count
                            : value.kind == ELAB_TRACK && !e->graph->tracks.items[value.index].scenes.count;
        if (unused && e->graph->bars > 0)
            diag_warning(e->ws, (*binding)->declaration->name.span, "never-arranged",
                         "'%s' is in no scene that the song plays, so it is never %s", (*binding)->name,
                         layer ? "shown" : "heard");
        else if (layer && layer->scenes.count && !layer->listed && e->program.surfaces.count)
            diag_warning(e->ws, (*binding)->declaration->name.span, "never-listed",
                         "'%s' is in a scene, but no output lists it, so it is never shown", (*binding)->name);
    }
}

const elab_primitive elab_core_scenes[] = {
    {"layerGain", "Const Float, Const Float", .run = layer_gain},
    {"whileShown", "Record, Image", .run = while_shown},
    {"song", "List", .run = song},
    {0},
};
