#define _XOPEN_SOURCE 700 // For realpath.
#include "runtime/engine/program.h"

#include "ir/base/limits.h"
#include "runtime/engine/image.h"
#include "runtime/media/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IMAGE_BYTES = 1 << 30 }; // Its stills are planes, and have their limit.

static const char *name_of(const char *path) { return files_is_stream(path) ? "<stdin>" : path; }

static size_t limit_for(const char *path) {
    return files_has_extension(path, ".vbc") ? MOST_IMAGE_BYTES : LIMIT_SOURCE_BYTES;
}

static uint32_t *file_number(play_program *program, const char *path) {
    char real[PATH_MAX];
    const char *key = !files_is_stream(path) && realpath(path, real) ? real : path;
    return map_slot(&program->ws.memory, &program->files, key, strlen(key));
}

static uint32_t add_source(play_program *program, const char *path, const text *bytes) {
    uint32_t file = source_add(&program->ws, name_of(path), text_string(bytes), (uint32_t)bytes->length, false);
    return *file_number(program, path) = file;
}

static const char *load_recording(void *user, const compile_recording *wanted, ir_recording *out) {
    return assets_record(&((play_program *)user)->assets, wanted, out);
}

static const char *open_asset(void *user, const compile_asset *wanted, ir_asset *out) {
    return assets_open(&((play_program *)user)->assets, wanted, out);
}

static uint32_t import_file(void *user, workspace *ws, uint32_t importer, const char *path, const char **reason) {
    play_program *program = user;
    const char *whole = assets_beside(ws, importer, path);
    uint32_t known = *file_number(program, whole);
    if (known)
        return known;
    assets_sight(&program->assets, whole);
    text bytes = {.memory = &ws->memory};
    int error = files_read(whole, LIMIT_SOURCE_BYTES, &bytes);
    if (!error)
        return add_source(program, whole, &bytes);
    *reason = files_explain(&ws->memory, error, LIMIT_SOURCE_BYTES);
    return 0;
}

static bool read_file(play_program *program, const char *path, text *bytes) {
    workspace *ws = program->assets.ws = &program->ws;
    assets_sight(&program->assets, path);
    *bytes = (text){.memory = &ws->memory};
    if (program->piped && files_is_stream(path)) {
        text_append(bytes, text_string(program->piped), program->piped->length);
        return true;
    }
    int error = files_read(path, limit_for(path), bytes);
    if (!error)
        return true;
    diag_error(ws, (volta_span){0}, error == EFBIG ? "limit" : "file", "cannot read '%s': %s", name_of(path),
               files_explain(&ws->memory, error, limit_for(path)));
    const char *longer = text_format(&ws->memory, "%s.volta", path);
    if (files_same(longer, longer))
        diag_hint(ws, "did you mean '%s'?", longer);
    return false;
}

static void describe_graph(play_program *program, const ir_graph *graph) {
    program->graph = graph;
    program->size = graph->output.size;
    program->sim_rate = graph->output.sim_rate;
    program->profile = graph->output.profile;
    program->alpha = graph->output.alpha;
    program->source_hash = source_hash(&program->ws);
    program->remembers = graph->states.count || graph->memories.count || graph->externs.count;
    program->has_planes = false;
    VEC_EACH (node, graph->nodes)
        program->has_planes |= node->op == IR_STORE && node != ir_get(graph, graph->output.store);

    program->externs.count = 0;
    VEC_EACH (function, graph->externs)
        VEC_PUSH(&program->ws.memory, program->externs, *function);
    program->slot_count = graph->input_slots;
    program->values = ARENA_NEW(&program->ws.memory, double, graph->input_slots);
    program->inputs.count = 0;
    VEC_EACH (input, graph->inputs) {
        VEC_PUSH(&program->ws.memory, program->inputs, *input);
        memcpy(program->values + input->slot, input->initial, ir_type_width(input->type) * sizeof(double));
    }
}

static bool compile_source(play_program *program, const char *path, const text *bytes, compile_options options) {
    options.import = program->sealed ? NULL : import_file;
    options.record = program->sealed ? NULL : load_recording;
    options.open = program->sealed ? NULL : open_asset;
    options.user = program;
    program->placeholders = options.placeholders;
    program->assets.ws = &program->ws;
    const ir_graph *graph = compile_graph(&program->ws, add_source(program, path, bytes), &options);
    if (graph)
        describe_graph(program, graph);
    return graph != NULL;
}

// The source is compiled as the image was, and then describes them both.
static bool add_image_source(play_program *program, const char *path, compile_options options) {
    const play_program image = *program;
    options.size = options.map.count ? options.size : image.size;
    options.profile = options.profile ? options.profile : image.profile;
    options.alpha |= image.alpha;
    text bytes;
    if (!read_file(program, path, &bytes) || !compile_source(program, path, &bytes, options))
        return false;
    if (program->slot_count != image.slot_count) {
        diag_error(&program->ws, (volta_span){0}, "other-source", "'%s' has %u inputs, but '%s' has %u", image.name,
                   image.slot_count, name_of(path), program->slot_count);
        return false;
    }
    if (program->source_hash != image.source_hash)
        diag_warning(&program->ws, (volta_span){0}, "other-source", "'%s' was not compiled from '%s' as it is now",
                     image.name, name_of(path));
    program->remembers |= image.remembers;
    return true;
}

bool program_load(play_program *program, const char *path, const char *source, compile_options options) {
    program->name = name_of(path);
    text bytes;
    if (!read_file(program, path, &bytes))
        return false;
    bytecode_image image = {.bytes = (const uint8_t *)text_string(&bytes), .size = bytes.length};
    if (!files_has_extension(path, ".vbc") && !image_has_magic(image))
        return compile_source(program, path, &bytes, options);
    if (!image_load(program, image))
        return false;
    if (options.size.width)
        program->size = options.size;
    return !source || add_image_source(program, source, options);
}

bool program_load_text(play_program *program, const char *name, const text *source, compile_options options) {
    program->name = name;
    return compile_source(program, name, source, options);
}

void program_need_source(play_program *program, const char *flag) {
    if (!program->graph)
        diag_error(&program->ws, (volta_span){0}, "usage", "--%s needs a source, and '%s' is compiled", flag,
                   program->name);
}

bool program_check_flags(play_program *program, const char *source, const compile_options *options) {
    if (options->output)
        program_need_source(program, "output");
    if (options->profile)
        program_need_source(program, "profile");
    if (options->alpha && !program->alpha)
        program_need_source(program, "alpha");
    if (source && !program->image.bytes)
        diag_error(&program->ws, (volta_span){0}, "usage", "--source goes with a .vbc, and '%s' is a source itself",
                   program->name);
    return !program->ws.error_count;
}

void program_report_failure(play_program *program, const exec_backend *backend, const exec_error *error) {
    if (error->message[0] && error->status == EXEC_REFUSED)
        diag_error(&program->ws, (volta_span){0}, "refused", "%s cannot draw '%s': %s", backend->name, program->name,
                   error->message);
    else if (error->message[0])
        diag_error(&program->ws, (volta_span){0}, "unavailable", "%s is unavailable: %s", backend->name,
                   error->message);
}

bool program_suits_devices(play_program *program) {
    bool suits = true;
    VEC_EACH (media, program->graph->media) {
        if (media->kind == IR_MEDIA_FILM || media->kind == IR_MEDIA_CAMERA) {
            diag_error(&program->ws, media->span, "not-on-device",
                       "%s needs a desktop, so it cannot go into a VM image", media->callee);
            suits = false;
            diag_hint(&program->ws, "firmware can supply frames of its own to a `vis.input`");
        }
    }
    return suits;
}
