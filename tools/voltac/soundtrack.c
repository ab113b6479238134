#include "tools/voltac/soundtrack.h"

#include "runtime/engine/timeline.h"
#include "runtime/media/sound.h"
#include "runtime/os/signals.h"
#include "tools/voltac/manifest.h"

#include <xxhash.h>

enum { RING_OUT_SECONDS = 2, PIECE = 4800 };

struct soundtrack {
    writer_draft draft;
    sound_writer *wave;
    const char *hash;
};

bool soundtrack_check_source(cli_job *job) {
    if (!job->program.graph)
        MISUSE(job->ws, "'%s' holds no sound; export its source, or add --source", job->program.name);
    return job->program.graph;
}

// Patterns alone have no end. Their export gets no ring-out, so that it loops.
static bool has_end(const ir_graph *graph) {
    bool ends = graph->bars > 0;
    VEC_EACH (track, graph->tracks)
        ends |= track->file.seconds > 0 && track->offset + track->file.seconds > 0;
    return ends;
}

// A part that lies within the song keeps the song's end, because the limiter and `vis.emit` look ahead.
double soundtrack_plan(cli_job *job) {
    const cli_request *request = job->request;
    const double length = timeline_length(job->program.graph);
    const double asked = request->typed[FLAG_DURATION] ? request->from + request->duration : length;
    const bool ends = has_end(job->program.graph) && asked < length + 0.5 / IR_SAMPLE_RATE;
    job->song_end = ends ? length : 0;
    return ends && !request->typed[FLAG_DURATION] ? length + RING_OUT_SECONDS : asked;
}

bool soundtrack_plan_samples(cli_job *job, sample_span *out) {
    if (!soundtrack_check_source(job))
        return false;
    const double from = job->request->from, end = soundtrack_plan(job);
    *out = (sample_span){llround(from * IR_SAMPLE_RATE), llround(end * IR_SAMPLE_RATE)};
    if (!job->program.graph->tracks.count)
        MISUSE(job->ws, "'%s' plays no track, so it has no sound to export", job->program.name);
    else if (out->end <= out->first)
        MISUSE(job->ws, "there is no sound from %g s to %g s", from, end);
    return !job->ws->error_count;
}

static void discard(void *subject) {
    soundtrack *sound = subject;
    (void)sound_close(&sound->wave);
    writer_discard(&sound->draft);
}

// Returns NULL, or why the file cannot be written. The sound before the span is played too, and thrown away.
static const char *record(cli_job *job, instance *player, sample_span span, soundtrack *sound) {
    float stereo[2 * PIECE];
    XXH3_state_t hash;
    XXH3_INITSTATE(&hash);
    XXH3_64bits_reset(&hash);
    const char *fault = sound_create(sound->draft.path, (size_t)(span.end - span.first), &sound->wave);
    for (int64_t at = 0, count; at < span.end && !fault && !signals_interrupted(); at += count) {
        const int64_t left = (at < span.first ? span.first : span.end) - at;
        count = left < PIECE ? left : PIECE;
        progress_show(&job->session->progress, sound->draft.asked, "second", at / IR_SAMPLE_RATE,
                      span.end / IR_SAMPLE_RATE);
        instance_play(player, at, stereo, (size_t)count);
        if (at < span.first)
            continue;
        XXH3_64bits_update(&hash, stereo, 2 * (size_t)count * sizeof *stereo);
        fault = sound_append(sound->wave, stereo, (size_t)count);
    }
    sound->hash = manifest_hash_text(job->memory, XXH3_64bits_digest(&hash));
    const char *closing = sound_close(&sound->wave);
    return fault ? fault : closing;
}

soundtrack *soundtrack_write(cli_job *job, instance *player, sample_span span, const char *path,
                             const writer_authorship *author) {
    cli_session *session = job->session;
    soundtrack *sound = arena_own(job->memory, ARENA_NEW(job->memory, soundtrack, 1), discard);
    const char *folder = path_folder(job->memory, path);
    if (!session_wrote(session, path, files_is_folder(folder) ? 0 : writer_make_folder(folder)) ||
        !session_wrote(session, path, writer_begin(&session->writer, path, author, &sound->draft)))
        return NULL;
    const char *fault = record(job, player, span, sound);
    if (fault)
        SESSION_ERROR(job->ws, "write", "cannot write '%s': %s", path, fault);
    return fault || signals_interrupted() ? NULL : sound;
}

bool soundtrack_commit(cli_job *job, soundtrack *sound) {
    return session_wrote(job->session, sound->draft.asked, writer_commit(&job->session->writer, &sound->draft));
}

const char *soundtrack_hash(const soundtrack *sound) { return sound->hash; }
