// Reads the frames of a film: a folder of pictures, one picture, or anything that ffmpeg can decode.
#ifndef VOLTA_RUNTIME_MEDIA_VIDEO_READER_H
#define VOLTA_RUNTIME_MEDIA_VIDEO_READER_H

#include "ir/media.h"
#include "runtime/media/child.h"
#include "runtime/media/picture.h"

// Fills in all of the asset but its name. `rate` is 0 for the film's own. Returns NULL, or why it cannot.
const char *reel_describe(arena *memory, const char *path, double rate, ir_asset *out);

// A zeroed one, with its asset and view filled in, is ready.
typedef struct {
    const ir_asset *asset;
    ir_view view;
    child decoder;
    uint32_t next; // The frame that the decoder gives next.
} reel;

// Draws one frame, with `scratch` for all that is needed meanwhile. Returns NULL, or why it cannot. Reading on is
// quick; going back decodes a container from its start, which is what makes every frame exact.
const char *reel_read(reel *self, arena *scratch, uint32_t frame, uint16_t *texels);
void reel_close(reel *self);

#endif
