#include "api/volta.h"

#include "backends/shader/shader.h"
#include "ir/base/limits.h"
#include "runtime/engine/externs.h"
#include "runtime/engine/transport.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TARGETS = VOLTA_BYTECODE + 1, MOST_THREADS = 256 };
#define LAST_TICK (1ULL << 52)

struct volta_program {
    play_program loaded;
    volta_options options;
    volta_info info;
    VEC(volta_diagnostic) diagnostics;
    VEC(volta_control) controls;
    VEC(volta_file) emitted[TARGETS];
    play_host host;
    play_transport transport;
    executor *drawer;
};

// One call's work, which runs inside a guard.
typedef struct request {
    volta_program *program;
    bool (*work)(struct request *);
    const char *source;
    size_t length;
    volta_target target;
    int64_t tick;
    uint8_t *rgba;
    bool done;
} request;

static void work_guarded(void *argument) {
    request *job = argument;
    job->done = job->work(job);
}

static void describe_diagnostics(void *argument) {
    volta_program *program = argument;
    workspace *ws = &program->loaded.ws;
    while (program->diagnostics.count < ws->diagnostics.count) {
        const diagnostic *entry = &ws->diagnostics.items[program->diagnostics.count];
        const source_place place = source_locate(ws, entry->span);
        VEC_PUSH(&ws->memory, program->diagnostics,
                 (volta_diagnostic){entry->code, entry->message, entry->hint, place.line ? place.file : NULL,
                                    place.line, place.column, entry->severity == DIAG_ERROR});
    }
}

// What one target refuses does not stop another.
static volta_status serve(request job) {
    workspace *ws = &job.program->loaded.ws;
    ws->error_count = 0;
    if (!ws->memory.exhausted) {
        arena_guard(&ws->memory, work_guarded, &job);
        arena_guard(&ws->memory, describe_diagnostics, job.program);
    }
    return ws->memory.exhausted ? VOLTA_OUT_OF_MEMORY : job.done ? VOLTA_OK : VOLTA_BAD_PROGRAM;
}

static bool compile(request *job) {
    volta_program *program = job->program;
    play_program *loaded = &program->loaded;
    const volta_options *options = &program->options;
    if (job->length > LIMIT_SOURCE_BYTES)
        diag_limit(&loaded->ws, (volta_span){0}, "a source may have %d bytes", LIMIT_SOURCE_BYTES);
    text source = {.memory = &loaded->ws.memory};
    text_append(&source, job->source, job->length);
    loaded->sealed = !options->reads_files;
    const compile_options asked = {.output = options->output ? text_format(source.memory, "%s", options->output) : NULL,
                                   .profile =
                                       options->profile ? text_format(source.memory, "%s", options->profile) : NULL,
                                   .size = {options->width, options->height, options->depth},
                                   .alpha = options->alpha};
    if (!program_load_text(loaded, text_format(source.memory, "%s", options->name ? options->name : "<memory>"),
                           &source, asked))
        return false;
    program->info = (volta_info){loaded->size.width, loaded->size.height, loaded->size.depth, loaded->sim_rate};
    VEC_EACH (input, loaded->inputs) {
        volta_control control = {input->name,
                                 input->type == IR_COLOR  ? VOLTA_COLOUR
                                 : input->type == IR_BOOL ? VOLTA_BOOL
                                                          : VOLTA_FLOAT,
                                 .min = input->min, .max = input->max, .cc = input->cc};
        memcpy(control.initial, input->initial, ir_type_width(input->type) * sizeof(double));
        if (input->kind == IR_INPUT_CONTROL)
            VEC_PUSH(source.memory, program->controls, control);
    }
    return true;
}

volta_status volta_compile(const char *source, size_t length, const volta_options *options, volta_program **program) {
    volta_options own = {0};
    if (options)
        memcpy(&own, options, options->size < sizeof own ? options->size : sizeof own);
    if (program)
        *program = NULL;
    if (!program || !source || (options && !options->size) || !own.width != !own.height || own.threads > MOST_THREADS)
        return VOLTA_BAD_ARGUMENT;
    *program = calloc(1, sizeof **program);
    if (!*program)
        return VOLTA_OUT_OF_MEMORY;
    (*program)->options = own;
    return serve((request){*program, compile, .source = source, .length = length});
}

void volta_free(volta_program *program) {
    if (!program)
        return;
    if (program->drawer)
        exec_cpu.close(program->drawer);
    transport_close(&program->transport);
    arena_release(&program->loaded.ws.memory);
    free(program);
}

const volta_diagnostic *volta_get_diagnostic(const volta_program *program, size_t index) {
    return program && index < program->diagnostics.count ? &program->diagnostics.items[index] : NULL;
}

const volta_info *volta_get_info(const volta_program *program) {
    return program && program->info.width ? &program->info : NULL;
}

const volta_control *volta_get_control(const volta_program *program, size_t index) {
    return program && index < program->controls.count ? &program->controls.items[index] : NULL;
}

volta_status volta_set_control(volta_program *program, const char *name, const double *numbers, size_t count) {
    if (!volta_get_info(program) || !name || !numbers)
        return VOLTA_BAD_ARGUMENT;
    VEC_EACH (input, program->loaded.inputs) {
        if (input->kind != IR_INPUT_CONTROL || strcmp(input->name, name) != 0 || count != ir_type_width(input->type))
            continue;
        for (size_t i = 0; i < count; i++)
            program->loaded.values[input->slot + i] = fmin(fmax(numbers[i], input->min), input->max);
        if (program->transport.inputs)
            memcpy(program->transport.inputs + input->slot, program->loaded.values + input->slot,
                   count * sizeof *numbers);
        return VOLTA_OK;
    }
    return VOLTA_BAD_ARGUMENT;
}

static bool emit(request *job) {
    play_program *loaded = &job->program->loaded;
    const bool for_vm = job->target == VOLTA_BYTECODE;
    const ir_plan *plan = for_vm && !program_suits_devices(loaded)
                              ? NULL
                              : compile_plan(loaded->graph, for_vm ? COMPILE_FOR_VM : COMPILE_FOR_GPU);
    if (!plan)
        return false;
    if (for_vm) {
        const bytecode_image image = bytecode_compile(plan);
        if (image.bytes)
            VEC_PUSH(&loaded->ws.memory, job->program->emitted[job->target],
                     (volta_file){"program.vbc", image.bytes, image.size});
        return image.bytes;
    }
    const shader_files files = shader_emit(plan, job->target == VOLTA_WGSL ? SHADER_WGSL : SHADER_GLSL);
    VEC_EACH (file, files)
        VEC_PUSH(&loaded->ws.memory, job->program->emitted[job->target],
                 (volta_file){file->name, file->text, file->length});
    return true;
}

volta_status volta_emit(volta_program *program, volta_target target, const volta_file **files, size_t *count) {
    if (!volta_get_info(program) || (unsigned)target >= TARGETS || !files || !count)
        return VOLTA_BAD_ARGUMENT;
    const bool is_new = !program->emitted[target].count || program->loaded.ws.memory.exhausted;
    const volta_status status = is_new ? serve((request){program, emit, .target = target}) : VOLTA_OK;
    *files = program->emitted[target].items;
    *count = status == VOLTA_OK ? program->emitted[target].count : 0;
    return status;
}

static bool open_drawer(volta_program *program) {
    play_program *loaded = &program->loaded;
    host_open(&program->host, loaded, NULL);
    if (loaded->ws.error_count)
        return false;
    const exec_options options = {.graph = loaded->graph,
                                  .size = loaded->size,
                                  .most_plane_bytes = LIMIT_PLANE_BYTES,
                                  .threads = program->options.threads ? program->options.threads : 1};
    exec_error error = {0};
    transport_close(&program->transport);
    transport_open(&program->transport, loaded, 0);
    program->drawer = exec_cpu.open(&options, &error);
    loaded->ws.memory.exhausted |= error.status == EXEC_UNAVAILABLE;
    if (!program->drawer)
        program_report_failure(loaded, &exec_cpu, &error);
    return program->drawer;
}

static bool render(request *job) {
    volta_program *program = job->program;
    play_transport *transport = &program->transport;
    if (!program->drawer && !open_drawer(program))
        return false;
    if (job->tick < transport->tick || (job->tick == transport->tick && !program->loaded.remembers)) {
        const bool goes_back = job->tick < transport->tick;
        transport->tick = goes_back ? -1 : job->tick - 1;
        program->loaded.ws.memory.exhausted |= goes_back && !transport_restart(transport, 0, -1, NULL);
        exec_cpu.forget(program->drawer);
    }
    exec_error error = {0};
    while (transport->tick < job->tick)
        if (transport_advance(transport, job->tick))
            exec_cpu.step(program->drawer, &transport->given, &error);
    program->loaded.ws.memory.exhausted |= !exec_cpu.read(program->drawer, job->rgba, &error);
    return transport_check_films(transport);
}

volta_status volta_render(volta_program *program, uint64_t tick, uint8_t *rgba, size_t bytes) {
    const volta_info *info = volta_get_info(program);
    if (!info || !rgba || bytes < (size_t)4 * info->width * info->height * info->depth || tick > LAST_TICK)
        return VOLTA_BAD_ARGUMENT;
    return serve((request){program, render, .tick = (int64_t)tick, .rgba = rgba});
}
