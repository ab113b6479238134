// Makes values and the nodes behind them, and describes them for messages.
#include "compiler/elaborate/elaborate.h"

#include <string.h>

static bool mixes_domains(const ir_node *node) {
    return node->depends & IR_ON_AUDIO && (node->depends & (IR_ON_PIXEL | IR_ON_REDUCED) || node->binders);
}

// A stereo signal is always a pack of two signals, so the song engine has only Floats to work with.
static ir_ref each_channel(elab *e, ir_node node) {
    ir_ref channels[2];
    for (uint32_t side = 0; side < COUNT_OF(channels); side++) {
        ir_node one = node;
        one.type = IR_FLOAT;
        for (size_t i = 0; i < COUNT_OF(node.args); i++)
            if (node.args[i].index && ir_get(e->graph, node.args[i])->type == IR_VEC2)
                one.args[i] = elab_part(e, node.args[i], side);
        channels[side] = elab_node(e, one);
    }
    return elab_pack(e, IR_VEC2, channels);
}

static bool suits_sound(const ir_node *node) {
    return ir_op_is_maths(node->op) || node->op == IR_UNIT || node->op == IR_PART ||
           (node->op == IR_PACK && node->type == IR_VEC2);
}

ir_ref elab_node(elab *e, ir_node node) {
    node.span = e->place.site;
    bool audio = false, reported = false;
    for (size_t i = 0; i < COUNT_OF(node.args); i++) {
        audio |= (ir_get(e->graph, node.args[i])->depends & IR_ON_AUDIO) != 0;
        reported |= mixes_domains(ir_get(e->graph, node.args[i]));
    }
    if (audio && !reported && node.type == IR_VEC2 && ir_op_is_maths(node.op))
        return each_channel(e, node);
    ir_ref ref = ir_add(e->graph, node);
    if ((audio || node.op == IR_UNIT) && !reported && (mixes_domains(ir_get(e->graph, ref)) || !suits_sound(&node))) {
        diag_error(e->ws, node.span, "no-common-domain", "no common domain: an audio signal meets a picture's value");
        diag_hint(e->ws, "turn the sound into a tick value first, as in `tapLive \"kick\" |> follow`");
    }
    return ref;
}

ir_ref elab_op1(elab *e, ir_op op, ir_ref a) {
    return elab_node(e, (ir_node){.op = op, .type = ir_get(e->graph, a)->type, .args = {a}});
}

ir_ref elab_op2(elab *e, ir_op op, ir_ref a, ir_ref b) {
    ir_type type = ir_get(e->graph, ir_get(e->graph, a)->type == IR_FLOAT ? b : a)->type;
    return elab_node(e, (ir_node){.op = op, .type = type, .args = {a, b}});
}

ir_ref elab_part(elab *e, ir_ref vector, uint32_t part) {
    return elab_node(e, (ir_node){.op = IR_PART, .type = IR_FLOAT, .part = part, .args = {vector}});
}

ir_ref elab_pack(elab *e, ir_type type, const ir_ref *parts) {
    ir_node node = {.op = IR_PACK, .type = type};
    memcpy(node.args, parts, ir_type_width(type) * sizeof(ir_ref));
    return elab_node(e, node);
}

ir_ref elab_clamp(elab *e, ir_ref x, double low, double high) {
    ir_ref above = elab_op2(e, IR_MAX, x, ir_number(e->graph, low));
    return elab_op2(e, IR_MIN, above, ir_number(e->graph, high));
}

ir_ref elab_clock(elab *e, ir_clock clock) {
    return elab_node(e, (ir_node){.op = IR_CLOCK, .type = IR_FLOAT, .index = clock});
}

ir_ref elab_canvas_size(elab *e) {
    ir_ref sides[2] = {elab_clock(e, IR_CLOCK_WIDTH)};
    sides[1] = elab_clock(e, IR_CLOCK_HEIGHT);
    return elab_pack(e, IR_VEC2, sides);
}

elab_value elab_new_field(elab *e, ir_node node) { return elab_field(elab_node(e, node)); }

elab_value elab_number(elab *e, double number) { return elab_field(ir_number(e->graph, number)); }

elab_value elab_bool(elab *e, bool truth) {
    return elab_field(ir_add(e->graph, (ir_node){.op = IR_CONST, .type = IR_BOOL, .value = {truth}}));
}

elab_value elab_new_list(elab *e, elab_kind kind, uint32_t count) {
    elab_spend(e, count);
    elab_list list = {.items = ARENA_NEW(e->memory, elab_value, count), .count = count};
    if (kind == ELAB_RECORD)
        list.names = ARENA_NEW(e->memory, const char *, count);
    return (elab_value){.kind = kind, .list = list};
}

elab_value elab_copy_list(elab *e, elab_value original) {
    elab_value *items = elab_new_list(e, ELAB_LIST, original.list.count).list.items;
    for (uint32_t i = 0; i < original.list.count; i++)
        items[i] = original.list.items[i];
    original.list.items = items;
    return original;
}

bool elab_has_tag(elab_value value, const char *tag) {
    return value.kind == ELAB_RECORD && value.list.tag && !strcmp(value.list.tag, tag);
}

const elab_value *elab_record_get(elab_value record, const char *name) {
    for (uint32_t i = 0; record.kind == ELAB_RECORD && i < record.list.count; i++)
        if (!strcmp(record.list.names[i], name))
            return &record.list.items[i];
    return NULL;
}

bool elab_is(const elab *e, elab_value value, ir_type type) {
    return value.kind == ELAB_FIELD && elab_get(e, value)->type == type;
}

bool elab_is_const(const elab *e, elab_value value) {
    return value.kind == ELAB_FIELD && ir_domain_of(elab_get(e, value)) == IR_DOMAIN_CONST;
}

double elab_constant(const elab *e, elab_value value) { return elab_get(e, value)->value[0]; }

static const struct {
    const char *name, *described;
} kinds[] = {
    [ELAB_ERROR] = {"Error", "an error"},
    [ELAB_PLANE] = {"Plane", "a plane"},
    [ELAB_TABLE] = {"Table", "a table"},
    [ELAB_STRING] = {"Str", "a string"},
    [ELAB_NOTES] = {"Pattern", "a pattern"},
    [ELAB_LIST] = {"List", "a list"},
    [ELAB_TUPLE] = {"Tuple", "a tuple"},
    [ELAB_RECORD] = {"Record", "a record"},
    [ELAB_FUNCTION] = {"Function", "a function"},
    [ELAB_PRIMITIVE] = {"Function", "a function"},
    [ELAB_TRACK] = {"Track", "a track"},
    [ELAB_OUTPUT] = {"Output", "an output"},
    [ELAB_MODULE] = {"Library", "a whole library"},
};

const char *elab_type_name(const elab *e, elab_value value) {
    return value.kind == ELAB_FIELD ? ir_type_name(elab_get(e, value)->type) : kinds[value.kind].name;
}

const char *elab_describe(const elab *e, elab_value value) {
    static const char *const fields[] = {"a Float", "a Bool",   "a Vec2",          "a Vec3",
                                         "a Vec4",  "a colour", "an OKLab colour", "a YUV colour"};
    if (elab_has_tag(value, "Mat2") || elab_has_tag(value, "Mat3"))
        return text_format(e->memory, "a %s", value.list.tag);
    if (value.kind == ELAB_TUPLE)
        return text_format(e->memory, "a tuple of %u", value.list.count);
    return value.kind == ELAB_FIELD ? fields[elab_get(e, value)->type] : kinds[value.kind].described;
}
