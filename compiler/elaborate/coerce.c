// Annotations such as `Tick Float` or `Const Seconds`: a type, a unit and a domain that a value must have.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/eval.h"
#include "compiler/elaborate/modules.h"

#include "lang/lexer.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { ANY_DOMAIN, CONST, TICK, AUDIO };

#define TYPE_BIT(type) (1U << IR_##type)
#define KIND_BIT(kind) (1U << ELAB_##kind)

// A word of an annotation. It names a type, a unit or a domain.
typedef struct elab_word {
    const char *text;
    const char *described; // How a message describes the type. NULL if the word names no type.
    unsigned fields;       // For a type of field, a bit for each ir_type that it accepts.
    unsigned kinds;        // For any other type, a bit for each elab_kind that it accepts.
    ir_type spreads_to;    // What a Float is converted to.
    bool whole;            // The number must be a whole number.
    uint8_t scope;         // See elab_find_scope_option.
    bool is_tag;           // The record must have the word as its tag.
    uint8_t unit, domain;
} elab_word;

// A later word overrides an earlier one, as in `Color OKLab`. A unit alone implies Float, and a domain alone Field.
enum { FLOAT_WORD, FIELD_WORD, RECORD_WORD };
static const elab_word words_known[] = {
    [FLOAT_WORD] = {"Float", "a Float", .fields = TYPE_BIT(FLOAT)},
    [FIELD_WORD] = {"Field", "a number, a vector or an image", .fields = ~0U},
    [RECORD_WORD] = {"Record", "a record", .kinds = KIND_BIT(RECORD)},
    {"Number", "a Float or a vector", .fields = TYPE_BIT(FLOAT) | TYPE_BIT(VEC2) | TYPE_BIT(VEC3) | TYPE_BIT(VEC4)},
    {"Image", "an image", .fields = TYPE_BIT(COLOR), .spreads_to = IR_COLOR},
    {"Vec2", "a Vec2", .fields = TYPE_BIT(VEC2), .spreads_to = IR_VEC2},
    {"Const", .domain = CONST},
    {"Tick", .domain = TICK},
    {.text = "Any"},
    {"Str", "a string", .kinds = KIND_BIT(STRING)},
    {"Bool", "a Bool", .fields = TYPE_BIT(BOOL)},
    {"Int", "a whole number", .fields = TYPE_BIT(FLOAT), .whole = true},
    {"List", "a list", .kinds = KIND_BIT(LIST)},
    {"Sequence", "a list or a string", .kinds = KIND_BIT(LIST) | KIND_BIT(STRING)},
    {"Vec3", "a Vec3", .fields = TYPE_BIT(VEC3), .spreads_to = IR_VEC3},
    {"Vec4", "a Vec4", .fields = TYPE_BIT(VEC4), .spreads_to = IR_VEC4},
    {"Mat2", "a Mat2", .kinds = KIND_BIT(RECORD), .is_tag = true},
    {"Mat3", "a Mat3", .kinds = KIND_BIT(RECORD), .is_tag = true},
    {"Color", "a colour", .fields = TYPE_BIT(COLOR)},
    {.text = "Linear"},
    {"OKLab", "an OKLab colour", .fields = TYPE_BIT(OKLAB)},
    {"YUV", "a YUV colour", .fields = TYPE_BIT(YUV)},
    {"VisualLayer", "a record", .kinds = KIND_BIT(RECORD)},
    {"Scope", "a record", .kinds = KIND_BIT(RECORD), .scope = ELAB_PLAIN_SCOPE},
    {"Scenes", "a record", .kinds = KIND_BIT(RECORD), .scope = ELAB_MUTUAL_SCOPE},
    {"Function", "a function", .kinds = KIND_BIT(FUNCTION) | KIND_BIT(PRIMITIVE)},
    {"Pattern", "a pattern, such as !\"c2 ~ e2\"", .kinds = KIND_BIT(NOTES)},
    {"Plane", "a plane", .kinds = KIND_BIT(PLANE)},
    {"Table", "a table", .kinds = KIND_BIT(TABLE)},
    {"Audio", .domain = AUDIO},
    {"Radians", .unit = ELAB_UNIT_RADIANS},
    {"Turns", .unit = ELAB_UNIT_TURNS},
    {"Seconds", .unit = ELAB_UNIT_SECONDS},
    {"Hertz", .unit = ELAB_UNIT_HERTZ},
    {"PerSecond", .unit = ELAB_UNIT_PER_SECOND},
    {"Ticks", .unit = ELAB_UNIT_TICKS},
    {"Gain", .unit = ELAB_UNIT_GAIN},
};

static bool annotate(elab_annotation *annotation, const char *word, size_t length) {
    for (const elab_word *known = words_known; known < words_known + COUNT_OF(words_known); known++) {
        if (*known->text != *word || strncmp(known->text, word, length) != 0 || known->text[length])
            continue;
        annotation->type = known->described ? known : annotation->type;
        annotation->unit = known->unit ? known->unit : annotation->unit;
        annotation->domain = known->domain ? known->domain : annotation->domain;
        return true;
    }
    return false;
}

bool elab_read_annotation(elab *e, const ast_annotation *written, elab_annotation *annotation) {
    VEC_EACH (field, written->fields) {
        if (!elab_read_annotation(e, &field->annotation, &(elab_annotation){0}))
            return false;
        *annotation = (elab_annotation){&words_known[RECORD_WORD], .fields = written->fields};
    }
    VEC_EACH (word, written->words) {
        if (annotate(annotation, word->text, strlen(word->text)))
            continue;
        const char *known[COUNT_OF(words_known)];
        for (size_t i = 0; i < COUNT_OF(known); i++)
            known[i] = words_known[i].text;
        diag_error(e->ws, word->span, "unknown-type", "unknown type '%s'", word->text);
        elab_hint_choices(e, word->text, known, COUNT_OF(known));
        return false;
    }
    return true;
}

const char *elab_annotation_word(uint32_t number) {
    return number < COUNT_OF(words_known) ? words_known[number].text : NULL;
}

const char *elab_explain_annotation_word(arena *memory, const char *word) {
    static const char *const domains[] = {
        [CONST] = "a constant", [TICK] = "a constant or a tick value", [AUDIO] = "an audio signal"};
    elab_annotation found = {0};
    annotate(&found, word, strlen(word));
    const char *accepted = found.type   ? found.type->described
                           : found.unit ? elab_describe_unit(found.unit)
                                        : domains[found.domain];
    return accepted ? text_format(memory, "`%s` accepts %s.", word, accepted) : "";
}

bool elab_is_annotated_as(const ast_pattern *parameter, const char *word) {
    return parameter->annotation.words.count && !strcmp(parameter->annotation.words.items[0].text, word);
}

elab_scope_kind elab_annotated_scope(const ast_annotation *written) {
    elab_annotation annotation = {0};
    VEC_EACH (word, written->words)
        annotate(&annotation, word->text, strlen(word->text));
    return annotation.type ? annotation.type->scope : ELAB_NO_SCOPE;
}

const char *elab_parse_annotation(const char *words, elab_annotation *annotation) {
    // The words are too short for strspn to pay, and this runs for each argument of each primitive.
    while (*words && *words != ',') {
        const char *start = words;
        while (*words > ',')
            words++;
        bool known = annotate(annotation, start, (size_t)(words - start));
        assert(known);
        words += *words == ' ';
    }
    while (*words == ',' || *words == ' ')
        words++;
    return words;
}

static const char *spell(elab *e, elab_subject what) {
    if (what.phrase)
        return what.phrase;
    const char *name = what.name ? text_format(e->memory, "'%s'", what.name) : "an argument";
    return what.owner ? text_format(e->memory, "%s of %s", name, what.owner) : name;
}

static elab_value tuple_to_vector(elab *e, elab_value tuple) {
    ir_ref parts[4];
    if (tuple.list.count > COUNT_OF(parts))
        return tuple;
    for (uint32_t i = 0; i < tuple.list.count; i++) {
        if (!elab_is(e, tuple.list.items[i], IR_FLOAT))
            return tuple;
        parts[i] = elab_plain(e, tuple.list.items[i]).ref;
    }
    return elab_field(elab_pack(e, ir_vector_type(tuple.list.count), parts));
}

// The conversions that need no asking: a pair to a Vec2, a record to its image, a Float to a vector or to coverage.
static elab_value promote(elab *e, elab_value value, ir_type spreads_to) {
    const elab_value *image = elab_record_get(value, "image");
    if (image)
        value =
            image->kind == ELAB_FUNCTION || image->kind == ELAB_PRIMITIVE ? elab_apply(e, *image, &value, 1) : *image;
    if (value.kind == ELAB_TUPLE)
        return tuple_to_vector(e, value);
    if (!elab_is(e, value, IR_FLOAT) || spreads_to == IR_FLOAT)
        return value;
    ir_ref x = elab_plain(e, value).ref;
    x = spreads_to == IR_COLOR ? elab_clamp(e, x, 0, 1) : x;
    return elab_field(elab_pack(e, spreads_to, (ir_ref[]){x, x, x, x}));
}

static bool is_remembered(const elab *e, const ir_node *field) {
    const ir_node *plane = ir_get(e->graph, field->args[0]);
    return field->op == IR_SAMPLE && (plane->op == IR_HISTORY || (plane->op == IR_STORE && plane->index));
}

static void hint_pattern_as_field(elab *e) {
    const char *callee = e->place.callee, *prefix = e->vis->prefix;
    const bool in_vis = callee && !strncmp(callee, prefix, strlen(prefix));
    const char *usage = in_vis && !e->ws->repeated ? elab_usage_on_patterns(e, callee + strlen(prefix)) : NULL;
    if (usage)
        diag_hint(e->ws, "for a pattern, Volta spells it `%s`", usage);
    else
        diag_hint(e->ws, "`signal` turns a pattern of numbers into a number, as in `signal !\"0 1\"`");
}

static void hint_string_as_pattern(elab *e, elab_value string) {
    diag_hint(e->ws, "a pattern has `!` before its quotes");
    if (string.is_literal && *span_bytes(e->ws, string.made_at) == '"')
        diag_replace(e->ws, (volta_span){string.made_at.file, string.made_at.start, string.made_at.start}, "!");
}

static elab_value refuse_type(elab *e, elab_value value, const elab_word *type, elab_subject what) {
    diag_error(e->ws, e->place.site, "type", "%s must be %s, found %s", spell(e, what), type->described,
               elab_describe(e, value));
    bool scalar = type->fields & TYPE_BIT(FLOAT) && !type->whole, colour = type->fields == TYPE_BIT(COLOR);
    if (scalar && elab_is(e, value, IR_COLOR) && is_remembered(e, elab_get(e, value)))
        diag_hint(e->ws, "a feedback, or a delay in a cycle, holds colours unless it is given `{ init = 0 }`; or take "
                         "`vis.luma` of it");
    else if (scalar && elab_is(e, value, IR_COLOR))
        diag_hint(e->ws, "a colour image cannot silently become a number; take `vis.luma` or `vis.alpha` of it");
    else if (elab_is(e, value, IR_OKLAB) || elab_is(e, value, IR_YUV))
        diag_hint(e->ws, "convert it back with `vis.from%s`", elab_type_name(e, value));
    else if (type->fields & (TYPE_BIT(OKLAB) | TYPE_BIT(YUV)) && elab_is(e, value, IR_COLOR))
        diag_hint(e->ws, "convert it with `vis.to%s`", type->text);
    else if ((scalar || colour) && elab_is(e, value, IR_BOOL))
        diag_hint(e->ws, "make it a number with `if ... then 1 else 0`");
    else if (colour && value.kind == ELAB_FIELD)
        diag_hint(e->ws, "make a colour with `vis.rgb r g b` or `vis.grey x`");
    else if (type->fields == TYPE_BIT(VEC2) && elab_is(e, value, IR_COLOR))
        diag_hint(e->ws, "`vis.rgFlow` reads an image's red and green as a Vec2");
    else if (type->fields && value.kind == ELAB_NOTES)
        hint_pattern_as_field(e);
    else if (type->kinds == KIND_BIT(NOTES) && value.kind == ELAB_STRING)
        hint_string_as_pattern(e, value);
    else if (value.kind == ELAB_FUNCTION)
        diag_hint(e->ws, "%s has not been given its arguments", value.function->name ? value.function->name : "it");
    return ELAB_FAILED;
}

static elab_value check_domain(elab *e, elab_value value, unsigned wanted, elab_subject what) {
    static const char *const found[] = {"is a constant", "changes from tick to tick", "differs from pixel to pixel"};
    ir_domain domain = ir_domain_of(elab_get(e, value));
    if (wanted == AUDIO && domain != IR_DOMAIN_AUDIO)
        return ELAB_FAIL(
            e, "no-common-domain",
            "no common domain: %s must be an audio signal, such as a `sine`, a `tap` or a `rasterX`, but this %s",
            spell(e, what), found[domain]);
    if (wanted != CONST && wanted != TICK)
        return value;
    if (domain == IR_DOMAIN_AUDIO) {
        diag_error(e->ws, e->place.site, "no-common-domain", "no common domain: %s cannot be an audio signal",
                   spell(e, what));
        diag_hint(e->ws, "turn the sound into a tick value with `follow`");
        return ELAB_FAILED;
    }
    if (domain == IR_DOMAIN_CONST || (wanted == TICK && domain == IR_DOMAIN_TICK))
        return value;
    return ELAB_FAIL(e, "domain", "%s must be a constant%s, but this %s", spell(e, what),
                     wanted == TICK ? " or a tick value" : "", found[domain]);
}

static elab_value coerce_fields(elab *e, elab_value record, ast_fields fields, elab_subject what) {
    const elab_value copy = elab_copy_list(e, record);
    VEC_EACH (field, fields) {
        const elab_value *given = elab_record_get(record, field->name.text);
        if (!given)
            return ELAB_FAIL(e, "unknown-field", "%s must have the field '%s'", spell(e, what), field->name.text);
        elab_value *held = &copy.list.items[given - record.list.items];
        *held = elab_as_written(e, *given, &field->annotation,
                                (elab_subject){.name = field->name.text, .owner = spell(e, what)});
        if (held->kind == ELAB_ERROR)
            return ELAB_FAILED;
    }
    return copy;
}

elab_value elab_coerce(elab *e, elab_value value, elab_annotation annotation, elab_subject what) {
    const elab_word *type = annotation.type;
    if (!type && (annotation.unit || annotation.domain))
        type = &words_known[annotation.unit ? FLOAT_WORD : FIELD_WORD];
    if (type && type->fields)
        value = promote(e, value, type->spreads_to);
    if (!type || value.kind == ELAB_ERROR)
        return value;
    if (type->kinds >> value.kind & 1 && (!type->is_tag || elab_has_tag(value, type->text)))
        return annotation.fields.count ? coerce_fields(e, value, annotation.fields, what) : value;
    if (value.kind != ELAB_FIELD || !(type->fields >> elab_get(e, value)->type & 1))
        return refuse_type(e, value, type, what);

    value = check_domain(e, value, annotation.domain, what);
    if (value.kind != ELAB_ERROR && value.unit)
        value = elab_convert(e, value, annotation.unit, spell(e, what));
    else if (elab_quantity_matters(value, annotation.unit))
        value = elab_convert_quantity(e, value, annotation.unit, spell(e, what));
    if (!type->whole || value.kind == ELAB_ERROR)
        return value;
    if (!elab_is_const(e, value))
        return elab_field(elab_op1(e, IR_FLOOR, value.ref));
    double number = elab_constant(e, value);
    if (number != floor(number))
        return ELAB_FAIL(e, "type", "%s must be a whole number, found %g", spell(e, what), number);
    return value;
}

elab_value elab_as_written(elab *e, elab_value value, const ast_annotation *written, elab_subject what) {
    elab_annotation annotation = {0};
    return ast_is_annotated(written) && elab_read_annotation(e, written, &annotation)
               ? elab_coerce(e, value, annotation, what)
               : value;
}

elab_value elab_as(elab *e, elab_value value, const char *words, const char *what) {
    elab_annotation annotation = {0};
    elab_parse_annotation(words, &annotation);
    return elab_coerce(e, value, annotation, (elab_subject){.phrase = what});
}

elab_value elab_as_type(elab *e, elab_value value, ir_type type, const char *what) {
    return elab_as(e, value, type == IR_COLOR ? "Image" : ir_type_name(type), what);
}

elab_value elab_as_tuple(elab *e, elab_value value) {
    if (value.kind != ELAB_FIELD || !ir_type_is_vector(elab_get(e, value)->type))
        return value;
    elab_value parts = elab_new_list(e, ELAB_TUPLE, ir_type_width(elab_get(e, value)->type));
    for (uint32_t i = 0; i < parts.list.count; i++)
        parts.list.items[i] = elab_field(elab_part(e, value.ref, i));
    return parts;
}
