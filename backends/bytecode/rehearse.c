// An engine that looks at each instruction's operands, and then has the scalar engine run it.
#include "backends/bytecode/rehearse.h"

#include "backends/bytecode/decode.h"

#define VVM_LANES 1
#include "vm/span/run.h"

enum {
    TICKS = 12,                        // After the first, which also starts the feedbacks and fills the caches.
    MOST_ROWS = 64,                    // Of each pass.
    DEVICE_SPAN = 64,                  // A desktop's is longer.
    MOST_PIXEL_OPS = 20 * 1000 * 1000, // Of a tick. What a program does beyond them goes uncounted.
};

typedef struct {
    const vvm *machine;
    tally counts;
    double weight; // Of whatever is counted now.
    double spent;
} rehearsal;

static void note(rehearsal *r, tally_event event, double count) { r->counts.events[event] += r->weight * count; }

// One run of an instruction.
typedef struct {
    decoded it;
    const vvm_span *span;
    cursor from[4];
    unsigned widths;
    size_t pixels;
} sighting;

static lane operand_at(const sighting *s, int operand, size_t i) {
    return s->from[operand].at[i * s->from[operand].step];
}

// Each of these returns the pixels and channels to count under the op itself.
static size_t see_noise(rehearsal *r, const sighting *s) {
    const bool sloped = s->it.op == VVM_SLOPES, recut = s->from[2].step;
    if (sloped && s->it.p != VVM_FLAT_SLOPES)
        return s->pixels;
    const bool along = s->it.operands[1] < s->span->first_wide && s->it.operands[2] < s->span->first_wide;
    size_t cells = 1;
    for (size_t i = 1; i < s->pixels; i++) {
        bool moved = recut;
        for (int axis = 0; axis < 2; axis++)
            moved |= (operand_at(s, axis, i) ^ operand_at(s, axis, i - 1)) >> s->it.immediates[axis] != 0;
        cells += moved;
    }
    note(r, TALLY_NOISE_CUT, recut ? (double)s->pixels : 1);
    note(r, along ? TALLY_NOISE_LINE : TALLY_NOISE_CELL, (double)cells);
    if (!along && !sloped) {
        note(r, TALLY_NOISE_ALONE, s->widths == WIDE_AB ? 0 : (double)s->pixels);
        return s->pixels;
    }
    note(r, !along ? TALLY_FLAT_SLOPES : sloped ? TALLY_SLOPES_ALONG : TALLY_NOISE_ALONG, (double)s->pixels);
    return 0;
}

static size_t see_disc(rehearsal *r, const sighting *s) {
    const disc shape = disc_of(operand_at(s, 2, 0), operand_at(s, 3, 0), s->it.p, s->it.immediates);
    if (!s->from[1].step && disc_misses(shape, operand_at(s, 1, 0)))
        return 0;
    for (size_t i = 0; i < s->pixels; i++)
        note(r, TALLY_DISC_EDGE, !disc_misses(shape, operand_at(s, 0, i)) && !disc_misses(shape, operand_at(s, 1, i)));
    return s->pixels;
}

static size_t see_read(rehearsal *r, const sighting *s) {
    const vvm *machine = s->span->machine;
    const vvm_plane_state *plane = &machine->planes[s->it.immediates[0]];
    const bool codes = machine->image.planes[s->it.immediates[0]].format == VVM_FORMAT_U16,
               sample = s->it.op == VVM_SAMPLE;
    const bool quick = sample && codes && s->from[0].step && !s->from[2].step && !(s->it.p & (s->it.p + 1));
    const size_t channels = (size_t)__builtin_popcount(s->it.p);
    size_t slow = 0;
    for (size_t i = 0; i < s->pixels; i++) {
        lane x = operand_at(s, 0, i), y = operand_at(s, 1, i);
        if (s->it.op == VVM_LOAD_ROW)
            slow += x + s->span->column + (lane)i >= plane->width || (y >= plane->height && !s->it.immediates[2]);
        else
            slow += !quick || x >> 16 >= plane->width - 1U || y >> 16 >= plane->height - 1U;
    }
    note(r, TALLY_OPEN, 1 + (double)channels);
    note(r, s->it.immediates[2] >= VVM_EDGE_REPEAT ? TALLY_WRAPPED_PLACE : TALLY_SLOW_PLACE,
         (double)slow * (sample ? 4 : 1));
    if (sample)
        note(r, codes ? TALLY_SLOW_CODE : TALLY_SLOW_NUMBER, (double)(slow * channels));
    return sample ? (s->pixels - slow) * (channels + 2) : s->pixels * channels;
}

static size_t see_lookup(rehearsal *r, const sighting *s) {
    const size_t channels = (size_t)__builtin_popcount(s->it.p);
    note(r, TALLY_OPEN, (double)channels);
    if (channels == 3 && s->span->machine->image.tables[s->it.immediates[1]].format == VVM_FORMAT_U16)
        return s->pixels;
    note(r, TALLY_OTHER_ENTRY, (double)(s->pixels * channels));
    return 0;
}

static size_t see_show(rehearsal *r, const sighting *s) {
    const vvm_layer *layer = &s->span->machine->config.layer;
    note(r, TALLY_OPEN, layer->channels);
    for (unsigned i = 0; i < layer->channels; i++)
        note(r, TALLY_UNGROUPED, s->widths >> layer->order[i] & 1 ? 0 : (double)s->pixels / 3);
    note(r, TALLY_CURVED_SAMPLE, (double)s->pixels * layer->channels * (layer->srgb + 2 * s->span->machine->has_white));
    return s->pixels * layer->channels;
}

// Finding the place costs about as much as one more result, and a depth of its own for each pixel as four.
static size_t see_float_parts(rehearsal *r, const sighting *s) {
    note(r, TALLY_OPEN, 1);
    const size_t parts = (size_t)__builtin_popcount(s->it.p) * (s->it.op == VVM_FSAMPLE ? 2 : 1);
    return s->pixels * (1 + parts + (s->it.op == VVM_FNOISE && s->from[2].step ? 4 : 0));
}

static size_t see_other(rehearsal *r, const sighting *s) {
    const vvm_op op = s->it.op;
    const unsigned second = op == VVM_HIGH_ADD ? WIDE_A | WIDE_C : op == VVM_RAMP ? WIDE_A : WIDE_AB;
    if (op == VVM_ADD || op == VVM_SUB || op == VVM_HIGH || op == VVM_HIGH_ADD || op == VVM_RAMP)
        note(r, TALLY_UNGROUPED,
             s->widths == (op == VVM_SUB ? WIDE_B : WIDE_A) || s->widths == second ? 0 : (double)s->pixels);
    return s->pixels;
}

static void see(rehearsal *r, const vvm_span *span, decoded it) {
    static size_t (*const special[TALLY_SPAN_OPS])(rehearsal *, const sighting *) = {
        [VVM_NOISE] = see_noise,         [VVM_SLOPES] = see_noise,       [VVM_DISC] = see_disc,
        [VVM_SAMPLE] = see_read,         [VVM_LOAD] = see_read,          [VVM_LOAD_ROW] = see_read,
        [VVM_LOOKUP] = see_lookup,       [VVM_SHOW] = see_show,          [VVM_FNOISE] = see_float_parts,
        [VVM_FLOOKUP] = see_float_parts, [VVM_FSAMPLE] = see_float_parts};
    sighting s = {.it = it, .span = span};
    for (unsigned i = 0; i < COUNT_OF(s.from); i++) {
        s.from[i] =
            i < it.shape->operands ? register_cursor(span, it.operands[i]) : (cursor){span->machine->uniforms, 0};
        s.widths |= (unsigned)s.from[i].step << i;
    }
    bool wide = s.widths || it.op == VVM_COLUMN || it.op == VVM_LOAD_ROW || it.shape->role == VVM_ROLE_WRITE ||
                (it.wanted && it.results[__builtin_ctz(it.wanted)] >= span->first_cached);
    s.pixels = wide ? span->count : 1;
    r->spent += (double)s.pixels + 8;
    note(r, TALLY_START, it.shape->role != VVM_ROLE_JUMP);
    note(r, TALLY_OPERAND, it.shape->operands);
    r->counts.span_ops[it.op] +=
        r->weight *
        (double)(it.shape->role == VVM_ROLE_JUMP ? 1 : (special[it.op] ? special[it.op] : see_other)(r, &s));
}

static void run_watched(const vvm_span *span, const uint16_t *code, uint32_t words) {
    const vvm *machine = span->machine;
    rehearsal *r = machine->config.user;
    const uint32_t height = machine->planes[span->pass->plane].height;
    const uint32_t rows = height * vvm_slices(machine, &machine->image.planes[span->pass->plane]);
    const uint32_t row = span->slice * height + span->row, every = (rows + MOST_ROWS - 1) / MOST_ROWS;
    // The first row fills the columns' caches, so it stands for itself alone.
    if (row && (row - 1) % every)
        return;
    const double weight = r->weight;
    r->weight *= !row ? 1 : rows - row < every ? rows - row : every;
    note(r, code == machine->image.code + span->pass->start && words == span->pass->row_words ? TALLY_ROW : TALLY_SPAN,
         1);
    vvm_loops loops = {0};
    for (const uint16_t *at = code; at != code + words && r->spent < MOST_PIXEL_OPS;) {
        const decoded it = decode_instruction(at);
        at = it.end;
        if (it.caches && !(it.caches & ~(unsigned)span->filled)) {
            note(r, TALLY_PASSED_OVER, 1);
            continue;
        }
        see(r, span, it);
        if (it.shape->role == VVM_ROLE_JUMP)
            at = run_jump(span, &loops, it.start, at);
        else
            run_span(span, it.start, it.shape->words);
    }
    r->weight = weight;
}

// Capsules are measured, and not drawn.
static void splat_watched(void *argument, unsigned worker) {
    const vvm *machine = argument;
    const vvm_pass *pass = &machine->image.passes[machine->pass];
    const vvm_plane_state *from = &machine->planes[pass->source];
    const int32_t *starts = (const int32_t *)from->texels,
                  *ends = (const int32_t *)machine->planes[pass->second].texels;
    const size_t gap = from->channel_bytes / sizeof *starts;
    for (size_t at = worker; at < gap && machine->planes[pass->second].channel_bytes == from->channel_bytes; at++) {
        if (starts[at + 2 * gap] <= 0)
            continue;
        const bool is_float = vvm_holds_floats(&machine->image.planes[pass->plane]);
        capsule c;
        float_capsule f;
        if (is_float)
            measure_float_capsule(&f, starts + at, ends + at, gap, &machine->planes[pass->plane]);
        else
            measure_capsule(&c, starts + at, ends + at, gap, &machine->planes[pass->plane]);
        const int32_t *first = is_float ? f.first : c.first, *end = is_float ? f.end : c.end;
        note(machine->config.user, TALLY_CAPSULE, 1);
        if (end[0] > first[0] && end[1] > first[1])
            note(machine->config.user, is_float ? TALLY_FLOAT_CAPSULE_TEXEL : TALLY_CAPSULE_TEXEL,
                 (double)(end[0] - first[0]) * (end[1] - first[1]));
    }
}

static void pass_watched(void *user, uint32_t index) {
    const vvm *machine = ((rehearsal *)user)->machine;
    const vvm_pass *pass = &machine->image.passes[index];
    note(user, TALLY_PASS, 1);
    if (pass->kind >= VVM_PASS_MEAN && pass->kind <= VVM_PASS_MIN)
        note(user, TALLY_REDUCED_TEXEL, (double)machine->planes[pass->source].channel_bytes / sizeof(int32_t));
}

// A loop whose count is not a constant is taken to run to its limit.
static void count_tick_code(const vvm_image *image, double *counts) {
    double repeats[VVM_LOOP_DEPTH + 1] = {1};
    unsigned depth = 0;
    for (const uint16_t *at = image->tick; at < image->tick + VVM_COUNT(image, TICK);
         at += vvm_tick_shape_of(*at)->words) {
        counts[*at] += repeats[depth];
        if (*at == VVM_TICK_LOOP)
            repeats[depth + 1] =
                repeats[depth] *
                (at[2] >= VVM_TICK_CONSTANT ? vvm_image_constant(image, at[2] & (VVM_TICK_CONSTANT - 1)) : at[3]);
        depth += (unsigned)(*at == VVM_TICK_LOOP) - (*at == VVM_TICK_NEXT);
    }
}

tally rehearse(vvm *machine) {
    static const vvm_engine watched = {"watched", VVM_LANES, run_watched, splat_watched};
    rehearsal r = {.machine = machine};
    const vvm_config given = machine->config;
    machine->config.engine = &watched;
    machine->config.pass_ended = pass_watched;
    machine->config.user = &r;
    machine->span = machine->span < DEVICE_SPAN ? machine->span : DEVICE_SPAN;
    for (int tick = 0; tick <= TICKS; tick++) {
        r.weight = tick ? 1.0 / TICKS : 0;
        r.spent = 0;
        vvm_step(machine, tick, tick / 60.0, 1 / 60.0);
    }
    machine->config = given;
    count_tick_code(&machine->image, r.counts.tick_ops);
    return r.counts;
}
