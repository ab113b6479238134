// voltac export to a .mid file: the notes that the song's instruments play.
#include "ir/tempo.h"
#include "runtime/audio/score.h"
#include "runtime/media/midi_writer.h"
#include "tools/voltac/commands.h"
#include "tools/voltac/soundtrack.h"

#include <string.h>

enum { MOST_NOTES = 1000000 }; // So that the file stays within the size that `midiFile` reads.
enum { HIGHEST_KEY = 127, NO_DRUM = -1 };

typedef struct {
    cli_job *job;
    sample_span span; // With any ring-out, in which notes may end.
    int64_t song_end; // No note starts from this sample on.
    midi_song song;
    uint32_t note_count;
} transcribing;

static double seconds_in_file(const transcribing *x, double sample) {
    return (fmin(sample, (double)x->span.end) - (double)x->span.first) / AUDIO_RATE;
}

// MIDI has no ramps, so each beat gets the tempo that gives it its length.
static void list_tempos(transcribing *x) {
    const ir_graph *graph = x->job->program.graph;
    const double first = floor(4 * ir_bar_at_time(graph, (double)x->span.first, AUDIO_RATE));
    double last = 0;
    for (int64_t beat = (int64_t)first; x->song.tempos.count < MOST_NOTES; beat++) {
        const double start = ir_time_of_bar(graph, (double)beat / 4, AUDIO_RATE);
        const double end = ir_time_of_bar(graph, (double)(beat + 1) / 4, AUDIO_RATE);
        const double tempo = graph->tempo_map.count ? 60 * AUDIO_RATE / (end - start) : graph->tempo;
        if (fabs(tempo - last) > 1e-4) {
            VEC_PUSH(x->job->memory, x->song.tempos, (midi_tempo){fmax(seconds_in_file(x, start), 0), tempo});
            last = tempo;
        }
        if (!graph->tempo_map.count || end >= (double)x->span.end)
            break;
    }
}

// A drum's key in General MIDI.
static int drum_key(const char *instrument) {
    static const struct {
        const char *name;
        int key;
    } drums[] = {{"kick", 36}, {"snare", 38}, {"hat", 42}, {"bd", 36}, {"sd", 38}, {"hh", 42}, {"oh", 46},
                 {"cp", 39},   {"rim", 37},   {"lt", 45},  {"mt", 47}, {"ht", 50}, {"cr", 49}, {"rd", 51}};
    for (size_t i = 0; i < COUNT_OF(drums); i++)
        if (!strcmp(instrument, drums[i].name))
            return drums[i].key;
    return NO_DRUM;
}

// Returns whether MIDI holds the note's pitch exactly.
static bool add_note(transcribing *x, const ir_track *source, const score_note *note, midi_track *track) {
    const int drum = drum_key(note->sound ? note->sound : note->instrument ? note->instrument : source->instrument);
    const bool has_drum_key = note->instrument && source->file.notes.count; // It is from a MIDI file's channel 10.
    const double pitch = drum == NO_DRUM || has_drum_key ? note->midi : drum, key = round(pitch);
    if (++x->note_count > MOST_NOTES)
        diag_limit(x->job->ws, source->span, "a MIDI export may have %d notes; choose a part with --duration",
                   MOST_NOTES);
    VEC_PUSH(x->job->memory, track->notes,
             (midi_written_note){seconds_in_file(x, (double)note->start),
                                 seconds_in_file(x, (double)note->start + note->length), note->velocity,
                                 (uint8_t)fmin(fmax(key, 0), HIGHEST_KEY), drum != NO_DRUM});
    return key == pitch && key >= 0 && key <= HIGHEST_KEY;
}

static void add_track(transcribing *x, uint32_t index) {
    cli_job *job = x->job;
    const ir_track *source = &job->program.graph->tracks.items[index];
    if (!source->instrument || source->origin != IR_TRACK_WRITTEN)
        return;
    midi_track track = {.name = source->name};
    score notes = score_open(job->ws, job->program.graph, index, x->span.first);
    bool exact = true;
    for (score_note note; score_take(&notes, x->song_end, &note);)
        exact &= add_note(x, source, &note, &track);
    if (!exact)
        diag_warning(job->ws, source->span, "out-of-range",
                     "MIDI has only the whole notes 0 to %d, so some notes of '%s' move to the nearest of those",
                     HIGHEST_KEY, source->name);
    VEC_PUSH(job->memory, x->song.tracks, track);
}

static void export_midi(cli_job *job) {
    const char *out = job->request->typed[FLAG_OUT];
    transcribing x = {.job = job, .song.name = path_stem(job->memory, job->program.name)};
    if (!soundtrack_plan_samples(job, &x.span))
        return;
    x.song_end = job->song_end > 0 ? llround(job->song_end * AUDIO_RATE) : x.span.end;
    x.song_end = x.song_end < x.span.end ? x.song_end : x.span.end;
    x.song.seconds = seconds_in_file(&x, (double)x.song_end);
    for (uint32_t i = 0; i < job->program.graph->tracks.count; i++)
        add_track(&x, i);
    if (!x.note_count) {
        MISUSE(job->ws, "no instrument plays a note from %g s to %g s, so there is nothing for '%s'",
               job->request->from, (double)x.span.end / AUDIO_RATE, out);
        return;
    }
    list_tempos(&x);
    text file = {.memory = job->memory}, line = {.memory = job->memory};
    midi_write(&x.song, &file);
    job_report(job);
    if (!session_write(job->session, &(writer_entry){out, file.bytes, file.length, NULL}, 1))
        return;
    session_set(job->session, "midi",
                json_pack("{si si}", "tracks", (int)x.song.tracks.count, "notes", (int)x.note_count));
    text_printf(&line, "wrote %u note%s to %s\n", x.note_count, x.note_count == 1 ? "" : "s", out);
    session_say(job->session, &line);
}

void command_export_midi(cli_session *session) { job_run(session, session->request.files.items[0], export_midi, NULL); }
