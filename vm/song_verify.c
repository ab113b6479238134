// Finds the song in an image and checks all of it, so that song.c can trust it.
#include "player/listener_image.h"
#include "song_image.h"
#include "vvm_song.h"

uint32_t vvm_song_place(const vvm_image *image) {
    const vvm_measurement *all = NULL;
    return vvm_find_measurements(image, &all) ? (uint32_t)((const uint8_t *)all - image->data) : VVM_COUNT(image, DATA);
}

// The score's notes must lie within the first `room` bytes of the song.
static bool score_is_valid(const vvm_song_end *song, const vvm_score *score, uint32_t room) {
    const uint64_t note_bytes = sizeof(uint32_t) + (score->has_details ? sizeof(vvm_note_details) : 0);
    if (score->offset % sizeof(uint32_t) || score->offset + score->count * note_bytes > room || !score->parts ||
        score->parts > VVM_MOST_PARTS || score->once > score->count)
        return false;
    const uint32_t *starts = vvm_score_starts(song, score);
    for (uint32_t i = 0; i < score->count; i++) {
        const bool is_in_place = i < score->once
                                     ? !score->period || starts[i] < score->loop_start
                                     : starts[i] >= score->loop_start && starts[i] - score->loop_start < score->period;
        if (!is_in_place || (i && starts[i] < starts[i - 1]))
            return false;
    }
    return true;
}

static bool cue_is_valid(const vvm_image *image, const vvm_song_end *song, const vvm_cue *cue) {
    return cue->score < song->score_count && (cue->only_counts || vvm_song_scores(song)[cue->score].has_details) &&
           cue->watch_count && (uint32_t)cue->first_watch + cue->watch_count <= VVM_COUNT(image, WATCHES) &&
           image->watches[cue->first_watch].most <= VVM_MOST_LIVE_NOTES;
}

const vvm_song_end *vvm_find_song(const vvm_image *image) {
    const uint32_t place = vvm_song_place(image);
    if (place % sizeof(uint32_t) || place < sizeof(vvm_song_end))
        return NULL;
    const vvm_song_end *song = (const vvm_song_end *)(const void *)(image->data + place) - 1;
    const uint32_t records = (uint32_t)(song->score_count * sizeof(vvm_score) + song->cue_count * sizeof(vvm_cue));
    if (song->magic != VVM_SONG_MAGIC || song->cue_count > VVM_MOST_CUES || song->score_count > song->cue_count ||
        song->bytes % sizeof(uint32_t) || song->bytes > place - sizeof *song || records > song->bytes)
        return NULL;
    for (uint32_t i = 0; i < song->score_count; i++)
        if (!score_is_valid(song, vvm_song_scores(song) + i, song->bytes - records))
            return NULL;
    const vvm_cue *cues = vvm_song_cues(song);
    for (uint32_t i = 0; i < song->cue_count; i++)
        if (!cue_is_valid(image, song, &cues[i]) ||
            (i && cues[i].first_watch < cues[i - 1].first_watch + cues[i - 1].watch_count))
            return NULL;
    return song;
}
