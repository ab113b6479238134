// What a program plays, and what it asks to be told about that. docs/songs.md defines each bridge.
#ifndef VOLTA_IR_SONG_H
#define VOLTA_IR_SONG_H

#include "ir/base/workspace.h"

enum { IR_SAMPLE_RATE = 48000, IR_NO_PITCH = -1 };

typedef struct {
    double start, duration; // In seconds.
    double midi;            // Or IR_NO_PITCH.
    double velocity;        // From 0 to 1.
    const char *instrument; // If it is not the track's; otherwise NULL.
} ir_note;

// What a file holds. Its notes are in order of their starts; those of a sound are its transients, and are not played.
typedef struct {
    VEC(ir_note) notes;
    const float *stereo; // Left and right at IR_SAMPLE_RATE; NULL for a MIDI file.
    size_t frames;
    double seconds;
} ir_recording;

// In bars from the start of the song.
typedef struct {
    double start, end;
} ir_stretch;
typedef VEC(ir_stretch) ir_stretches;

// IR_TAP is the sound of one of these. With a `part` it is instead each sample's time in seconds, or all tracks' sum.
typedef struct {
    const char *name, *instrument;
    const char *notation; // Already known to parse; or NULL, for a file.
    double gain, pan;
    volta_span span;
    ir_recording file;
    double offset;       // The seconds into the song at which the file starts.
    ir_stretches scenes; // In order. If the song is arranged, it plays only during these.
} ir_track;
enum { IR_TAP_CLOCK = 1, IR_TAP_MASTER };

// clang-format off
//    id         name          its settings                     its values
#define IR_BRIDGES(X)                                                                                          \
    X(COUNT,    "count")    /* note, or -1                      notes so far, seconds since one was seen */    \
    X(HELD,     "held")     /*                                  notes held */                                  \
    X(VOICE,    "voice")    /* rank, whether from the top       a MIDI note, or IR_NO_PITCH before any */      \
    X(NOTES,    "notes")    /* most, release, ahead             how many, then `most` of each ir_note_field */ \
    X(LEVEL,    "level")    /*                                  RMS, peak */                                   \
    X(BANDS,    "bands")    /* whether automatic                low, mid, high */                              \
    X(PITCH,    "pitch")    /*                                  hertz */                                       \
    X(SPECTRUM, "spectrum") /* bins, window, smooth, log, bars  one for each bar */
// clang-format on

#define IR_AS_BRIDGE(id, name) IR_BRIDGE_##id,
typedef enum { IR_BRIDGES(IR_AS_BRIDGE) } ir_bridge_kind;

typedef enum {
    IR_NOTE_VELOCITY,
    IR_NOTE_MIDI,
    IR_NOTE_AGE,
    IR_NOTE_DURATION,
    IR_NOTE_SEED,
    IR_NOTE_FIELDS
} ir_note_field;

// Longer times are reported as this, so that the VM knows their range.
#define IR_LONGEST_AGE 4096.0

// The first four kinds read a track's notes, and the rest a signal, which each of their inputs names.
typedef struct {
    ir_bridge_kind kind;
    uint32_t track;
    double settings[5];
    uint32_t value_count;
    volta_span span;
} ir_bridge;

static inline double ir_bar_seconds(double tempo) { return 4 * 60 / tempo; }
static inline bool ir_bridge_reads_notes(ir_bridge_kind kind) { return kind <= IR_BRIDGE_NOTES; }

#endif
