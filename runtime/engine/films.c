#include "runtime/engine/films.h"

#include <math.h>

#define NEAR 1e-6 // Of a frame: a tick that is this close to its start is on it.

typedef struct {
    film_player *player;
    arena scratch;
    uint32_t frame;
} reading;

static void allocate(void *argument) {
    film_player *player = argument;
    const ir_view *view = &player->reader.view;
    player->texels = ARENA_NEW(&player->storage, uint16_t, (size_t)IR_MEDIA_CHANNELS * view->width * view->height);
}

static void read_frame(void *argument) {
    reading *job = argument;
    const char *reason = reel_read(&job->player->reader, &job->scratch, job->frame, job->player->texels);
    if (reason)
        (void)snprintf(job->player->fault, sizeof job->player->fault, "%s", reason);
}

static uint32_t frame_at(const ir_media *film, double time) {
    const double count = film->asset->frames;
    double frame = floor((film->playback.start + film->playback.speed * time) * film->asset->rate + NEAR);
    frame -= film->playback.loops ? count * floor(frame / count) : 0;
    return (uint32_t)fmin(fmax(frame, 0), count - 1);
}

ir_feed films_show(film_player *player, const ir_media *film, double time) {
    reading job = {.player = player, .frame = frame_at(film, time)};
    player->reader.asset = film->asset;
    player->reader.view = film->view;
    if (player->serial != job.frame + 1ULL) {
        if (!(player->texels || arena_guard(&player->storage, allocate, player)) ||
            !arena_guard(&job.scratch, read_frame, &job))
            (void)snprintf(player->fault, sizeof player->fault, "there is not enough memory");
        arena_release(&job.scratch);
        player->serial = job.frame + 1ULL;
    }
    return (ir_feed){player->texels, player->serial};
}

void films_close(film_player *player) {
    reel_close(&player->reader);
    arena_release(&player->storage);
}
