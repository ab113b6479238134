// How an image holds a song's notes. The compiler writes this, and song.c plays it.
//
// The song is the last thing in the data section, apart from any measurements of live sound. It has each score's notes,
// then the scores, then the cues, and then a vvm_song_end. vvm_verify ignores those bytes, and vvm_find_song checks
// them.
#pragma once

#include "image.h"

#define VVM_SONG_MAGIC 0x474E5389U // 0x89, then "SNG".

enum {
    VVM_SONG_RATE = 48000,     // Times are in the desktop's samples, so that each note falls on the desktop's tick.
    VVM_MOST_PARTS = 256,      // Of a sample. Any whole number of beats a minute up to this then repeats exactly.
    VVM_SEMITONE = 128,        // A pitch is a MIDI note times this. No pitch is the note -1.
    VVM_FULL_VELOCITY = 63500, // 127 times 500, so that MIDI's velocities and a pattern's decimals are both exact.
    VVM_MOST_LIVE_NOTES = 512, // As many as a `vis.emit` can draw.
    VVM_NOTES_IN_REACH = 1024, // A note is dropped once this many more have started. This bounds a tick's work.
};

// A list of notes. Its times are in parts of a sample, because a loop need not last a whole number of samples. A note
// starts on the sample that its part lies in.
typedef struct {
    uint32_t offset; // The bytes from the song's start to `count` uint32_t starts, in order. Any details follow them.
    uint32_t count, once;        // The first `once` notes start before the loop, and the rest within it.
    uint32_t loop_start, period; // The period is 0 if there is no loop.
    uint16_t parts;              // In a sample.
    uint16_t has_details;
} vvm_score;

// What every cue but one that only counts needs to know of a note.
typedef struct {
    uint32_t length;
    int16_t pitch;
    uint16_t velocity;
} vvm_note_details;

// A run of watches that follow one score. They have one track and one `most`. A cue that counts has a score of just the
// notes that it counts. Each cue's watches come after those of the cue before.
typedef struct {
    uint16_t score;
    uint16_t first_watch, watch_count;
    uint16_t only_counts;
    uint32_t release, ahead; // The samples for which a note is live after its end, and before its start.
} vvm_cue;

typedef struct vvm_song_end {
    uint32_t bytes; // From the song's start to this record.
    uint16_t score_count, cue_count;
    uint32_t seed; // The program's, which is mixed into each note's.
    uint32_t magic;
} vvm_song_end;

_Static_assert(sizeof(vvm_score) == 24 && sizeof(vvm_note_details) == 8 && sizeof(vvm_cue) == 16 &&
                   sizeof(vvm_song_end) == 16,
               "a song's records have no padding");

static inline const vvm_cue *vvm_song_cues(const vvm_song_end *song) {
    return (const vvm_cue *)(const void *)song - song->cue_count;
}

static inline const vvm_score *vvm_song_scores(const vvm_song_end *song) {
    return (const vvm_score *)(const void *)vvm_song_cues(song) - song->score_count;
}

static inline const uint32_t *vvm_score_starts(const vvm_song_end *song, const vvm_score *score) {
    return (const uint32_t *)(const void *)song - (song->bytes - score->offset) / sizeof(uint32_t);
}

// The offset in a verified image's data section at which its song ends, or would end if it had one.
uint32_t vvm_song_place(const vvm_image *image);
// Returns a verified image's song, or NULL unless it has one and all of that is valid.
const vvm_song_end *vvm_find_song(const vvm_image *image);
