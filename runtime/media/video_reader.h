// Reads the frames of a video: a folder of pictures, one picture, or anything that ffmpeg can decode.
#pragma once

#include "ir/media.h"
#include "runtime/media/picture.h"
#include "runtime/os/child.h"

// Fills in all of the asset but its name. `rate` is 0 for the video's own. Returns NULL, or why it cannot.
const char *video_describe(arena *memory, const char *path, double rate, ir_asset *out);

// A zeroed one, with its asset and view filled in, is ready.
typedef struct {
    const ir_asset *asset;
    ir_view view;
    child decoder;
    uint32_t next; // The frame that the decoder gives next.
} video_reader;

// Decodes one frame into `texels`, with `scratch` as working memory. Returns NULL, or why it cannot. Reading on is
// quick; going back decodes a container from its start, which is what makes every frame exact.
const char *video_read(video_reader *self, arena *scratch, uint32_t frame, uint16_t *texels);
void video_close(video_reader *self);
