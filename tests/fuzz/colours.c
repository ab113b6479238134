// A palette that is read has only colours from 0 to 1, and a grade that is read can be painted.
#include "runtime/media/grade.h"
#include "runtime/media/palette.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

// The readers overwrite what they are given.
static text *copy_of(arena *memory, const text *input) {
    text *copy = ARENA_COPY(memory, (text){.memory = memory});
    text_append(copy, input->bytes, input->length);
    return copy;
}

static void paint(arena *memory, const ir_asset *asset, uint32_t width, uint32_t height) {
    uint16_t *texels = ARENA_NEW(memory, uint16_t, (size_t)IR_MEDIA_CHANNELS * width * height);
    if (width)
        asset->paint(asset->subject, memory, &(ir_view){.width = width, .height = height}, texels);
}

void fuzz_target(workspace *ws, const text *input) {
    arena *memory = &ws->memory;
    ir_asset asset = {0};
    if (!palette_read(memory, copy_of(memory, input), &asset)) {
        for (uint32_t i = 0; i < 4 * asset.palette->count; i++) {
            const double channel = asset.palette->colours[i / 4][i % 4];
            if (!(channel > -1e-9 && channel < 1 + 1e-9))
                abort();
        }
    }
    if (!grade_read(memory, copy_of(memory, input), &asset)) {
        const uint32_t side = asset.grade->cube.size;
        paint(memory, &asset, asset.grade->curves.size, 1);
        paint(memory, &asset, side, side * side);
    }
}
