// Video files, animations and the less common kinds of picture, all of which FFmpeg decodes.
#pragma once

#include "ir/base/failure.h"
#include "ir/media.h"
#include "runtime/media/bitmap.h"

// What one pass over a file's packets finds: when each frame shows, and where decoding can start.
typedef struct video_index video_index;

// When a video's frames show, in seconds from its first.
typedef struct {
    uint32_t count;
    double rate;          // Frames a second if they are evenly spaced, and otherwise 0.
    const double *starts; // If they are not: the start of each frame, and then the end of the last.
} video_times;

// Sets the asset's size and `opaque` too. Returns NULL, or why it cannot. What it allocates lasts as long as `memory`.
const char *video_index_file(arena *memory, const video_index **out, video_times *times, ir_asset *asset);

typedef struct video_decoder video_decoder;

// Decodes a frame, at the view's size if FFmpeg can scale it well. The pixels last until the next call. *decoder starts
// as NULL. No frame costs more than decoding from the keyframe before it.
bool video_decode(video_decoder **decoder, const video_index *index, uint32_t frame, const ir_view *view, bitmap *out,
                  failure *why);
// Accepts NULL.
void video_decoder_close(video_decoder *decoder);

typedef struct {
    const char *path;
    const text *file;
    uint32_t width, height; // The size at which to draw an SVG. Zeros give the size that it states.
    bool is_drawing;        // Decoding sets this if it is an SVG.
} video_still;

// Decodes a picture, or an animation's first frame, into `memory`. Returns NULL, or why it cannot.
const char *video_decode_still(arena *memory, video_still *request, bitmap *out);
