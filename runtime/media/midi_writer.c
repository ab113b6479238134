#include "runtime/media/midi_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NOTE_OFF = 0x80, NOTE_ON = 0x90, META = 0xFF, RELEASE_VELOCITY = 64 };
enum { COMMENT = 0x01, TRACK_NAME = 0x03, END_OF_TRACK = 0x2F, SET_TEMPO = 0x51, TIME_SIGNATURE = 0x58 };
enum { CHANNELS = 16, DRUM_CHANNEL = 9, KEYS = 128, LONGEST_WAIT = 0x0FFFFFFF, MOST_MICROSECONDS = 0xFFFFFF };
enum { BEAT_PULSES = 32 * 9 * 5 * 7 }; // So that triplets, fives and sevens fall on whole pulses too.

// From this time and pulse on, a beat lasts so long.
typedef struct {
    double start, pulse, beat_seconds;
} pace;

typedef struct {
    text *out;
    VEC(pace) paces;
    int64_t now, end; // In pulses: the last event of the track in hand, and the end of the song.
    size_t track_start;
} writing;

typedef struct {
    int64_t pulse;
    uint32_t order; // Twice its note's number, and 1 more for a note off.
    uint8_t bytes[3];
} message;

// A tempo that is too slow for the format is written faster, and the notes keep their times.
static void add_pace(writing *w, midi_tempo tempo) {
    pace next = {tempo.start, 0, fmin(60 / tempo.beats_a_minute, MOST_MICROSECONDS / 1e6)};
    if (w->paces.count) {
        const pace *last = &w->paces.items[w->paces.count - 1];
        next.pulse = last->pulse + (next.start - last->start) / last->beat_seconds * BEAT_PULSES;
    }
    VEC_PUSH(w->out->memory, w->paces, next);
}

static int64_t pulse_at(const writing *w, double seconds) {
    if (!w->paces.items)
        return 0;
    uint32_t low = 0;
    for (uint32_t high = w->paces.count; high - low > 1;)
        *(w->paces.items[(low + high) / 2].start <= seconds ? &low : &high) = (low + high) / 2;
    const pace *found = &w->paces.items[low];
    return llround(found->pulse + (seconds - found->start) / found->beat_seconds * BEAT_PULSES);
}

static void put_number(text *out, size_t number, int bytes) {
    while (bytes--)
        text_append(out, &(uint8_t){(uint8_t)(number >> 8 * bytes)}, 1);
}

// Seven bits a byte, with the top bit set in all but the last.
static void put_quantity(text *out, size_t number) {
    for (int shift = 21; shift; shift -= 7)
        if (number >> shift)
            put_number(out, 0x80 | number >> shift, 1);
    put_number(out, number & 0x7F, 1);
}

// Empty comments break up a wait that is longer than the format can state.
static void wait_until(writing *w, int64_t pulse) {
    for (; pulse - w->now > LONGEST_WAIT; w->now += LONGEST_WAIT) {
        put_quantity(w->out, LONGEST_WAIT);
        text_append(w->out, (const uint8_t[]){META, COMMENT, 0}, 3);
    }
    put_quantity(w->out, (size_t)(pulse - w->now));
    w->now = pulse;
}

// The caller appends the event's `length` bytes.
static void start_meta(writing *w, int64_t pulse, uint8_t type, size_t length) {
    wait_until(w, pulse);
    text_append(w->out, (const uint8_t[]){META, type}, 2);
    put_quantity(w->out, length);
}

static void start_track(writing *w, const char *name) {
    text_append(w->out, "MTrk\0\0\0\0", 8);
    w->track_start = w->out->length;
    w->now = 0;
    start_meta(w, 0, TRACK_NAME, strlen(name));
    text_put(w->out, name);
}

static void end_track(writing *w) {
    start_meta(w, w->now > w->end ? w->now : w->end, END_OF_TRACK, 0);
    const size_t length = w->out->length - w->track_start;
    for (size_t i = 0; i < 4; i++)
        w->out->bytes[w->track_start - 1 - i] = (char)(length >> 8 * i);
}

static void put_tempos(writing *w) {
    static const uint8_t four_four[] = {4, 2, 24, 8};
    start_meta(w, 0, TIME_SIGNATURE, sizeof four_four);
    text_append(w->out, four_four, sizeof four_four);
    VEC_EACH (each, w->paces) {
        start_meta(w, llround(each->pulse), SET_TEMPO, 3);
        put_number(w->out, (size_t)llround(each->beat_seconds * 1e6), 3);
    }
}

// Counts round the channels that are not the drums'.
static uint8_t pitched_channel(uint32_t number) {
    number %= CHANNELS - 1;
    return (uint8_t)(number + (number >= DRUM_CHANNEL));
}

// A note off ends the oldest note of its key. So a note that lies inside a longer one of the same key moves to another
// channel, or the two would swap their ends. `ends` has the key's latest end on each channel.
static uint8_t choose_channel(uint32_t own, int64_t ends[CHANNELS], int64_t end) {
    uint32_t tried = 0;
    while (tried < CHANNELS - 1 && ends[pitched_channel(own + tried)] > end)
        tried++;
    const uint8_t channel = pitched_channel(own + tried);
    ends[channel] = end;
    return channel;
}

// On one pulse, a note that ends comes before one that starts, because it began earlier.
static int by_time(const void *first, const void *second) {
    const message *a = first, *b = second;
    return a->pulse != b->pulse ? (a->pulse > b->pulse) - (a->pulse < b->pulse)
                                : (a->order > b->order) - (a->order < b->order);
}

static void put_notes(writing *w, const midi_track *track, uint32_t number) {
    int64_t ends[KEYS][CHANNELS] = {0};
    const uint32_t count = 2 * track->notes.count;
    message *messages = ARENA_NEW(w->out->memory, message, count);
    for (uint32_t i = 0; i < count; i += 2) {
        const midi_written_note *note = &track->notes.items[i / 2];
        const int64_t start = pulse_at(w, note->start), end = pulse_at(w, note->end);
        const uint8_t channel = note->is_drum ? DRUM_CHANNEL : choose_channel(number, ends[note->key], end);
        const uint8_t velocity = (uint8_t)fmin(fmax(round(127 * note->velocity), 1), 127); // 0 means a note off.
        messages[i] = (message){start, i, {(uint8_t)(NOTE_ON | channel), note->key, velocity}};
        messages[i + 1] = (message){end, i + 1, {(uint8_t)(NOTE_OFF | channel), note->key, RELEASE_VELOCITY}};
    }
    if (count)
        qsort(messages, count, sizeof *messages, by_time);
    for (uint32_t i = 0; i < count; i++) {
        wait_until(w, messages[i].pulse);
        text_append(w->out, messages[i].bytes, sizeof messages[i].bytes);
    }
}

void midi_write(const midi_song *song, text *out) {
    writing w = {.out = out};
    VEC_EACH (tempo, song->tempos)
        add_pace(&w, *tempo);
    w.end = pulse_at(&w, song->seconds);
    text_append(out, "MThd\0\0\0\6\0\1", 10);
    put_number(out, song->tracks.count + 1, 2);
    put_number(out, BEAT_PULSES, 2);
    start_track(&w, song->name);
    put_tempos(&w);
    end_track(&w);
    for (uint32_t i = 0; i < song->tracks.count; i++) {
        start_track(&w, song->tracks.items[i].name);
        put_notes(&w, &song->tracks.items[i], i);
        end_track(&w);
    }
}
