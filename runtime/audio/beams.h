// Keeps the samples of a scan's signals, and gives each tick those since the last one.
#ifndef VOLTA_RUNTIME_AUDIO_BEAMS_H
#define VOLTA_RUNTIME_AUDIO_BEAMS_H

#include "ir/graph.h"
#include "runtime/audio/block.h"

typedef struct {
    const audio_block *signals[3];
    float (*ring)[3];
    int64_t room, written, drawn; // The last two count samples from the start.
    uint32_t stride;
    size_t texel_count;
    float *texels; // As ir/media.h has them.
    uint64_t serial;
} beam;

// `blocks` has one for each node that a signal needs.
beam beam_open(arena *memory, const ir_graph *graph, const ir_media *media, audio_block *const *blocks);
// Starts after `written` samples with nothing to draw, or as `previous` stands if there is one of its size.
void beam_carry_on(beam *self, const beam *previous, int64_t written);
void beam_listen(beam *self);
// Moves on to the next tick, which is `unheard` samples before the end of the last block.
void beam_tick(beam *self, size_t unheard);

#endif
