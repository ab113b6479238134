#include "tests/audio/song.h"

#include "compiler/compile.h"

#include <criterion/criterion.h>

static arena memory; // It owns every workspace, engine and recording.

void song_end(void) { arena_release(&memory); }

static void close_engine(void *engine) { audio_close(engine); }

static void close_workspace(void *ws) { arena_release(&((workspace *)ws)->memory); }

audio_engine *song_open(song settings) {
    text source = {.memory = &memory};
    text_printf(&source, "tempo = %gbpm\nknob = control 0\nsilent = play \"pad\" !\"~\"\n",
                settings.tempo > 0 ? settings.tempo : 120);
    text_printf(&source, "tested = play \"%s\" !\"%s\" { gain = %g, pan = %g }\ntap = tapLive tested\nscreen = knob",
                settings.instrument, settings.notation, settings.gain > 0 ? settings.gain : 1, settings.pan);
    if (settings.signal)
        text_printf(&source, " + follow (%s) { attack = %g, release = %g }", settings.signal, settings.attack,
                    settings.release);
    workspace *ws = arena_own(&memory, ARENA_NEW(&memory, workspace, 1), close_workspace);
    const uint32_t file = source_add(ws, "song.volta", source.bytes, (uint32_t)source.length, false);
    const ir_graph *graph = compile_graph(ws, file, &(compile_options){0});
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
