// Buffers the x, y and z signals of a `vis.scan`, and turns the samples since the last tick into texels to draw.
#ifndef VOLTA_RUNTIME_AUDIO_BEAMS_H
#define VOLTA_RUNTIME_AUDIO_BEAMS_H

#include "ir/graph.h"
#include "runtime/audio/block.h"

typedef struct {
    const audio_block *signals[3];
    float (*ring)[3];
    int64_t room, written, drawn; // The ring's capacity; the samples buffered so far; the samples drawn so far.
    uint32_t stride;              // Only every stride'th sample is drawn.
    size_t texel_count;
    float *texels;   // In the layout that ir/media.h describes.
    uint64_t serial; // Changes whenever the texels do.
} beam;

// `blocks` is indexed by graph node, and holds the current block of each node that an audio signal depends on.
beam beam_open(arena *memory, const ir_graph *graph, const ir_media *media, audio_block *const *blocks);
// Positions the beam at sample `written`. If `previous` exists and has the same size, its undrawn samples are kept.
void beam_carry_on(beam *self, const beam *previous, int64_t written);
void beam_listen(beam *self); // Buffers the block that the engine has just made.
// Fills the texels for the next tick. The tick falls `unheard` samples before the end of the latest block.
void beam_tick(beam *self, size_t unheard);

#endif
