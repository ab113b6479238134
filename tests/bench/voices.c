// Times the engine on sixteen voices of each instrument that holds its notes, on one core.
#include "runtime/audio/master.h"
#include "runtime/os/system.h"

#include <stdio.h>

enum { SECONDS = 20, PIECE = 4800 };

// How many times as fast as real time; or 0, with no memory.
static double speed_of(const char *instrument, bool limited) {
    static float stereo[2 * PIECE];
    static master mix;
    workspace ws = {0};
    ir_graph *graph = ir_graph_new(&ws);
    graph->tempo = 120;
    VEC_PUSH(&ws.memory, graph->tracks,
             (ir_track){.instrument = instrument,
                        .gain = 1,
                        .notation = "[c2,g2,c3,e3,g3,b3,d4,e4,g4,a4,c5,d5,e5,g5,a5,c6]/16"});
    audio_engine *engine = audio_open(graph, 0);
    double began = clock_seconds();
    if (engine && limited)
        master_start(&mix, engine);
    for (int done = 0; engine && done < SECONDS * AUDIO_RATE; done += PIECE) {
        if (limited)
            master_render(&mix, stereo, PIECE);
        else
            audio_render(engine, stereo, PIECE);
    }
    double speed = engine ? SECONDS / (clock_seconds() - began) : 0;
    audio_close(engine);
    arena_release(&ws.memory);
    return speed;
}

int main(void) {
    const char *const instruments[] = {"sine", "bass", "lead", "pad"};
    printf("16 voices, times as fast as real time\n%-8s %8s %12s\n", "", "engine", "with limiter");
    for (size_t i = 0; i < COUNT_OF(instruments); i++)
        printf("%-8s %8.0f %12.0f\n", instruments[i], speed_of(instruments[i], false), speed_of(instruments[i], true));
    return 0;
}
