#include "runtime/media/midi.h"
#include "tests/fuzz/fuzz.h"

void fuzz_target(workspace *ws, const text *input) {
    midi_read(&ws->memory, input, 0, 0, &(ir_recording){0});
    midi_read(&ws->memory, input, 2, 1, &(ir_recording){0});
}
