// A track's notes in order, each on its sample, as the arrangement lets them through.
#ifndef VOLTA_RUNTIME_AUDIO_SCORE_H
#define VOLTA_RUNTIME_AUDIO_SCORE_H

#include "ir/graph.h"
#include "lang/notes.h"
#include "runtime/audio/block.h"

typedef struct {
    int64_t start; // Samples are counted from the start of the song.
    double length, midi, velocity;
    const char *instrument; // NULL for the track's.
} score_note;

enum { SCORE_WAITING = 256 }; // Live notes between two ticks. More push the oldest out.

typedef struct {
    ir_track source;
    double bar_samples, bars; // The second is the arrangement's length, or 0.
    const notes_pattern *pattern;
    int64_t next_cycle;
    notes_event *events; // Those of the cycle before that one.
    uint32_t event_count, next_event;
    score_note *waiting; // A ring, for a live track: `event_count` have come, and `next_event` have been taken.
} score;

// Notes before `first_sample` are left out.
score score_open(workspace *ws, const ir_graph *graph, uint32_t track, int64_t first_sample);

// Leaves out the notes before that sample.
void score_skip(score *notes, int64_t sample);

// Adds a live track's note, or ends those of a pitch that have not been taken yet.
void score_add(score *notes, score_note note);
void score_end(score *notes, double midi, int64_t now);

static inline void score_end_note(score_note *note, double midi, int64_t now) {
    if (note->midi == midi)
        note->length = fmin(note->length, (double)(now - note->start));
}

// Takes the next note, if it starts before the sample `end`.
bool score_take(score *notes, int64_t end, score_note *note);

// Whether the track is in the scene that is playing then.
bool score_is_arranged_at(const score *notes, int64_t sample);

#endif
