#include "runtime/engine/videos.h"

#include <math.h>
#include <stdlib.h>

#define NEAR 1e-6 // Of a frame: a tick that is this close to its start is on it.

typedef struct {
    video_player *player;
    arena scratch;
    uint32_t frame;
} reading;

static void read_frame(void *argument) {
    reading *job = argument;
    const char *reason = video_read(&job->player->reader, &job->scratch, job->frame, job->player->texels);
    if (reason)
        (void)snprintf(job->player->fault, sizeof job->player->fault, "%s", reason);
}

static uint32_t frame_at(const ir_media *video, double time) {
    const double count = video->asset->frames;
    double frame = floor((video->playback.start + video->playback.speed * time) * video->asset->rate + NEAR);
    frame -= video->playback.loops ? count * floor(frame / count) : 0;
    return (uint32_t)fmin(fmax(frame, 0), count - 1);
}

ir_feed videos_show(video_player *player, const ir_media *video, double time) {
    reading job = {.player = player, .frame = frame_at(video, time)};
    player->reader.asset = video->asset;
    player->reader.view = video->view;
    if (player->serial != job.frame + 1ULL) {
        if (!player->texels)
            player->texels =
                calloc((size_t)video->view.width * video->view.height, IR_MEDIA_CHANNELS * sizeof(uint16_t));
        if (!player->texels || !arena_guard(&job.scratch, read_frame, &job))
            (void)snprintf(player->fault, sizeof player->fault, "there is not enough memory");
        arena_release(&job.scratch);
        player->serial = job.frame + 1ULL;
    }
    return (ir_feed){player->texels, player->serial};
}

bool videos_check(video_player *player, const ir_media *video, workspace *ws, bool forgives) {
    if (!player->fault[0] || player->reported)
        return true;
    player->reported = true;
    (forgives ? diag_warning : diag_error)(ws, video->span, "media", "cannot play %s'%s': %s",
                                           forgives ? "all of " : "", video->asset->name, player->fault);
    return forgives;
}

void videos_close(video_player *player) {
    video_close(&player->reader);
    free(player->texels);
}
