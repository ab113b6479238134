// Prints the JSON that tells an ISF host an effect's inputs and passes.
#include "backends/shader/frame.h"
#include "backends/shader/isf/effect.h"
#include "ir/controls.h"
#include "ir/dump_common.h"

// With its stars escaped, no string can end the comment.
static void put_string(text *out, const char *string) {
    text quoted = {.memory = out->memory};
    text_quoted(&quoted, string);
    for (const char *at = quoted.bytes; *at; at++)
        text_printf(out, *at == '*' ? "\\u002a" : "%c", *at);
}

static void start_input(text *out, const char *name, const char *label, const char *type) {
    text_printf(out, "%s\n    {\"NAME\": \"%s\", \"LABEL\": ", out->bytes[out->length - 1] == '[' ? "" : ",", name);
    put_string(out, label);
    text_printf(out, ", \"TYPE\": \"%s\"", type);
}

static void put_colour(text *out, const char *name, const ir_input *input) {
    const double alpha = input->initial[3];
    start_input(out, name, ir_input_label(input), "color");
    dump_json_open(out, "DEFAULT", "[");
    for (int i = 0; i < 3; i++)
        dump_json_number(out, NULL, alpha > 0 ? ir_srgb_encode(input->initial[i] / alpha) : 0);
    dump_json_number(out, NULL, alpha);
    text_put(out, "]}");
}

// The pointer crosses the picture from 0 to 1, since the canvas's shape is not known here.
static void put_point(text *out, const char *name, const ir_input *input) {
    const bool is_pointer = input->control.role == IR_CONTROL_POINTER;
    start_input(out, name, ir_input_label(input), "point2D");
    dump_json_pair(out, "DEFAULT", is_pointer ? (const double[]){0.5, 0.5} : input->initial);
    dump_json_pair(out, "MIN", is_pointer ? (const double[]){0, 0} : input->control.least);
    dump_json_pair(out, "MAX", is_pointer ? (const double[]){1, 1} : input->control.most);
    text_put(out, "}");
}

static void put_menu(text *out, const char *name, const ir_input *input) {
    start_input(out, name, ir_input_label(input), "long");
    text_printf(out, ", \"DEFAULT\": %d, \"VALUES\": [", (int)input->initial[0]);
    for (uint32_t i = 0; i < input->control.choice_count; i++)
        text_printf(out, "%s%u", i ? ", " : "", i);
    text_put(out, "], \"LABELS\": [");
    for (uint32_t i = 0; i < input->control.choice_count; i++) {
        text_put(out, i ? ", " : "");
        put_string(out, input->control.choices[i]);
    }
    text_put(out, "]}");
}

static void put_control(const isf_effect *effect, const ir_input *input, text *out) {
    const char *name = effect->slot_names[input->slot];
    if (input->type == IR_COLOR) {
        put_colour(out, name, input);
    } else if (input->type == IR_VEC2) {
        put_point(out, name, input);
    } else if (input->control.choice_count) {
        put_menu(out, name, input);
    } else if (input->type == IR_BOOL) {
        start_input(out, name, ir_input_label(input), "bool");
        text_printf(out, ", \"DEFAULT\": %s}", input->initial[0] != 0 ? "true" : "false");
    } else {
        start_input(out, name, ir_input_label(input), "float");
        dump_json_number(out, "DEFAULT", input->initial[0]);
        dump_json_number(out, "MIN", input->min);
        dump_json_number(out, "MAX", input->max);
        text_put(out, "}");
    }
}

static void put_stage(const isf_stage *stage, text *out) {
    text_printf(out, "    {\"TARGET\": \"%s\"%s", stage->buffer,
                isf_is_persistent(stage) ? ", \"PERSISTENT\": true" : "");
    if (stage->width)
        text_printf(out, ", \"WIDTH\": \"%s\"", stage->width);
    if (stage->height)
        text_printf(out, ", \"HEIGHT\": \"%s\"", stage->height);
    text_put(out, "},\n");
}

void isf_print_header(const isf_effect *effect, const char *title, const char *atlas_path, text *out) {
    const ir_graph *graph = effect->plan->graph;
    text_put(out, "/*{\n  \"ISFVSN\": \"2\",\n  \"DESCRIPTION\": ");
    put_string(out, title);
    text_put(out, ",\n  \"CATEGORIES\": [\"Volta\"],\n  \"INPUTS\": [");
    VEC_EACH (image, effect->images) {
        start_input(out, image->name, image->label, "image");
        text_put(out, "}");
    }
    if (effect->sound.name) { // With a MAX, a host may average the samples.
        start_input(out, effect->sound.name, "sound", "audio");
        text_put(out, "}");
    }
    VEC_EACH (input, graph->inputs)
        if (input->kind == IR_INPUT_CONTROL && input->control.role != IR_CONTROL_TIME_OF_DAY)
            put_control(effect, input, out);
    text_put(out, "\n  ],\n");
    if (effect->atlas.name) {
        text_printf(out, "  \"IMPORTED\": {\"%s\": {\"PATH\": ", effect->atlas.name);
        put_string(out, atlas_path);
        text_put(out, "}},\n");
    }
    text_put(out, "  \"PASSES\": [\n");
    VEC_EACH (stage, effect->stages)
        if (stage->buffer)
            put_stage(stage, out);
    text_put(out, "    {}\n  ]\n}*/\n" FRAME_PRAGMA);
}
