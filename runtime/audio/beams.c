// Buffers the x, y and z signals of a `vis.scan`, and turns the samples since the last tick into texels to draw.
#include "runtime/audio/bridges.h"

#include <string.h>

beam beam_open(arena *memory, const ir_graph *graph, const ir_media *media, audio_block *const *blocks) {
    beam self = {.stride = ir_beam_stride(graph), .texel_count = (size_t)media->view.width * media->view.height};
    for (size_t i = 0; i < COUNT_OF(self.signals); i++)
        self.signals[i] = blocks[media->signals[i].index];
    self.room = (int64_t)self.texel_count + AUDIO_BLOCK;
    self.ring = arena_allocate(memory, (size_t)self.room, sizeof *self.ring);
    self.texels = ARENA_NEW(memory, float, IR_MEDIA_CHANNELS *self.texel_count);
    return self;
}

void beam_carry_on(beam *self, const beam *previous, int64_t written) {
    self->written = self->drawn = written;
    if (!previous || previous->room != self->room)
        return;
    memcpy(self->ring, previous->ring, (size_t)self->room * sizeof *self->ring);
    self->drawn = previous->drawn;
}

static float within_reach(double sample) {
    return isfinite(sample) ? (float)fmin(fmax(sample, -IR_BEAM_REACH), IR_BEAM_REACH) : 0;
}

void beam_listen(beam *self) {
    for (size_t i = 0; i < AUDIO_BLOCK; i++, self->written++)
        for (size_t k = 0; k < COUNT_OF(self->signals); k++)
            self->ring[self->written % self->room][k] = within_reach(self->signals[k]->samples[i]);
}

// A stroke that stands for several samples has all their weight, so thinning keeps the brightness.
void beam_tick(beam *self, size_t unheard) {
    const int64_t last = self->written - (int64_t)unheard - 1;
    memset(self->texels, 0, IR_MEDIA_CHANNELS * self->texel_count * sizeof *self->texels);
    float *texel = self->texels;
    for (size_t left = self->texel_count; left && self->drawn <= last; left--, texel += IR_MEDIA_CHANNELS) {
        int64_t next = self->drawn + self->stride < last ? self->drawn + self->stride : last;
        const float *from = self->ring[self->drawn % self->room], *to = self->ring[next % self->room];
        texel[0] = from[0];
        texel[1] = from[1];
        if (next == self->drawn)
            break;
        if (from[2] > 0 && to[2] > 0)
            texel[2] = within_reach((double)(next - self->drawn) * (from[2] + to[2]) / 2);
        self->drawn = next;
        self->strokes++;
    }
    self->serial++;
}
