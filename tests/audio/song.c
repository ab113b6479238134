#include "tests/audio/song.h"

#include "compiler/compile.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static arena memory; // It owns every workspace, engine and recording.

void song_end(void) { arena_release(&memory); }

static void close_engine(void *engine) { audio_close(engine); }

static const char *give_sample(void *user, const compile_recording *wanted, ir_recording *out) {
    (void)user;
    if (wanted->sound && (strcmp(wanted->sound, "tone") != 0 || wanted->variant > 1))
        return NULL;
    const double hertz = wanted->sound ? 1000.0 * (wanted->variant + 1) : strtod(wanted->path, NULL);
    float *stereo = ARENA_NEW(&memory, float, 2 * AUDIO_RATE);
    for (size_t i = 0; i < AUDIO_RATE; i++)
        stereo[2 * i] = stereo[2 * i + 1] =
            (float)(hertz > 0 ? 0.5 * sin(IR_TAU * hertz * (double)i / AUDIO_RATE) : (double)i / AUDIO_RATE);
    *out = (ir_recording){.stereo = stereo, .frames = AUDIO_RATE, .seconds = 1};
    return NULL;
}

static void close_workspace(void *ws) { arena_release(&((workspace *)ws)->memory); }

audio_engine *song_open(song settings) {
    text source = {.memory = &memory};
    text_printf(&source, "tempo = %gbpm\nknob = control 0\nsilent = play \"pad\" !\"~\"\n",
                settings.tempo > 0 ? settings.tempo : 120);
    if (settings.track)
        text_printf(&source, "tested = %s\n", settings.track);
    else
        text_printf(&source, "tested = play \"%s\" !\"%s\" { gain = %g, pan = %g }\n", settings.instrument,
                    settings.notation, settings.gain > 0 ? settings.gain : 1, settings.pan);
    text_put(&source, "tap = tapLive tested\nscreen = knob");
    if (settings.signal)
        text_printf(&source, " + follow (%s) { attack = %g, release = %g }", settings.signal, settings.attack,
                    settings.release);
    workspace *ws = arena_own(&memory, ARENA_NEW(&memory, workspace, 1), close_workspace);
    const uint32_t file = source_add(ws, "song.volta", source.bytes, (uint32_t)source.length, false);
    const ir_graph *graph = compile_graph(ws, file, &(compile_options){.record = give_sample});
    cr_assert(graph, "%s", ws->diagnostics.items[0].message);
    audio_engine *engine = audio_open(graph, settings.start);
    cr_assert_not_null(engine);
    return arena_own(&memory, engine, close_engine);
}

double *song_record(song settings, size_t frames) {
    audio_engine *engine = song_open(settings);
    double *mono = ARENA_NEW(&memory, double, frames);
    for (size_t i = 0; i < frames; i++) {
        float pair[2];
        audio_render(engine, pair, 1);
        mono[i] = ((double)pair[0] + pair[1]) / sqrt(2);
    }
    return mono;
}

double peak(const double *samples, size_t from, size_t to) {
    double most = 0;
    for (size_t i = from; i < to; i++)
        most = fmax(most, fabs(samples[i]));
    return most;
}

double amplitude(const double *samples, size_t from, size_t to, double hertz) {
    double real = 0, imaginary = 0, count = (double)(to - from);
    for (size_t i = 0; i < to - from; i++) {
        double weighted = samples[from + i] * (1 - cos(IR_TAU * (double)i / count));
        real += weighted * cos(IR_TAU * hertz * (double)i / AUDIO_RATE);
        imaginary += weighted * sin(IR_TAU * hertz * (double)i / AUDIO_RATE);
    }
    return 2 * hypot(real, imaginary) / count;
}
