// voltac export -o NAME.fseq: runs the player as stream does, but on a clock of its own, and keeps the bytes that
// stream would send. The sound goes into a WAV file beside them.
#include "ir/base/limits.h"
#include "runtime/engine/timeline.h"
#include "runtime/lights/fseq.h"
#include "runtime/media/sound.h"
#include "tools/voltac/authorship.h"
#include "tools/voltac/commands.h"
#include "tools/voltac/destinations.h"
#include "tools/voltac/play.h"

#include <xxhash.h>

enum { SOUND_PIECE = 1024, FLUSH_BYTES = 1 << 20 };

typedef struct {
    cli_session *session;
    const char *out, *sound_path;
    live_log log;
    live_player *player;
    frame_rate rate;
    int64_t first, end; // Frames, counted from the start of the show.
    fseq_header header;
    writer_draft draft, sound_draft;
    text waiting;     // Frames that have not been written yet.
    uint64_t written; // Bytes of the file so far.
    live_mix mix;
    sound_writer *wave; // NULL until a program with sound plays.
    int64_t mixed;      // Samples that the mix has given, counted from the start of the show.
} sequencing;

// A sequence that lacks an entry would pass for the whole show, so no error is survived.
static void report(void *session, workspace *ws, const char *file, bool survives) {
    (void)survives;
    session_report(session, ws, file);
}

static void ignore_change(void *session, const char *file, json_t *change) { (void)session, (void)file, (void)change; }
static void ignore_line(void *session, const char *line) { (void)session, (void)line; }

static bool has_failed(const sequencing *x) { return x->session->status != STATUS_DONE || x->session->ws.error_count; }

static bool choose_step(sequencing *x) {
    const cli_request *request = &x->session->request;
    const frame_rate asked = request->typed[FLAG_FPS] ? request->fps : (frame_rate){FSEQ_USUAL_RATE, 1};
    const double exact = 1000.0 * asked.seconds / asked.frames, step = round(exact);
    if (step > FSEQ_LONGEST_STEP) {
        MISUSE(&x->session->ws, "a sequence's frame lasts at most %d ms, so --fps must be 4 or more",
               FSEQ_LONGEST_STEP);
        return false;
    }
    if (step != exact)
        SESSION_WARNING(
            &x->session->ws, "usage",
            "a sequence's frame lasts whole milliseconds, so '%s' has a frame every %g ms, or %.4g a second", x->out,
            step, 1000 / step);
    x->header.step = (uint8_t)step;
    x->rate = (frame_rate){1000, x->header.step};
    return true;
}

static bool choose_frames(sequencing *x) {
    const cli_request *request = &x->session->request;
    const live_lineup *lineup = x->player->rotation.lineup;
    const ir_graph *graph = show_graph(&x->player->show, DECK_A);
    const double end = request->typed[FLAG_DURATION] ? request->from + request->duration
                       : lineup                      ? schedule_total(&lineup->plan)
                       : graph                       ? timeline_length(graph)
                                                     : NAN;
    if (!(end - request->from <= LIMIT_SONG_SECONDS)) {
        MISUSE(&x->session->ws, "'%s' %s; choose a length with --duration", request->files.items[0],
               isnan(end) ? "is compiled, and has no length of its own" : "lasts more than a day");
        return false;
    }
    x->first = timeline_frame_at(x->rate, request->from);
    x->end = timeline_frame_at(x->rate, end);
    if (x->end <= x->first)
        MISUSE(&x->session->ws, "there is no frame from %g s to %g s", request->from, end);
    return x->end > x->first;
}

static bool wrote_sound(sequencing *x, const char *fault) {
    if (fault)
        SESSION_ERROR(&x->session->ws, "write", "cannot write '%s': %s", x->sound_path, fault);
    return !fault;
}

// Whatever played before this was silent.
static bool start_sound(sequencing *x) {
    static const float silence[2 * SOUND_PIECE];
    cli_session *session = x->session;
    const int64_t first = timeline_sample_of(x->rate, x->first), end = timeline_sample_of(x->rate, x->end);
    if (!session_wrote(session, x->sound_path,
                       writer_begin(&session->writer, x->sound_path, &authorship_of_sound, &x->sound_draft)))
        return false;
    const char *fault = sound_create(x->sound_draft.path, (size_t)(end - first), &x->wave);
    for (int64_t left = x->mixed - first; left > 0 && !fault; left -= SOUND_PIECE)
        fault = sound_append(x->wave, silence, left < SOUND_PIECE ? (size_t)left : SOUND_PIECE);
    x->header.has_sound = true;
    return wrote_sound(x, fault);
}

static bool mix_until(sequencing *x, int64_t sample) {
    const int64_t first = timeline_sample_of(x->rate, x->first);
    if (!x->wave && sample > first && show_has_sound(&x->player->show) && !start_sound(x))
        return false;
    const char *fault = NULL;
    for (int64_t count; x->mixed < sample && !fault; x->mixed += count) {
        float stereo[2 * SOUND_PIECE];
        const int64_t left = (x->mixed < first && first < sample ? first : sample) - x->mixed;
        count = left < SOUND_PIECE ? left : SOUND_PIECE;
        mix_render(&x->mix, stereo, (size_t)count);
        fault = x->wave && x->mixed >= first ? sound_append(x->wave, stereo, (size_t)count) : NULL;
    }
    return wrote_sound(x, fault);
}

static bool flush(sequencing *x) {
    const int error = writer_put(&x->draft, x->written, x->waiting.bytes, x->waiting.length);
    x->written += x->waiting.length;
    x->waiting.length = 0;
    return session_wrote(x->session, x->out, error);
}

// The identifier is a hash of the frames, so that repeating an export gives the same file.
static bool keep_frame(sequencing *x, light_frame frame) {
    const size_t bytes = frame.lights * frame.channels;
    if (!frame.samples)
        return LIVE_LACK_MEMORY(&x->log);
    if (x->header.frames && x->header.channels != bytes) {
        SESSION_ERROR(&x->session->ws, "write", "the number of lights changed while '%s' was being written", x->out);
        return false;
    }
    x->header.channels = (uint32_t)bytes;
    x->header.frames++;
    x->header.identifier = XXH3_64bits_withSeed(frame.samples, bytes, x->header.identifier);
    text_append(&x->waiting, frame.samples, bytes);
    return x->waiting.length < FLUSH_BYTES || flush(x);
}

// The limiter reads ahead. Stopping that far short of a frame lets an entry that begins there be heard on time.
static bool play_frame(sequencing *x, int64_t frame) {
    live_player *player = x->player;
    progress_show(&x->session->progress, x->out, "frame", frame, x->end);
    if (!mix_until(x, timeline_sample_of(x->rate, frame) - (x->mix.played - x->mix.given)) ||
        !player_frame(player, (double)frame * x->header.step / 1000, INFINITY) || has_failed(x))
        return false;
    if (!frame)
        show_place_mix(&player->show, player->show.mixes[1] = &x->mix, 0);
    return frame < x->first || keep_frame(x, wire_frame(&player->wire, &player->show));
}

// Neither file takes its name until both are whole.
static bool finish(sequencing *x) {
    cli_session *session = x->session;
    if (!mix_until(x, timeline_sample_of(x->rate, x->end)) || !wrote_sound(x, sound_close(&x->wave)) || !flush(x))
        return false;
    x->written = 0;
    fseq_write_header(&x->header, &x->waiting);
    return flush(x) && session_may_write(session, x->out, NULL) &&
           (!x->header.has_sound ||
            session_wrote(session, x->sound_path, writer_commit(&session->writer, &x->sound_draft))) &&
           session_wrote(session, x->out, writer_commit(&session->writer, &x->draft));
}

static void say_what_was_made(const sequencing *x) {
    cli_session *session = x->session;
    const fseq_header *header = &x->header;
    text line = {.memory = &session->ws.memory};
    text_printf(&line, "wrote %u frames of %u channels to %s, one every %u ms", header->frames, header->channels,
                x->out, header->step);
    text_printf(&line, "%s%s\n", header->has_sound ? ", and their sound to " : "",
                header->has_sound ? x->sound_path : "");
    session_say(session, &line);
    session_set(session, "sequence",
                json_pack("{sI sI si ss?}", "frames", (json_int_t)header->frames, "channels",
                          (json_int_t)header->channels, "stepMs", header->step, "sound",
                          header->has_sound ? session_utf8(line.memory, x->sound_path) : NULL));
}

static bool begin_file(sequencing *x) {
    cli_session *session = x->session;
    const char *folder = path_folder(&session->ws.memory, x->out);
    fseq_write_header(&x->header, &x->waiting);
    return destinations_allowed(session) &&
           session_wrote(session, x->out, files_exists(folder) ? 0 : writer_make_folder(folder)) &&
           session_wrote(session, x->out, writer_begin(&session->writer, x->out, NULL, &x->draft));
}

static void export_guarded(void *argument) {
    sequencing *x = argument;
    cli_session *session = x->session;
    x->sound_path = text_format(&session->ws.memory, "%s.wav", x->out);
    x->header.sound = path_name(x->sound_path);
    player_options options = play_describe(session);
    options.setup.is_offline = options.scripted = true;
    if (has_failed(x) || !choose_step(x))
        return;
    x->player = player_open(&options, NULL, &x->log);
    if (!x->player || has_failed(x) || !choose_frames(x) || !begin_file(x))
        return;
    int64_t frame = 0;
    while (frame < x->end && !signals_interrupted() && play_frame(x, frame))
        frame++;
    if (signals_interrupted())
        SESSION_ERROR(&session->ws, "write", "the export was interrupted");
    else if (frame == x->end && finish(x))
        say_what_was_made(x);
}

static void close_player(void *player) { player_close(player); }

void command_export_sequence(cli_session *session) {
    sequencing x = {session, session->request.typed[FLAG_OUT], .log = {report, ignore_change, ignore_line, session},
                    .header.producer = "Volta " VOLTA_VERSION, .waiting.memory = &session->ws.memory};
    signals_catch_interrupt();
    mix_open(&x.mix, false);
    arena_guard(&session->ws.memory, export_guarded, &x);
    if (x.player)
        arena_guard(&session->ws.memory, close_player, x.player);
    mix_close(&x.mix);
    (void)sound_close(&x.wave);
    writer_discard(&x.draft);
    writer_discard(&x.sound_draft);
}
