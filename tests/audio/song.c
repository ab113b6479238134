#include "tests/audio/song.h"

#include <criterion/criterion.h>

static workspace ws; // It owns every engine and recording.

void song_end(void) { arena_release(&ws.memory); }

static void close_engine(void *engine) { audio_close(engine); }

audio_engine *song_open(song settings) {
    arena *memory = &ws.memory;
    ir_graph *graph = ir_graph_new(&ws);
    graph->tempo = settings.tempo > 0 ? settings.tempo : 120;
    VEC_PUSH(memory, graph->tracks, (ir_track){.name = "silent", .instrument = "pad", .notation = "~", .gain = 1});
    VEC_PUSH(memory, graph->tracks,
             (ir_track){.name = "tested",
                        .instrument = settings.instrument,
                        .notation = settings.notation,
                        .gain = settings.gain > 0 ? settings.gain : 1,
                        .pan = settings.pan});
    graph->input_slots = SONG_SLOTS;
    VEC_PUSH(memory, graph->inputs, (ir_input){.kind = IR_INPUT_CONTROL, .max = 1});
    if (settings.signal) {
        ir_ref tap = ir_add(graph, (ir_node){.op = IR_TAP, .type = IR_FLOAT, .index = 1});
        VEC_PUSH(memory, graph->inputs,
                 (ir_input){.kind = IR_INPUT_FOLLOW,
                            .slot = SONG_FOLLOWER,
                            .max = 4,
                            .signal = settings.signal(graph, tap),
                            .attack = settings.attack,
                            .release = settings.release});
    }
    audio_engine *engine = audio_open(graph, settings.start);
    cr_assert_not_null(engine);
    return arena_own(memory, engine, close_engine);
}

double *song_record(song settings, size_t frames) {
    audio_engine *engine = song_open(settings);
    double *mono = ARENA_NEW(&ws.memory, double, frames);
    for (size_t i = 0; i < frames; i++) {
        float pair[2];
        audio_render(engine, pair, 1);
        mono[i] = ((double)pair[0] + pair[1]) / sqrt(2);
    }
    return mono;
}
