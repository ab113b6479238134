// Finds the events of a pattern within a window of time. Each node narrows or rescales the window for its children,
// and their events return through a chain of listeners on the C stack, so nothing is allocated.
#include "lang/notes_tree.h"

#include <assert.h>
#include <string.h>

#include <xxhash.h>

typedef struct {
    fraction begin, end;
} window;

// `part` is as much of the event as was asked about. It starts a note only if it begins where `whole` does.
typedef struct {
    window whole, part;
    fraction value;
    double velocity;
    const notes_pattern *atom;
    const char *sound;
    uint32_t variant;
    double from, to;
} event;

// The first member of a struct that holds what `hear` needs.
typedef struct listener {
    void (*hear)(struct listener *self, event heard);
    struct listener *next;
} listener;

static void play(const notes_pattern *node, window asked, listener *out);

static void tell(listener *out, event heard) { out->hear(out, heard); }

static window overlap(window a, window b) {
    return (window){fraction_less(a.begin, b.begin) ? b.begin : a.begin, fraction_less(a.end, b.end) ? a.end : b.end};
}

static window whole_cycle(int64_t cycle) { return (window){fraction_whole(cycle), fraction_whole(cycle + 1)}; }

// The index'th of `count` equal parts of a cycle.
static window part_of_cycle(int64_t cycle, int64_t index, int64_t count) {
    return (window){fraction_of(cycle * count + index, count), fraction_of(cycle * count + index + 1, count)};
}

// Takes the time `from` to `to`, and multiplies lengths by `scale`.
typedef struct {
    fraction from, to, scale;
} time_map;

static fraction map_time(time_map map, fraction time) {
    return fraction_add(fraction_multiply(fraction_subtract(time, map.from), map.scale), map.to);
}

static window map_window(time_map map, window span) {
    return (window){map_time(map, span.begin), map_time(map, span.end)};
}

typedef struct {
    listener base;
    time_map outward;
} mapper;

static void hear_mapped(listener *self, event heard) {
    time_map map = ((mapper *)self)->outward;
    heard.whole = map_window(map, heard.whole);
    heard.part = map_window(map, heard.part);
    tell(self->next, heard);
}

static void play_mapped(const notes_pattern *node, window asked, time_map inward, listener *out) {
    mapper back = {{hear_mapped, out}, {inward.to, inward.from, fraction_inverse(inward.scale)}};
    play(node, map_window(inward, asked), &back.base);
}

// Squeezes a cycle of `node` into a slot of the same cycle.
static void play_in_slot(const notes_pattern *node, window asked, window slot, listener *out) {
    fraction cycle = fraction_whole(fraction_floor(slot.begin));
    time_map inward = {slot.begin, cycle, fraction_inverse(fraction_subtract(slot.end, slot.begin))};
    play_mapped(node, overlap(asked, slot), inward, out);
}

static window member_slot(const notes_pattern *sequence, uint32_t index, int64_t cycle) {
    const notes_member *member = &sequence->members.items[index];
    time_map map = {fraction_whole(0), fraction_whole(cycle), fraction_inverse(sequence->value)};
    return map_window(map, (window){member->start, fraction_add(member->start, member->weight)});
}

static void play_sequence(const notes_pattern *node, window asked, int64_t cycle, listener *out) {
    uint32_t first = 0;
    for (uint32_t beyond = node->members.count; beyond - first > 1;) {
        uint32_t middle = (first + beyond) / 2;
        *(fraction_less(asked.begin, member_slot(node, middle, cycle).begin) ? &beyond : &first) = middle;
    }
    for (uint32_t i = first; i < node->members.count; i++) {
        window slot = member_slot(node, i, cycle);
        if (!fraction_less(slot.begin, asked.end))
            break;
        play_in_slot(node->members.items[i].pattern, asked, slot, out);
    }
}

// Uniform in [0, 1), and fixed by the time and the node's place among the pattern's random operators.
static double chance_at(const notes_pattern *node, fraction time) {
    uint8_t bytes[16]; // Laid out by hand, so that the byte order of the machine plays no part.
    for (unsigned i = 0; i < 8; i++) {
        bytes[i] = (uint8_t)((uint64_t)time.numerator >> 8 * i);
        bytes[i + 8] = (uint8_t)((uint64_t)time.denominator >> 8 * i);
    }
    return XXH32(bytes, sizeof bytes, node->seed) * 0x1p-32;
}

// Hears a node's subject or arguments on its behalf.
typedef struct {
    listener base;
    const notes_pattern *node;
    int64_t numbers[3]; // The arguments of a rhythm, as far as they are known.
    size_t known;
} agent;

static void hear_droppable(listener *self, event heard) {
    const notes_pattern *node = ((agent *)self)->node;
    if (chance_at(node, heard.whole.begin) >= fraction_value(node->value))
        tell(self->next, heard);
}

static void hear_speed(listener *self, event factor) {
    const notes_pattern *node = ((agent *)self)->node;
    if (!factor.value.numerator)
        return;
    fraction speed = node->kind == NOTES_FAST ? factor.value : fraction_inverse(factor.value);
    play_mapped(node->subject, factor.part, (time_map){fraction_whole(0), fraction_whole(0), speed}, self->next);
}

typedef struct {
    listener base;
    notes_kind kind;
    double factor;
} accent;

static void hear_accented(listener *self, event heard) {
    if (((accent *)self)->kind == NOTES_VARIANT)
        heard.variant = (uint32_t)((accent *)self)->factor;
    else
        heard.velocity *= ((accent *)self)->factor;
    tell(self->next, heard);
}

static void hear_accent(listener *self, event factor) {
    play(((agent *)self)->node->subject, factor.part,
         &(accent){{hear_accented, self->next}, ((agent *)self)->node->kind, fraction_value(factor.value)}.base);
}

// Bjorklund's algorithm. The rhythm is some copies of a head and then some of a tail, and tails are dealt out among
// the heads until at most one is left. A head only grows, so it can be kept at the start of the result.
static void spread_pulses(size_t pulses, size_t steps, bool *rhythm) {
    bool tail[NOTES_EUCLID_STEPS] = {false};
    size_t heads = pulses, tails = steps - pulses, head_length = 1, tail_length = 1;
    rhythm[0] = true;
    while (heads > 1 && tails > 1) {
        size_t joined = head_length + tail_length, pairs = heads < tails ? heads : tails;
        memcpy(rhythm + head_length, tail, tail_length);
        if (heads > tails) {
            memcpy(tail, rhythm, head_length);
            tail_length = head_length;
        }
        tails = heads + tails - 2 * pairs;
        heads = pairs;
        head_length = joined;
    }
    size_t split = heads * head_length;
    for (size_t i = 0; i < steps; i++)
        rhythm[i] = i < split ? rhythm[i % head_length] : tail[(i - split) % tail_length];
}

typedef struct {
    listener base;
    window pulse;
} striker;

static void hear_struck(listener *self, event heard) {
    heard.whole = ((striker *)self)->pulse;
    tell(self->next, heard);
}

static void play_rhythm(const agent *self, window asked) {
    int64_t pulses = self->numbers[0], steps = self->numbers[1], turn = self->numbers[2] % steps;
    int64_t cycle = fraction_floor(asked.begin), struck = pulses < 0 ? -pulses : pulses;
    bool rhythm[NOTES_EUCLID_STEPS];
    spread_pulses((size_t)(struck < steps ? struck : steps), (size_t)steps, rhythm);
    for (int64_t i = 0; i < steps; i++) {
        striker strike = {{hear_struck, self->base.next}, part_of_cycle(cycle, i, steps)};
        if (rhythm[(i + steps - turn) % steps] != (pulses < 0)) // A negative count plays the gaps.
            play(self->node->subject, overlap(asked, strike.pulse), &strike.base);
    }
}

static void hear_rhythm_argument(listener *self, event argument) {
    agent further = *(agent *)self;
    further.numbers[further.known++] = argument.value.numerator;
    if (further.known < COUNT_OF(further.numbers))
        play(further.node->arguments[further.known], argument.part, &further.base);
    else
        play_rhythm(&further, argument.part);
}

// `asked` lies within the cycle.
static void play_cycle(const notes_pattern *node, window asked, int64_t cycle, listener *out) {
    const notes_members *members = &node->members;
    switch (node->kind) {
    case NOTES_REST: break;
    case NOTES_ATOM:
        tell(out,
             (event){whole_cycle(cycle), asked, node->value, 1, node, node->is_sound ? node->word : NULL, 0, 0, 1});
        break;
    case NOTES_SEQUENCE: play_sequence(node, asked, cycle, out); break;
    case NOTES_STACK:
        VEC_EACH (member, *members)
            play(member->pattern, asked, out);
        break;
    case NOTES_CHOICE:
        play(members->items[(size_t)(chance_at(node, fraction_whole(cycle)) * members->count)].pattern, asked, out);
        break;
    case NOTES_REPEAT:
        for (int64_t i = 0; i < node->value.numerator; i++)
            play_in_slot(node->subject, asked, part_of_cycle(cycle, i, node->value.numerator), out);
        break;
    case NOTES_FAST:
    case NOTES_SLOW: play(node->arguments[0], asked, &(agent){{hear_speed, out}, .node = node}.base); break;
    case NOTES_DROP: play(node->subject, asked, &(agent){{hear_droppable, out}, .node = node}.base); break;
    case NOTES_VARIANT:
    case NOTES_ACCENT: play(node->arguments[0], asked, &(agent){{hear_accent, out}, .node = node}.base); break;
    case NOTES_EUCLID: play(node->arguments[0], asked, &(agent){{hear_rhythm_argument, out}, .node = node}.base); break;
    }
}

static void play(const notes_pattern *node, window asked, listener *out) {
    while (fraction_less(asked.begin, asked.end)) {
        int64_t cycle = fraction_floor(asked.begin);
        play_cycle(node, overlap(asked, whole_cycle(cycle)), cycle, out);
        asked.begin = fraction_whole(cycle + 1);
    }
}

typedef struct {
    listener base;
    notes_event *events;
    uint32_t count, room;
} collector;

static void hear_onset(listener *self, event heard) {
    collector *list = (collector *)self;
    if (fraction_less(heard.whole.begin, heard.part.begin))
        return;
    assert(list->count < list->room);
    fraction duration = fraction_subtract(heard.whole.end, heard.whole.begin);
    list->events[list->count++] = (notes_event){heard.whole.begin, duration,    fraction_value(heard.value),
                                                heard.velocity,    heard.sound, heard.variant,
                                                heard.from,        heard.to,    heard.atom->span};
}

static bool comes_before(const notes_event *a, const notes_event *b) {
    return fraction_less(a->start, b->start) || (!fraction_less(b->start, a->start) && a->midi < b->midi);
}

// A Shell sort, since qsort may allocate.
static void sort_events(notes_event *events, uint32_t count) {
    for (uint32_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (uint32_t i = gap; i < count; i++) {
            notes_event moved = events[i];
            uint32_t place = i;
            for (; place >= gap && comes_before(&moved, &events[place - gap]); place -= gap)
                events[place] = events[place - gap];
            events[place] = moved;
        }
    }
}

uint32_t notes_cycle(const notes_pattern *pattern, int64_t cycle, notes_event *events) {
    collector list = {{hear_onset, NULL}, events, 0, notes_most_events(pattern)};
    if (cycle > -NOTES_CYCLES && cycle < NOTES_CYCLES)
        play(pattern, whole_cycle(cycle), &list.base);
    sort_events(events, list.count);
    return list.count;
}
