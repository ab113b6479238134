// libsmf would end the process on some damaged files, so this reads the little that is needed itself.
#include "runtime/media/midi.h"

#include "ir/base/limits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { NOTE_OFF = 0x80, NOTE_ON = 0x90, PROGRAM = 0xC0, PRESSURE = 0xD0, SYSEX = 0xF0, ESCAPE = 0xF7, META = 0xFF };
enum { END_OF_TRACK = 0x2F, SET_TEMPO = 0x51, DRUM_CHANNEL = 9, CHANNELS = 16, KEYS = 128 };

typedef struct {
    const uint8_t *at, *end;
    bool cut; // Something was read past the end.
} reader;

typedef struct {
    uint64_t pulse;
    uint32_t order;
    uint32_t tempo; // Microseconds a beat; or 0, for a note.
    uint64_t end;
    uint32_t next; // The next note that waits for the same key to be released, plus 1.
    uint8_t channel, key, velocity;
} event;

typedef struct {
    arena *memory;
    VEC(event) events;
    int channel;
    bool keeps_notes;                                        // Of the track in hand.
    uint32_t oldest[CHANNELS][KEYS], newest[CHANNELS][KEYS]; // Of the notes that wait, plus 1.
    uint64_t last_pulse;
} sequence;

static uint32_t read_number(reader *r, int bytes) {
    uint32_t number = 0;
    for (; bytes > 0; bytes--) {
        r->cut |= r->at == r->end;
        number = number << 8 | (r->cut ? 0U : *r->at++);
    }
    return number;
}

static uint32_t read_quantity(reader *r) {
    uint32_t number = 0, byte = 0x80;
    for (int i = 0; i < 4 && byte & 0x80; i++) {
        byte = read_number(r, 1);
        number = number << 7 | (byte & 0x7F);
    }
    return number;
}

static reader read_part(reader *r, size_t length) {
    r->cut |= length > (size_t)(r->end - r->at);
    reader part = {r->at, r->cut ? r->at : r->at + length, false};
    r->at = part.end;
    return part;
}

static void press_or_release(sequence *s, event note, bool pressed) {
    uint32_t *oldest = &s->oldest[note.channel][note.key], *newest = &s->newest[note.channel][note.key];
    if (pressed) {
        note.order = s->events.count;
        uint32_t number = VEC_PUSH(s->memory, s->events, note) + 1;
        *(*oldest ? &s->events.items[*newest - 1].next : oldest) = number;
        *newest = number;
    } else if (*oldest) {
        assert(s->events.items);
        s->events.items[*oldest - 1].end = note.pulse;
        *oldest = s->events.items[*oldest - 1].next;
    }
}

static void read_message(sequence *s, reader *r, uint32_t status, uint64_t pulse) {
    uint32_t kind = status & 0xF0;
    event note = {.pulse = pulse, .channel = status & 0x0F, .key = read_number(r, 1) & 0x7F};
    note.velocity = kind == PROGRAM || kind == PRESSURE ? 0 : read_number(r, 1) & 0x7F;
    if ((kind == NOTE_ON || kind == NOTE_OFF) && s->keeps_notes && (!s->channel || s->channel == note.channel + 1))
        press_or_release(s, note, kind == NOTE_ON && note.velocity);
}

// Running status is kept across other events, which the standard forbids and real files rely on.
static const char *read_track(sequence *s, reader r) {
    uint64_t pulse = 0;
    uint32_t first = s->events.count;
    for (uint32_t running = 0, type = 0; r.at < r.end && !r.cut && type != END_OF_TRACK;) {
        pulse += read_quantity(&r);
        uint32_t status = r.at < r.end && *r.at < 0x80 ? running : read_number(&r, 1);
        if (status == META || status == SYSEX || status == ESCAPE) {
            type = status == META ? read_number(&r, 1) : 0;
            reader data = read_part(&r, read_quantity(&r));
            uint32_t tempo = type == SET_TEMPO ? read_number(&data, 3) : 0;
            if (tempo && !data.cut)
                VEC_PUSH(s->memory, s->events, (event){.pulse = pulse, .order = s->events.count, .tempo = tempo});
        } else if (status >= NOTE_OFF && status < SYSEX) {
            read_message(s, &r, running = status, pulse);
        } else if (!r.cut) {
            return "a track has an event that is not valid";
        }
    }
    for (uint32_t i = first; i < s->events.count; i++) // What is never released lasts to the track's end.
        if (!s->events.items[i].tempo)
            press_or_release(
                s, (event){.pulse = pulse, .channel = s->events.items[i].channel, .key = s->events.items[i].key},
                false);
    s->last_pulse = pulse > s->last_pulse ? pulse : s->last_pulse;
    return r.cut ? "a track is cut short" : NULL;
}

static int by_time(const void *first, const void *second) {
    const event *a = first, *b = second;
    return a->pulse != b->pulse ? (a->pulse > b->pulse) - (a->pulse < b->pulse)
                                : (a->order > b->order) - (a->order < b->order);
}

// From this pulse on, each lasts `rate` seconds.
typedef struct {
    uint64_t pulse;
    double seconds, rate;
} pace;
typedef VEC(pace) tempo_map;

static double seconds_at(const tempo_map *paces, uint64_t pulse) {
    uint32_t low = 0;
    for (uint32_t high = paces->count; high - low > 1;)
        *(paces->items[(low + high) / 2].pulse <= pulse ? &low : &high) = (low + high) / 2;
    return paces->items[low].seconds + (double)(pulse - paces->items[low].pulse) * paces->items[low].rate;
}

// With its top bit set, a division is a frame rate and the pulses of a frame, and tempos do not count.
static tempo_map map_tempos(const sequence *s, uint32_t division) {
    tempo_map paces = {0};
    bool timecode = division & 0x8000;
    double frames = 256 - (division >> 8) == 29 ? 30000.0 / 1001 : 256 - (division >> 8);
    VEC_PUSH(s->memory, paces, (pace){.rate = timecode ? 1 / (frames * (division & 0xFF)) : 0.5 / division});
    VEC_EACH (change, s->events) {
        pace next = {change->pulse, seconds_at(&paces, change->pulse), change->tempo / 1e6 / division};
        if (change->tempo && !timecode)
            VEC_PUSH(s->memory, paces, next);
    }
    return paces;
}

// General MIDI's percussion, on the three drums that there are.
static const char *drum_for(unsigned key) {
    return key <= 36 || key == 41 || key == 43 || key == 45   ? "kick"
           : key <= 40 || key == 47 || key == 48 || key == 50 ? "snare"
                                                              : "hat";
}

static const char *list_notes(sequence *s, uint32_t division, ir_recording *out) {
    if (s->events.count)
        qsort(s->events.items, s->events.count, sizeof(event), by_time);
    tempo_map paces = map_tempos(s, division);
    *out = (ir_recording){.seconds = seconds_at(&paces, s->last_pulse)};
    VEC_EACH (note, s->events) {
        double start = seconds_at(&paces, note->pulse);
        if (!note->tempo)
            VEC_PUSH(s->memory, out->notes,
                     (ir_note){start, seconds_at(&paces, note->end) - start, note->key, note->velocity / 127.0,
                               note->channel == DRUM_CHANNEL ? drum_for(note->key) : NULL});
    }
    if (out->seconds > LIMIT_SONG_SECONDS)
        return text_format(s->memory, "it lasts longer than the limit of %d seconds", LIMIT_SONG_SECONDS);
    return out->notes.count ? NULL : "it has no notes";
}

const char *midi_read(arena *memory, const text *file, int track, int channel, ir_recording *out) {
    if (!file->length)
        return "it is empty";
    if (file->length < 4 || memcmp(file->bytes, "MThd", 4) != 0)
        return "it is not a MIDI file";
    reader r = {(const uint8_t *)file->bytes + 4, (const uint8_t *)file->bytes + file->length, false};
    reader header = read_part(&r, read_number(&r, 4));
    uint32_t format = read_number(&header, 2), count = read_number(&header, 2), division = read_number(&header, 2);
    if (header.cut)
        return "it is cut short";
    if (format > 2 || !(division & 0x8000 ? division & 0xFF : division))
        return "its header is not valid";
    if (track > (int)count || (format == 2 && count > 1 && !track))
        return text_format(memory, "it has %u track%s; choose one with `track`, from 1", count,
                           format == 2  ? "s that are separate songs"
                           : count == 1 ? ""
                                        : "s");

    sequence *s = ARENA_COPY(memory, (sequence){.memory = memory, .channel = channel});
    for (int number = 1; number <= (int)count;) {
        bool is_track = read_number(&r, 4) == 0x4D54726B; // "MTrk"; other chunks are passed over.
        reader chunk = read_part(&r, read_number(&r, 4));
        s->keeps_notes = !track || track == number;
        const char *fault = r.cut                                         ? "it is cut short"
                            : is_track && (s->keeps_notes || format != 2) ? read_track(s, chunk)
                                                                          : NULL;
        if (fault)
            return fault;
        number += is_track;
    }
    const char *fault = list_notes(s, division, out);
    return fault && !out->notes.count && (track || channel) ? "it has no notes on that track and channel" : fault;
}
