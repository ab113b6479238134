// Times the engine on sixteen voices of each instrument that holds its notes, on one core.
#include "compiler/compile.h"
#include "runtime/audio/master.h"
#include "runtime/os/system.h"

#include <stdio.h>

enum { SECONDS = 20, PIECE = 4800 };

typedef enum { PLAIN, LIMITED, WITH_EFFECTS } setting;

static const ir_graph *compile_song(workspace *ws, const char *instrument, bool has_effects) {
    text source = {.memory = &ws->memory};
    text_printf(&source,
                "screen = #000\nheld = play \"%s\" !\"[c2,g2,c3,e3,g3,b3,d4,e4,g4,a4,c5,d5,e5,g5,a5,c6]/16\"\n",
                instrument);
    if (has_effects)
        text_put(&source, "  { fx = \\s -> s |> lowpass (2000 + 500 * vis.sin vis.time) |> drive 2 |> duck (sine 2Hz) "
                          "|> echoes 0.2s |> reverb }\n");
    return compile_graph(ws, source_add(ws, "song.volta", source.bytes, (uint32_t)source.length, false),
                         &(compile_options){0});
}

// How many times as fast as real time; or 0 after a failure.
static double speed_of(const char *instrument, setting how) {
    static float stereo[2 * PIECE];
    static master mix;
    workspace ws = {0};
    const ir_graph *graph = compile_song(&ws, instrument, how == WITH_EFFECTS);
    audio_engine *engine = graph ? audio_open(graph, 0) : NULL;
    double began = clock_seconds();
    if (engine && how != PLAIN)
        master_start(&mix, engine);
    for (int done = 0; engine && done < SECONDS * AUDIO_RATE; done += PIECE) {
        if (how != PLAIN)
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
    const char *const instruments[] = {"sine", "bass", "lead", "pad", "supersaw"};
    printf("16 voices, times as fast as real time\n%-8s %8s %12s %12s\n", "", "engine", "with limiter", "and effects");
    for (size_t i = 0; i < COUNT_OF(instruments); i++)
        printf("%-8s %8.0f %12.0f %12.0f\n", instruments[i], speed_of(instruments[i], PLAIN),
               speed_of(instruments[i], LIMITED), speed_of(instruments[i], WITH_EFFECTS));
    return 0;
}
