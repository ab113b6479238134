#include "tools/voltac/job.h"

#include "runtime/engine/controls.h"
#include "runtime/lights/map.h"
#include "tools/voltac/destinations.h"

#include <string.h>

typedef struct {
    cli_job job;
    void (*work)(cli_job *);
} assignment;

void job_check_source(cli_job *job, flag_id flag) {
    if (job->request->typed[flag])
        program_need_source(&job->program, cli_flags[flag].name);
}

static void load_and_work(void *argument) {
    assignment *task = argument;
    cli_job *job = &task->job;
    const cli_request *request = job->request;
    compile_options options = {.output = request->typed[FLAG_OUTPUT],
                               .profile = request->profile,
                               .size = request->size,
                               .editable = request->typed[FLAG_LIVE],
                               .alpha = request->typed[FLAG_ALPHA] != NULL};
    options.placeholders = request->command == COMMAND_RENDER || request->command == COMMAND_BENCH ||
                           (request->command == COMMAND_COMPILE && !request->emit);
    job->program.assets.folder = request->typed[FLAG_ASSETS];
    const char *map_name = request->typed[FLAG_MAP];
    if (map_name && !map_load(job->ws, map_name, request->up, &options.map))
        return;
    bool loaded = program_load(&job->program, job->path, request->typed[FLAG_SOURCE], options);
    if (map_name)
        assets_sight(&job->program.assets, map_name);
    destinations_spare(job->ws, &job->session->request, &job->program.assets);
    if (!loaded)
        return;
    job_check_source(job, FLAG_MAP);
    if (!program_check_flags(&job->program, request->typed[FLAG_SOURCE], &options))
        return;
    VEC_EACH (setting, request->settings) {
        const char *name, *value;
        values_assignment(job->memory, *setting, &name, &value);
        controls_set(&job->program, name, value);
    }
    if (request->command == COMMAND_COMPILE)
        host_stand_in(&job->host, &job->program);
    else
        host_open(&job->host, &job->program, request->typed[FLAG_HOST]);
    if (!job->ws->error_count)
        task->work(job);
}

void job_run(cli_session *session, const char *path, void (*work)(cli_job *), void *command) {
    assignment task = {{.session = session, .request = &session->request, .path = path, .command = command}, work};
    cli_job *job = &task.job;
    job->ws = &job->program.ws;
    job->memory = &job->ws->memory;
    session->first_error = NULL;
    session_guard(session, job->ws, path, load_and_work, &task);
    VEC_EACH (open, job->executors)
        (*open)->backend->close(*open);
    VEC_EACH (open, job->transports)
        transport_close(*open);
    host_close(&job->host);
    arena_release(&job->scratch);
    arena_release(job->memory);
}

void job_report(cli_job *job) { session_report(job->session, job->ws, job->program.name); }

bool job_fail(cli_job *job, const exec_backend *backend, const exec_error *error) {
    program_report_failure(&job->program, backend, error);
    return false;
}

exec_options job_options(const cli_job *job) {
    const cli_request *request = job->request;
    return (exec_options){.graph = job->program.graph,
                          .size = job->program.size,
                          .threads = request->threads,
                          .most_plane_bytes = request->plane_limit,
                          .externs = job->host.externs,
                          .extern_count = job->program.externs.count,
                          .live = request->typed[FLAG_LIVE],
                          .jit = request->jit,
                          .channels = request->channels,
                          .bits = request->bits,
                          .ram = request->ram};
}

static executor *try_open(cli_job *job, const entrant *like, bool time_passes, exec_error *error) {
    exec_options options = job_options(job);
    options.time_passes = time_passes;
    options.simd = like->simd && strcmp(like->simd, "best") != 0 ? like->simd : NULL;
    if (like->backend->runs_images) {
        options.image = job->program.image.bytes;
        options.image_bytes = job->program.image.size;
    }
    uint32_t place = VEC_PUSH(job->memory, job->executors, NULL); // First, so that nothing can lose the executor.
    job->executors.count = place;
    executor *opened = like->backend->exec->open(&options, error);
    if (opened)
        job->executors.items[job->executors.count++] = opened;
    return opened;
}

executor *job_open(cli_job *job, const entrant *like, bool time_passes) {
    exec_error error = {0};
    executor *opened = try_open(job, like, time_passes, &error);
    if (!opened)
        job_fail(job, like->backend->exec, &error);
    return opened;
}

// Returns false on an error; a back end that is `optional` may be missing.
static bool enter(cli_job *job, const backend_info *backend, bool optional, bool time_passes) {
    cli_session *session = job->session;
    const words *paths = &job->request->simd;
    const char *name = backend->exec->name;
    unsigned bit = 1U << (backend - play_backends);
    for (uint32_t i = 0; i < (backend->vectors ? paths->count : 1) && !(session->lacking & bit); i++) {
        entrant next = {.backend = backend, .simd = backend->vectors ? paths->items[i] : NULL, .label = name};
        if (next.simd && job->request->typed[FLAG_SIMD])
            next.label = text_format(job->memory, "%s %s", name, next.simd);
        exec_error error = {0};
        // Timing a shader's passes stalls the device between them, so that is left to a run of its own.
        next.executor = try_open(job, &next, time_passes && !backend->shader, &error);
        if (next.executor) {
            session->opened |= bit;
            VEC_PUSH(job->memory, job->entrants, next);
        } else if (optional && error.status == EXEC_UNAVAILABLE && error.message[0] && !(session->opened & bit)) {
            session->lacking |= bit;
            SESSION_WARNING(job->ws, "skipped", "%s is left out: %s", name, error.message);
        } else {
            return job_fail(job, backend->exec, &error);
        }
    }
    return true;
}

bool job_open_entrants(cli_job *job, bool every, bool time_passes) {
    bool is_image = job->program.image.bytes != NULL;
    VEC_EACH (name, job->request->backends) {
        const backend_info *backend = backends_find(*name);
        if (is_image && !backend->runs_images) {
            SESSION_ERROR(job->ws, "usage", "'%s' is a VM image, which %s cannot run", job->program.name, *name);
            return false;
        }
        if (!enter(job, backend, false, time_passes))
            return false;
    }
    const exec_backend *usual = is_image || request_means_vm(job->request) ? &exec_vm : &exec_cpu;
    for (const backend_info *backend = play_backends; backend->exec && !job->request->backends.count; backend++)
        if (backend->exec == usual || (every && backend != play_backends && !is_image))
            if (!enter(job, backend, backend->shader, time_passes))
                return false;
    return true;
}

bool job_draw(cli_job *job, play_transport *transport, int64_t tick) {
    enum { MOST_QUEUED = 8 }; // Ticks that a device may fall behind, so that its queue does not grow.
    while (transport->tick < tick && !job->session->stdout_failed) {
        if (!job->quiet)
            progress_show(&job->session->progress, job->program.name, "tick", transport->tick + 1,
                          ticks_last(&job->request->ticks));
        if (!transport_advance(transport, tick))
            continue;
        host_start_tick(&job->host);
        VEC_EACH (each, job->executors) {
            const exec_backend *backend = (*each)->backend;
            exec_error error = {0};
            if (!backend->step(*each, &transport->given, &error) ||
                (transport->tick % MOST_QUEUED == 0 && !backend->finish(*each, &error)))
                return job_fail(job, backend, &error);
        }
        if (!transport_check_films(transport))
            return false;
    }
    return transport->tick == tick;
}

bool job_read(cli_job *job, executor *source, picture *frame) {
    exec_error error = {0};
    const exec_backend *backend = source->backend;
    return (backend->finish(source, &error) && backend->read(source, frame->rgba, &error)) ||
           job_fail(job, backend, &error);
}

bool job_write_picture(cli_job *job, const char *path, const picture *frame) {
    text file;
    arena_release(&job->scratch);
    const char *reason = picture_to_png(&job->scratch, frame, &file);
    if (reason) {
        SESSION_ERROR(job->ws, "write", "cannot write '%s': %s", path, reason);
        return false;
    }
    return session_write(job->session, &(files_entry){path, file.bytes, file.length}, 1);
}

play_transport *job_new_transport(cli_job *job) {
    play_transport *transport = ARENA_NEW(job->memory, play_transport, 1);
    VEC_PUSH(job->memory, job->transports, transport);
    transport_open(transport, &job->program, job->request->start);
    return transport;
}

picture job_new_frame(cli_job *job) {
    ir_size size = job->program.size;
    return picture_new(job->memory, size.width, size.height * size.depth, job->program.alpha);
}

const char *job_size_text(cli_job *job) {
    ir_size size = job->program.size;
    const char *depth = size.depth > 1 ? text_format(job->memory, "x%u", size.depth) : "";
    return text_format(job->memory, "%ux%u%s", size.width, size.height, depth);
}

const char *job_path_taken(cli_job *job) {
    const entrant *only = job->entrants.items;
    if (only->backend->exec != &exec_cpu)
        return only->label;
    return text_format(job->memory, "cpu: %s%s", only->executor->adapter,
                       only->executor->compiled ? ", compiled code" : ", interpreted");
}

const char *job_frame_path(arena *memory, const char *folder, int64_t tick) {
    return files_join(memory, folder, text_format(memory, "tick-%04lld.png", (long long)tick));
}
