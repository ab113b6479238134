// voltac export: a bundle of frames and sound, and a video made from it as it grows. A part of the song is reached by
// playing all that comes before it, so that it is exactly that part of the whole.
#include "runtime/engine/timeline.h"
#include "runtime/media/sound.h"
#include "runtime/os/signals.h"
#include "tools/voltac/commands.h"
#include "tools/voltac/job.h"
#include "tools/voltac/manifest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    cli_job *job;
    const char *out, *bundle, *frames_folder;
    video_request video; // Its path is NULL when only the bundle is wanted.
    child encoder;
    int64_t first, end, done; // Frames, counted from the start of the song.
    json_t *manifest;
    sound_writer *wave;
    picture frame;
    bool failed;
} exporting;

#define FRAME_NAME "frame-%06lld.png"

static bool fail_to_write(exporting *x, const char *path, const char *reason) {
    SESSION_ERROR(x->job->ws, "write", "cannot write '%s': %s", path, reason);
    return false;
}

static const char *frame_path(arena *memory, const exporting *x, int64_t frame) {
    return text_format(memory, "%s/" FRAME_NAME, x->frames_folder, (long long)frame);
}

static bool write_sound(exporting *x) {
    enum { PIECE = 4800 };
    float *stereo = ARENA_NEW(x->job->memory, float, 2 * PIECE);
    int64_t first = timeline_sample_of(x->video.rate, x->first), end = timeline_sample_of(x->video.rate, x->end);
    const char *draft = text_format(x->job->memory, "%s.part", x->video.sound);
    const char *fault = sound_create(draft, (size_t)(end - first), &x->wave);
    for (int64_t at = 0, count; at < end && !fault && !signals_interrupted(); at += count) {
        count = (at < first ? first : end) - at < PIECE ? (at < first ? first : end) - at : PIECE;
        progress_show(&x->job->session->progress, "sound", "second", at / IR_SAMPLE_RATE, end / IR_SAMPLE_RATE);
        instance_play(x->job->entrants.items[0].run, at, stereo, (size_t)count);
        fault = at < first ? NULL : sound_append(x->wave, stereo, (size_t)count);
    }
    const char *closing = sound_close(&x->wave);
    fault = fault ? fault : closing;
    if (!fault && !signals_interrupted() && rename(draft, x->video.sound))
        fault = strerror(errno);
    (void)remove(draft);
    return !fault || fail_to_write(x, x->video.sound, fault);
}

static void write_frame(exporting *x, int64_t tick) {
    const char *path = frame_path(x->job->scratch, x, x->done);
    text png;
    const char *fault = picture_to_png(x->job->scratch, &x->frame, &png);
    x->failed = fault ? !fail_to_write(x, path, fault)
                      : !session_write(x->job->session, &(files_entry){path, png.bytes, png.length}, 1);
    if (x->failed)
        return;
    manifest_add(x->job, x->manifest, tick, &x->frame);
    x->done++;
    x->failed = x->encoder.process && !video_add_frame(&x->encoder, &png);
}

static void write_frames(exporting *x) {
    cli_job *job = x->job;
    instance *run = job->entrants.items[0].run;
    x->frame = job_new_frame(job);
    job->quiet = true;
    while (x->done < x->end && !x->failed && !signals_interrupted()) {
        progress_show(&job->session->progress, x->out, "frame", x->done - x->first, x->end - x->first);
        int64_t tick = timeline_tick_at(job->program.sim_rate, timeline_sample_of(x->video.rate, x->done));
        x->failed = !instance_advance(run, tick) || !instance_read(run, x->frame.rgba);
        if (!x->failed)
            write_frame(x, tick);
        arena_release(job->scratch);
    }
}

// Frames of an earlier export would otherwise pass for more of this one.
static void remove_stale_frame(void *user, const char *name) {
    const exporting *x = user;
    char own[40], path[FILES_PATH_BYTES];
    const long long frame = strtoll(name + strcspn(name, "0123456789"), NULL, 10);
    (void)snprintf(own, sizeof own, FRAME_NAME, frame);
    if ((frame < x->first || frame >= x->end) && !strcmp(own, name) &&
        snprintf(path, sizeof path, "%s/%s", x->frames_folder, name) < (int)sizeof path)
        (void)remove(path);
}

static void remove_bundle(exporting *x) {
    (void)files_list(x->frames_folder, remove_stale_frame, &(exporting){.frames_folder = x->frames_folder});
    (void)remove(x->video.sound);
    (void)remove(path_join(x->job->memory, x->bundle, "manifest.json"));
    files_remove_empty_folder(x->frames_folder);
    files_remove_empty_folder(x->bundle);
}

static bool write_manifest(exporting *x, bool complete) {
    json_object_set_new(x->manifest, "complete", json_boolean(complete));
    return manifest_write(x->job, x->manifest, x->bundle);
}

static bool plan_export(exporting *x) {
    cli_job *job = x->job;
    const cli_request *request = job->request;
    double end =
        request->typed[FLAG_DURATION] ? request->from + request->duration : timeline_length(job->program.graph);
    x->video.rate = request->fps;
    x->first = x->done = timeline_frame_at(request->fps, request->from);
    x->end = timeline_frame_at(request->fps, end);
    if (x->end <= x->first) {
        MISUSE(job->ws, "there is no frame from %g s to %g s", request->from, end);
        return false;
    }
    bool is_video = video_is_named(x->out) && !files_is_folder(x->out);
    x->bundle = is_video ? text_format(job->memory, "%s.bundle", x->out) : x->out;
    x->frames_folder = path_join(job->memory, x->bundle, "frames");
    x->video.sound = path_join(job->memory, x->bundle, "audio.wav");
    x->video.path = is_video ? path_join(job->memory, x->bundle, path_name(x->out)) : NULL;
    x->manifest = manifest_new(job);
    json_object_update_new(
        x->manifest,
        json_pack("{ss sI sI si}", "fps", text_format(job->memory, "%u/%u", request->fps.frames, request->fps.seconds),
                  "firstFrame", (json_int_t)x->first, "firstSample",
                  (json_int_t)timeline_sample_of(request->fps, x->first), "sampleRate", IR_SAMPLE_RATE));
    return true;
}

// The video takes its name only when it is whole.
static bool finish_video(exporting *x) {
    bool encoding = x->encoder.process, encoded = child_finish(&x->encoder), whole = x->done == x->end && !x->failed;
    if (signals_interrupted())
        SESSION_ERROR(x->job->ws, "write", "the export was interrupted");
    else if (!encoded || (!whole && encoding && !x->job->ws->error_count))
        fail_to_write(x, x->out, "ffmpeg failed");
    else if (whole && (!encoding || !rename(x->video.path, x->out) || fail_to_write(x, x->out, strerror(errno))))
        return true;
    if (encoding)
        (void)remove(x->video.path);
    return false;
}

static void say_what_was_made(exporting *x, bool encoded) {
    cli_job *job = x->job;
    text line = {.memory = job->memory};
    text_printf(&line, "wrote %lld frames%s to %s (%s, %s)\n", (long long)(x->end - x->first),
                encoded && path_has_extension(x->out, ".gif") ? "" : " and their sound", encoded ? x->out : x->bundle,
                job_size_text(job), job->entrants.items[0].label);
    if (x->video.path && !encoded) {
        x->video.path = x->out;
        const char *command = video_command(job->memory, &x->video, x->frames_folder, x->first);
        text_printf(&line, "ffmpeg is not installed; with it, this makes the film:\n%s\n", command);
        session_set(job->session, "command", json_string(session_utf8(job->memory, command)));
    }
    session_say(job->session, &line);
}

static void export_song(cli_job *job) {
    exporting *x = job->command;
    x->job = job;
    if (!job->program.graph) {
        MISUSE(job->ws, "'%s' holds no sound; export its source, or add --source", job->program.name);
        return;
    }
    if (!job_open_entrants(job, false, false) || !plan_export(x))
        return;
    job_report(job);
    if (!write_manifest(x, false))
        return;
    x->failed = !write_sound(x);
    int error = x->video.path && !x->failed ? video_start(job->memory, &x->video, &x->encoder) : 0;
    if (error && error != ENOENT)
        x->failed = !fail_to_write(x, x->out, text_format(job->memory, "ffmpeg cannot start: %s", strerror(error)));
    bool encoding = x->encoder.process;
    write_frames(x);
    bool complete = finish_video(x);
    if (complete)
        (void)files_list(x->frames_folder, remove_stale_frame, x);
    if (!complete && job->ws->error_count)
        diag_hint(job->ws, "the %lld frames so far are in '%s'", (long long)(x->done - x->first), x->bundle);
    if (!write_manifest(x, complete) || !complete)
        return;
    if (encoding)
        remove_bundle(x);
    say_what_was_made(x, encoding);
}

void command_export(cli_session *session) {
    exporting state = {.out = session->request.typed[FLAG_OUT]};
    signals_catch_interrupt();
    job_run(session, session->request.files.items[0], export_song, &state);
    (void)child_finish(&state.encoder);
    (void)sound_close(&state.wave);
    json_object_update(session->document, state.manifest);
    json_decref(state.manifest);
}
