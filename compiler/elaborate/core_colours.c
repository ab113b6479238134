// The library's view of the palettes and grades that the host reads from files.
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

#include <string.h>

static elab_value new_record(elab *e, const char **names, const elab_value *items, uint32_t count) {
    elab_value record = elab_new_list(e, ELAB_RECORD, count);
    record.list.names = names;
    memcpy(record.list.items, items, count * sizeof *items);
    return record;
}

static elab_value new_constant(elab *e, ir_type type, const double *parts) {
    ir_node node = {.op = IR_CONST, .type = type};
    memcpy(node.value, parts, ir_type_width(type) * sizeof *parts);
    return elab_new_field(e, node);
}

static const ir_asset *open_colours(elab *e, elab_value path, compile_content content, const char *stand_in) {
    const compile_asset wanted = {.kind = IR_MEDIA_STILL, .content = content, .path = path.string};
    return elab_open_asset(e, wanted, text_format(e->memory, "'%s'", wanted.path), stand_in);
}

// What a file that could not be opened gives.
static elab_value not_found(elab *e) {
    static const char *names[] = {"found"};
    return e->options->placeholders ? new_record(e, names, (elab_value[]){elab_bool(e, false)}, 1) : ELAB_FAILED;
}

static elab_value open_palette(elab *e, const elab_value *args) {
    static const char *names[] = {"found", "swatches", "colours"};
    const ir_asset *asset = open_colours(e, args[0], COMPILE_PALETTE, "a magenta palette");
    if (!asset)
        return not_found(e);
    elab_spend(e, asset->palette->count);
    elab_value colours = elab_new_list(e, ELAB_LIST, asset->palette->count);
    for (uint32_t i = 0; i < colours.list.count; i++) {
        const double *c = asset->palette->colours[i];
        colours.list.items[i] = new_constant(e, IR_COLOR, (double[]){c[0] * c[3], c[1] * c[3], c[2] * c[3], c[3]});
    }
    const elab_value items[] = {elab_bool(e, true), elab_bool(e, asset->palette->swatches), colours};
    return new_record(e, names, items, COUNT_OF(names));
}

static elab_value describe_table(elab *e, const ir_grade_table *table) {
    static const char *names[] = {"size", "first", "last", "low", "high"};
    const elab_value items[] = {elab_number(e, table->size), new_constant(e, IR_VEC3, table->domain[0]),
                                new_constant(e, IR_VEC3, table->domain[1]), elab_number(e, table->range[0]),
                                elab_number(e, table->range[1])};
    return new_record(e, names, items, COUNT_OF(names));
}

static elab_value open_grade(elab *e, const elab_value *args) {
    static const char *names[] = {"found", "index", "curves", "cube"};
    const ir_asset *asset = open_colours(e, args[0], COMPILE_GRADE, "a grade that changes nothing");
    if (!asset)
        return not_found(e);
    const elab_value items[] = {elab_bool(e, true), elab_number(e, VEC_PUSH(e->memory, e->assets, asset)),
                                describe_table(e, &asset->grade->curves), describe_table(e, &asset->grade->cube)};
    return new_record(e, names, items, COUNT_OF(names));
}

static elab_value is_file_name(elab *e, const elab_value *args) {
    return elab_bool(e, strpbrk(args[0].string, "./") != NULL);
}

const elab_primitive elab_core_colours[] = {
    {"openPalette", "Str", .run = open_palette},
    {"openGrade", "Str", .run = open_grade},
    {"isFileName", "Str", .run = is_file_name},
    {0},
};
