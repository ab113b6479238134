// Plays a program's films: gives each plane the frame that is due.
#ifndef VOLTA_RUNTIME_ENGINE_FILMS_H
#define VOLTA_RUNTIME_ENGINE_FILMS_H

#include "ir/graph.h"
#include "runtime/media/video_reader.h"

// A zeroed one is ready.
typedef struct {
    reel reader;
    arena storage;
    uint16_t *texels;
    uint64_t serial; // The frame that they hold, plus 1.
    char fault[256]; // Why the last frame that could not be read could not, or empty.
    bool reported;
} film_player;

// The frame that shows at the program's `time`. One that cannot be read leaves the picture as it was.
ir_feed films_show(film_player *player, const ir_media *film, double time);
void films_close(film_player *player);

#endif
