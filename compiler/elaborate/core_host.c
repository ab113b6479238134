// The library's view of what a program asks of its host: outputs, canvases and lights.
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

#include "ir/base/limits.h"

#include <math.h>
#include <string.h>

const char *const elab_profiles[] = {"wide", "portable", "hdr", "exact", NULL};

uint32_t elab_add_surface(elab *e, link_surface surface) {
    if (e->program.surfaces.count >= LIMIT_PASSES)
        diag_limit(e->ws, e->place.site, "a program may have %d outputs and canvases", LIMIT_PASSES);
    VEC_PUSH(e->memory, e->surface_modules, e->place.module);
    return VEC_PUSH(e->memory, e->program.surfaces, surface);
}

// `args` are the name, the image, the size, the tick rate and the profile, and for an output its budget. A canvas
// may leave the size, the rate and the profile as zero and "" to take its reader's.
static elab_value surface(elab *e, const elab_primitive *self, const elab_value *args) {
    bool is_canvas = self->variant;
    const double *sides = elab_get(e, args[2])->value;
    double rate = elab_constant(e, args[3]);
    for (int i = 0; i < 3; i++) {
        const double least = is_canvas && (i == 2 || (sides[0] == 0 && sides[1] == 0)) ? 0 : 1;
        if (sides[i] > LIMIT_SIDE)
            diag_limit(e->ws, e->place.site, "a canvas may have %d pixels a side, found %g", LIMIT_SIDE, sides[i]);
        if (!(sides[i] >= least) || sides[i] != floor(sides[i]))
            return ELAB_FAIL(e, "out-of-range", "a canvas's sides are whole numbers from 1, found %g", sides[i]);
    }
    if (is_canvas && sides[1] * sides[2] > LIMIT_SIDE)
        diag_limit(e->ws, e->place.site, "a canvas may have %d pixels a side, with its slices stacked", LIMIT_SIDE);
    if (!(rate >= 1 && rate <= LIMIT_SIM_RATE) && !(is_canvas && rate == 0))
        return ELAB_FAIL(e, "out-of-range", "simRate is from 1 to %d ticks a second, found %g", LIMIT_SIM_RATE, rate);
    const char *profile = is_canvas && !*args[4].string ? NULL : args[4].string;
    if (profile && elab_pick(e, profile, "profile", elab_profiles) < 0)
        return ELAB_FAILED;
    if (elab_get(e, args[1])->binders)
        return ELAB_FAIL(e, "domain", "a canvas is a whole picture, so it cannot read a loop's variable");

    const char *name = is_canvas ? args[0].string : e->place.owner;
    VEC_EACH (other, e->program.surfaces)
        if (!strcmp(other->name, name) &&
            e->surface_modules.items[other - e->program.surfaces.items] == e->place.module)
            return ELAB_FAIL(e, "duplicate", "an output or canvas named \"%s\" is already declared on line %u", name,
                             source_locate(e->ws, other->span).line);
    ir_size size = {(uint32_t)sides[0], (uint32_t)sides[1], (uint32_t)sides[2]};
    link_surface made = {name, is_canvas, args[1].ref, size, rate, profile, .span = e->place.site};
    made.budget = is_canvas ? 0 : elab_constant(e, args[5]);
    uint32_t index = elab_add_surface(e, made);
    return is_canvas ? args[0] : (elab_value){.kind = ELAB_OUTPUT, .index = index};
}

// Two files may mean different canvases by one name, so each has its own entry. The very string that core.canvasOf
// gave means that entry in any file.
static uint32_t canvas_number(elab *e, const char *name) {
    const uint32_t count = e->program.canvas_names.count;
    uint32_t index = count;
    elab_spend(e, count / 16.0);
    for (uint32_t i = 0; i < count; i++) {
        const char *entry = e->program.canvas_names.items[i];
        if (entry == name)
            return i;
        if (e->reader_modules.items[i] == e->place.module && !strcmp(entry, name))
            index = i;
    }
    if (index == count) {
        VEC_PUSH(e->memory, e->program.canvas_names, text_format(e->memory, "%s", name));
        VEC_PUSH(e->memory, e->reader_modules, e->place.module);
    }
    return index;
}

elab_value elab_canvas_plane(elab *e, const char *name) {
    return elab_plane(elab_node(e, (ir_node){.op = IR_CANVAS, .type = IR_COLOR, .index = canvas_number(e, name)}));
}

static elab_value mark_canvas_image(elab *e, const elab_value *args) {
    const uint32_t index = canvas_number(e, args[0].string);
    *map_slot(e->memory, &e->canvas_images, &args[1].ref, sizeof args[1].ref) = index + 1;
    return args[1];
}

static elab_value canvas_of_image(elab *e, const elab_value *args) {
    const uint32_t found = map_get(&e->canvas_images, &args[0].ref, sizeof args[0].ref);
    return elab_string(found ? e->program.canvas_names.items[found - 1] : "");
}

static elab_value canvas_part(elab *e, const elab_primitive *self, const elab_value *args) {
    static const ir_type types[] = {IR_COLOR, IR_VEC2, IR_VEC2, IR_FLOAT, IR_FLOAT, IR_VEC2};
    const uint32_t part = self->variant, index = part < LINK_CANVAS_RATE ? canvas_number(e, args[0].string) : 0;
    ir_ref ref = elab_node(e, (ir_node){.op = IR_CANVAS, .type = types[part], .index = index, .part = part});
    return part == LINK_CANVAS_PLANE ? elab_plane(ref) : elab_field(ref);
}

static elab_value unless_mapped(elab *e, const elab_primitive *self, const elab_value *args) {
    return elab_new_field(e,
                          (ir_node){.op = IR_CANVAS, .type = IR_FLOAT, .part = self->variant, .args = {args[0].ref}});
}

static elab_value along_wire(elab *e, const elab_value *args) {
    return elab_new_field(
        e, (ir_node){.op = IR_CANVAS, .type = IR_FLOAT, .part = LINK_ALONG_WIRE, .args = {args[0].ref, args[1].ref}});
}

const elab_primitive elab_core_host[] = {
    {"output", "Str, Image, Const Vec3, Const Float, Str, Const Float", .shared = surface, false},
    {"canvas", "Str, Image, Const Vec3, Const Float, Str", .shared = surface, true},
    {"canvasPlane", "Str", .shared = canvas_part, LINK_CANVAS_PLANE},
    {"canvasSize", "Str", .shared = canvas_part, LINK_CANVAS_SIZE},
    {"canvasPitch", "Str", .shared = canvas_part, LINK_CANVAS_PITCH},
    {"canvasLights", "Str", .shared = canvas_part, LINK_CANVAS_LIGHTS},
    {"ofCanvas", "Str, Field", .run = mark_canvas_image},
    {"canvasOf", "Field", .run = canvas_of_image},
    {"simRate", "", .shared = canvas_part, LINK_CANVAS_RATE},
    {"compiledSize", "", .shared = canvas_part, LINK_COMPILED_SIZE},
    {"lightIndex", "Float", .shared = unless_mapped, LINK_LIGHT_INDEX},
    {"lightCount", "Float", .shared = unless_mapped, LINK_LIGHT_COUNT},
    {"alongWire", "Float, Float", .run = along_wire},
    {0},
};
