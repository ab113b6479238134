#include "tools/voltac/firmware.h"

#include "runtime/draw/vm.h"

#include <ctype.h>
#include <math.h>

static const char *effect_name(cli_job *job) {
    const char *path = job->request->typed[FLAG_OUT];
    const char *stem = files_stem(job->memory, files_is_stream(path) ? job->program.name : path);
    text name = {.memory = job->memory};
    text_put(&name, isalpha((unsigned char)*stem) ? "" : "volta_");
    for (; *stem; stem++)
        text_printf(&name, "%c", isalnum((unsigned char)*stem) ? *stem : '_');
    return name.bytes;
}

// Words keep the array aligned in C and C++ alike.
text firmware_array(cli_job *job, bytecode_image image) {
    const char *name = text_format(job->memory, "%s_image", effect_name(job));
    text out = {.memory = job->memory};
    text_printf(&out,
                "// A Volta image, written by voltac: vvm_prepare(%s, sizeof %s, ...)\n"
                "#pragma once\n\n#include <stdint.h>\n\nstatic const uint32_t %s[] = ",
                name, name, name);
    bytecode_put_words(image, &out);
    text_put(&out, ";\n");
    return out;
}

text firmware_native(cli_job *job, bytecode_image image) {
    const cli_request *request = job->request;
    vvm_layer usual = {.bytes = request->bits == 8 ? 1 : 2, .srgb = request->bits == 8};
    exec_vm_order(&usual, request->channels, job->program.graph->output.alpha);
    text out = {.memory = job->memory};
    bytecode_to_c(image, effect_name(job), &usual, &out);
    return out;
}

void firmware_report(cli_job *job, bytecode_image image, text *out) {
    exec_options options = job_options(job);
    options.image = image.bytes;
    options.image_bytes = image.size;
    exec_footprint cost;
    exec_error error = {0};
    if (!exec_vm_footprint(&options, &cost, &error)) {
        text_printf(out, "\nimage: %zu bytes; %s\n", image.size, error.message);
        return;
    }
    text_printf(out,
                "\non a microcontroller at %s:\n"
                "  image         %zu bytes\n"
                "  RAM           %zu bytes, of which %zu are the %u-bit layer; %zu at least, %zu with every cache\n"
                "  instructions  about %.0f a pixel on a Cortex-M4\n",
                job_size_text(job), image.size, cost.used, cost.layer, cost.bits, cost.least, cost.most,
                cost.instructions);
    session_set(job->session, "device",
                json_pack("{sI sI sI si sI sI sf}", "imageBytes", (json_int_t)image.size, "ramBytes",
                          (json_int_t)cost.used, "layerBytes", (json_int_t)cost.layer, "width", (int)cost.bits,
                          "leastRamBytes", (json_int_t)cost.least, "mostRamBytes", (json_int_t)cost.most,
                          "instructionsPerPixel", round(cost.instructions)));
}

void firmware_explain_floats(cli_job *job, bytecode_image image, text *out) {
    json_t *lines = json_array();
    text_put(out, image.floats.count
                      ? "\nlines that need floats, which are slow on a chip with no floating-point unit:\n"
                      : "");
    VEC_EACH (reason, image.floats) {
        const source_place place = source_locate(job->ws, reason->span);
        const char *file = place.line ? place.file : job->program.name;
        text_printf(out, "  %s:%u: %s\n", file, place.line, reason->why);
        json_array_append_new(lines, json_pack("{ss si ss}", "file", session_utf8(job->memory, file), "line",
                                               (int)place.line, "why", session_utf8(job->memory, reason->why)));
    }
    session_set(job->session, "floats", lines);
}
