// A program's clock: it plays the sound, and gives each tick the moment, the inputs and the frames that executors take.
#ifndef VOLTA_RUNTIME_ENGINE_TRANSPORT_H
#define VOLTA_RUNTIME_ENGINE_TRANSPORT_H

#include "runtime/audio/engine.h"
#include "runtime/engine/films.h"
#include "runtime/engine/program.h"

typedef struct {
    play_program *program;
    audio_engine *audio; // NULL when no picture depends on the sound.
    double start;
    int64_t tick; // -1 before the first.
    double *inputs;
    ir_tick given;
    film_player *films; // Beside the graph's media.
    // For cameras and inputs; or NULL.
    ir_feed (*supply)(void *user, uint32_t media);
    void *supplier;
    bool warned; // That a note was stolen.
} play_transport;

// Whether the input's value comes from the sound.
static inline bool transport_is_heard(const ir_input *input) {
    return input->kind == IR_INPUT_FOLLOW || input->kind == IR_INPUT_BRIDGE;
}

// Tick 0 will be at `start` seconds, with the controls as they are set now. Runs inside an arena_guard on the
// program's workspace. It must not move from then on. A zeroed transport may be closed.
void transport_open(play_transport *transport, play_program *program, double start);
void transport_close(play_transport *transport);

// Moves toward a later tick, `goal`, and returns whether the tick reached must be drawn. A program that remembers
// nothing has only the goal drawn, though its sound is still played all the way.
bool transport_advance(play_transport *transport, int64_t goal);

// For live play, where a picture's time may run at its own speed. The sound is played up to `elapsed` seconds.
void transport_move(play_transport *transport, ir_moment now, double elapsed);
// Starts the sound again from `start`, as audio_carry_on does, and takes the films that `previous` is reading, if there
// is one. Returns false if there is no memory for it.
bool transport_restart(play_transport *transport, double start, double elapsed, play_transport *previous);

// Reports the films that have had a frame that could not be read. Returns false if that is an error.
bool transport_check_films(play_transport *transport);

#endif
