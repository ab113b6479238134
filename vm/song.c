// Sets the inputs that watch an image's own notes, to the values that a desktop's song engine gives them. It looks the
// notes up by time, so a late frame or a jump costs no more than any other.
#include "machine.h"
#include "song_image.h"

#define LATEST_TIME 4e9 // Seconds. Its sample times VVM_MOST_PARTS is well within 64 bits.
#define TICK_SLACK 1e-3 // A time this share of a tick early still counts as that tick.

enum { NO_PITCH = -VVM_SEMITONE };

// Notes are numbered from the start of the song, and on through each repeat.
typedef struct {
    vvm *machine;
    double rate;        // Ticks a second.
    uint64_t tick, now; // The samples of the latest tick and of the frame. The tick decides which notes are seen.
    const vvm_cue *cue;
    const vvm_score *score;
    const uint32_t *starts;
} playhead;

static uint64_t sample_at(double seconds) { return (uint64_t)(seconds * VVM_SONG_RATE + 0.5); }
static uint64_t sample_of_tick(const playhead *head, uint64_t tick) { return sample_at((double)tick / head->rate); }

static uint32_t notes_before(const playhead *head, uint64_t sample) {
    const vvm_score *score = head->score;
    uint64_t part = sample * score->parts;
    const uint64_t repeats = score->period && part > score->loop_start ? (part - score->loop_start) / score->period : 0;
    const uint32_t looped = score->count - score->once, most = (UINT32_MAX - score->count) / (looped + 1);
    part -= repeats * score->period;
    if (repeats > most) // The notes stop before their numbers would wrap.
        return most * looped + score->count;
    uint32_t low = 0;
    for (uint32_t high = score->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (head->starts[middle] < part)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)repeats * looped + low;
}

// How many times the loop has gone round before a note that notes_before has counted.
static uint32_t repeats_before(const vvm_score *score, uint32_t note) {
    return note < score->count ? 0 : (note - score->once) / (score->count - score->once);
}

static uint32_t stored_index(const vvm_score *score, uint32_t note) {
    return note - repeats_before(score, note) * (score->count - score->once);
}

static uint64_t first_part(const playhead *head, uint32_t note) {
    const vvm_score *score = head->score;
    return (uint64_t)repeats_before(score, note) * score->period + head->starts[stored_index(score, note)];
}

static const vvm_note_details *details_of(const playhead *head, uint32_t note) {
    return (const vvm_note_details *)(const void *)(head->starts + head->score->count) +
           stored_index(head->score, note);
}

static double seconds_since(const playhead *head, uint64_t sample) {
    return (double)((int64_t)head->now - (int64_t)sample) / VVM_SONG_RATE;
}

// An onset is timed from the first tick after its note's start.
static double seconds_since_seen(const playhead *head, uint32_t note) {
    const uint64_t start = first_part(head, note) / head->score->parts;
    uint64_t tick = (uint64_t)((double)start * head->rate / VVM_SONG_RATE);
    while (sample_of_tick(head, tick) <= start)
        tick++;
    return seconds_since(head, sample_of_tick(head, tick));
}

static void count_notes(const playhead *head, const vvm_watch *watch) {
    const uint32_t count = notes_before(head, head->tick);
    const double since = count ? seconds_since_seen(head, count - 1) : LATEST_TIME;
    for (uint32_t left = head->cue->watch_count; left; left--, watch++)
        vvm_set_input(head->machine, watch->slot, watch->role == VVM_WATCH_SINCE ? since : count);
}

typedef struct {
    uint32_t end, count;
    uint16_t back[VVM_MOST_LIVE_NOTES]; // How far each live note is before the note `end`, newest first.
} live_notes;

static uint32_t oldest_first(const live_notes *live, uint32_t rank) {
    return live->end - live->back[live->count - 1 - rank]; // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult)
}

// Lists the newest `most` notes that have not ended. A note that has once lost its place does not come back.
static void find_live(const playhead *head, vvm_cue_state *state, uint32_t most, live_notes *live) {
    const uint64_t alive = head->tick + 1 > head->cue->release ? head->tick + 1 - head->cue->release : 0;
    const uint64_t first_alive_part = alive * head->score->parts;
    live->end = notes_before(head, head->tick + head->cue->ahead);
    live->count = 0;
    for (uint32_t back = 1; back <= live->end - state->oldest && back <= VVM_NOTES_IN_REACH && live->count < most;
         back++)
        if (first_part(head, live->end - back) + details_of(head, live->end - back)->length >= first_alive_part)
            live->back[live->count++] = (uint16_t)back;
    state->oldest = live->count ? oldest_first(live, 0) : live->end;
}

// The pitch that is `rank` from the bottom, or with a `way` of -1 from the top. Bisecting on the pitch needs no sort.
static int32_t ranked_pitch(const playhead *head, const live_notes *live, uint32_t rank, int32_t way) {
    int32_t low = INT16_MIN;
    for (int32_t high = -INT16_MIN; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        uint32_t at_most = 0;
        for (uint32_t i = 0; i < live->count; i++)
            at_most += way * details_of(head, oldest_first(live, i))->pitch <= middle;
        if (at_most > rank)
            high = middle;
        else
            low = middle + 1;
    }
    return way * low;
}

// The desktop's hash of a note's start and pitch.
static double seed_of(uint64_t start, int32_t pitch, uint32_t program_seed) {
    const uint64_t golden = 0x9E3779B97F4A7C15U, key = (uint64_t)(pitch - NO_PITCH + VVM_SEMITONE / 2) / VVM_SEMITONE;
    const uint64_t bits = (start * 256 + key + 1) * golden ^ program_seed * 0xBF58476D1CE4E5B9U;
    return (uint16_t)((bits ^ bits >> 32) * golden >> 48) / 65536.0;
}

static double field_of_note(const playhead *head, uint32_t note, unsigned role) {
    const vvm_note_details *details = details_of(head, note);
    if (role == VVM_WATCH_MIDI)
        return details->pitch / (double)VVM_SEMITONE;
    if (role == VVM_WATCH_VELOCITY)
        return details->velocity / (double)VVM_FULL_VELOCITY;
    const uint64_t first = first_part(head, note), start = first / head->score->parts;
    if (role == VVM_WATCH_AGE)
        return seconds_since(head, start);
    if (role == VVM_WATCH_SEED)
        return seed_of(start, details->pitch, head->machine->song->stored->seed);
    const uint64_t end = (first + details->length) / head->score->parts;
    return (double)(end - start) / VVM_SONG_RATE;
}

// A voice is a cue of one watch. With too few notes held, it stays where it was.
static void follow_live(const playhead *head, const vvm_watch *watch, vvm_cue_state *state) {
    live_notes live;
    find_live(head, state, watch->most, &live);
    if (watch->role == VVM_WATCH_LOW || watch->role == VVM_WATCH_HIGH) {
        const int32_t way = watch->role == VVM_WATCH_LOW ? 1 : -1;
        const int32_t pitch = watch->rank < live.count ? ranked_pitch(head, &live, watch->rank, way) : NO_PITCH;
        if (pitch >= 0)
            state->pitch = (int16_t)pitch;
        vvm_set_input(head->machine, watch->slot, state->pitch / (double)VVM_SEMITONE);
        return;
    }
    for (uint32_t left = head->cue->watch_count; left; left--, watch++) {
        if (watch->role == VVM_WATCH_LIVE)
            vvm_set_input(head->machine, watch->slot, live.count);
        else if (watch->rank < live.count)
            vvm_set_input(head->machine, watch->slot,
                          field_of_note(head, oldest_first(&live, watch->rank), watch->role));
    }
}

static bool host_plays(const vvm *machine, uint16_t track) {
    const vvm_heard *note = machine->notes + VVM_MOST_NOTES;
    while (note-- != machine->notes && note->track)
        if (note->track == track)
            return true;
    return false;
}

// From now on a count is of the host's notes alone, as it is in an image with no song.
static void hand_over(const playhead *head, const vvm_watch *watch, vvm_cue_state *state) {
    vvm *machine = head->machine;
    for (uint32_t left = head->cue->watch_count; left; left--, watch++)
        if (watch->role == VVM_WATCH_COUNT)
            vvm_set_input(machine, watch->slot, machine->inputs[watch->slot] - notes_before(head, machine->song->now));
    state->is_hosts = true;
}

static void rewind_cue(vvm_cue_state *state) {
    state->oldest = 0;
    state->pitch = NO_PITCH;
}

static void play_cues(vvm *machine, double time) {
    vvm_song *song = machine->song;
    playhead head = {.machine = machine, .rate = vvm_image_constant(&machine->image, machine->image.header->sim_rate)};
    time = time > 0 ? (time < LATEST_TIME ? time : LATEST_TIME) : 0;
    head.tick = sample_of_tick(&head, (uint64_t)(time * head.rate + TICK_SLACK));
    head.now = sample_at(time) > head.tick ? sample_at(time) : head.tick;
    for (uint32_t i = 0; i < song->stored->cue_count; i++) {
        vvm_cue_state *state = &song->cues[i];
        head.cue = vvm_song_cues(song->stored) + i;
        head.score = vvm_song_scores(song->stored) + head.cue->score;
        head.starts = vvm_score_starts(song->stored, head.score);
        const vvm_watch *first = machine->image.watches + head.cue->first_watch;
        if (head.tick < song->now)
            rewind_cue(state);
        if (!state->is_hosts && host_plays(machine, first->track))
            hand_over(&head, first, state);
        if (state->is_hosts || VVM_CANCELLED(machine))
            continue;
        if (head.cue->only_counts)
            count_notes(&head, first);
        else
            follow_live(&head, first, state);
    }
    song->now = head.tick;
}

bool vvm_play_song(vvm *machine, vvm_song *song) {
    const vvm_song_end *stored = VVM_HAS(NOTES) ? vvm_find_song(&machine->image) : NULL;
    if (!stored)
        return false;
    VVM_CLEAR(song, sizeof *song);
    song->play = play_cues;
    song->stored = stored;
    for (uint32_t i = 0; i < stored->cue_count; i++)
        rewind_cue(&song->cues[i]);
    machine->song = song;
    return true;
}

void vvm_take_input(vvm *machine, int slot) {
    for (uint32_t i = 0; machine->song && i < machine->song->stored->cue_count; i++) {
        const vvm_cue *cue = vvm_song_cues(machine->song->stored) + i;
        for (uint32_t k = 0; k < cue->watch_count; k++)
            machine->song->cues[i].is_hosts |= machine->image.watches[cue->first_watch + k].slot == slot;
    }
}
