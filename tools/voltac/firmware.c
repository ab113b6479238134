// What an image will cost on a microcontroller.
#include "tools/voltac/reports.h"

#include "runtime/draw/vm.h"

#include <math.h>

void firmware_report(cli_job *job, bytecode_image image, text *out) {
    exec_options options = job_options(job, &exec_vm).exec;
    options.graph = job->program.graph;
    options.size = job->program.size;
    options.externs = job->program.bindings.items;
    options.extern_count = job->program.externs.count;
    options.image = image.bytes;
    options.image_bytes = image.size;
    exec_footprint cost;
    failure error = {0};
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
