// Counts the work of one instruction. Most ops cost the same at every pixel. Those that have fast paths are counted by
// looking at their operands, as the op itself does.
#include "backends/bytecode/profile.h"

#define VVM_LANES 1
#include "vm/span/maths.h"
#include "vm/span/splat.h"

// One run of an instruction.
typedef struct {
    decoded it;
    const vvm_span *span;
    cursor from[4];
    unsigned widths; // A bit for each operand that is wide.
    size_t lanes;    // The numbers that it works out.
    size_t parts;    // The results that it writes.
    double *work;
    double runs, per_lane; // What one run stands for, and what one of its numbers does.
} observed;

static void add_runs(const observed *s, work_kind kind, size_t count) { s->work[kind] += s->runs * (double)count; }
static void add_lanes(const observed *s, work_kind kind, size_t count) { s->work[kind] += s->per_lane * (double)count; }

static lane operand_at(const observed *s, int operand, size_t i) {
    return s->from[operand].at[i * s->from[operand].step];
}

// Each function that returns a size returns the count for the op's own kind of work.
static size_t count_float_noise(const observed *s) {
    add_lanes(s, WORK_FLOAT_SLOPE, s->lanes * (size_t)__builtin_popcount(s->it.p >> 1));
    add_lanes(s, WORK_FLOAT_NOISE_DEPTH, s->lanes * s->from[2].step);
    return s->lanes;
}

static size_t count_noise(const observed *s) {
    const bool sloped = s->it.op == VVM_SLOPES, own_depth = s->from[2].step;
    if (s->it.op == VVM_SOLID_NOISE || (sloped && s->it.p != VVM_FLAT_SLOPES))
        return s->lanes;
    const bool along = s->it.operands[1] < s->span->first_wide && s->it.operands[2] < s->span->first_wide;
    size_t cells = 1;
    for (size_t i = 1; i < s->lanes; i++) {
        bool moved = own_depth;
        for (int axis = 0; axis < 2; axis++)
            moved |= (operand_at(s, axis, i) ^ operand_at(s, axis, i - 1)) >> s->it.immediates[axis] != 0;
        cells += moved;
    }
    (own_depth ? add_lanes : add_runs)(s, WORK_NOISE_DEPTH, own_depth ? s->lanes : 1);
    add_runs(s, along ? WORK_NOISE_LINE : WORK_NOISE_CELL, cells);
    if (!along && !sloped) {
        add_lanes(s, WORK_NOISE_CALL, s->widths == WIDE_AB ? 0 : s->lanes);
        return s->lanes;
    }
    add_lanes(s, !along ? WORK_FLAT_SLOPES : sloped ? WORK_SLOPES_ALONG : WORK_NOISE_ALONG, s->lanes);
    return 0;
}

static size_t count_disc(const observed *s) {
    const disc shape = disc_of(operand_at(s, 2, 0), operand_at(s, 3, 0), s->it.p, s->it.immediates);
    if (!s->from[1].step && disc_misses(shape, operand_at(s, 1, 0)))
        return 0;
    for (size_t i = 0; i < s->lanes; i++)
        add_lanes(s, WORK_DISC, !disc_misses(shape, operand_at(s, 0, i)) && !disc_misses(shape, operand_at(s, 1, i)));
    return s->lanes;
}

static size_t count_float_read(const observed *s) {
    add_runs(s, WORK_OPEN, 1);
    add_lanes(s, WORK_FLOAT_PLACE, s->lanes);
    return s->lanes * s->parts;
}

static size_t count_read(const observed *s) {
    const vvm *machine = s->span->machine;
    const vvm_plane_state *plane = &machine->planes[s->it.immediates[0]];
    const bool codes = machine->image.planes[s->it.immediates[0]].format == VVM_FORMAT_U16,
               sample = s->it.op == VVM_SAMPLE;
    const bool quick = sample && codes && s->from[0].step && !s->from[2].step && !(s->it.p & (s->it.p + 1));
    size_t slow = 0;
    for (size_t i = 0; i < s->lanes && s->it.op != VVM_LOAD_RUN; i++) {
        lane x = operand_at(s, 0, i), y = operand_at(s, 1, i);
        if (s->it.op == VVM_LOAD_ROW)
            slow += x + s->span->column + (lane)i >= plane->width || (y >= plane->height && !s->it.immediates[2]);
        else
            slow += !quick || x >> 16 >= plane->width - 1U || y >> 16 >= plane->height - 1U;
    }
    add_runs(s, WORK_OPEN, 1 + s->parts);
    add_lanes(s, s->it.immediates[2] >= VVM_EDGE_REPEAT ? WORK_WRAPPED_PLACE : WORK_SLOW_PLACE,
              slow * (sample ? 4 : 1));
    if (sample)
        add_lanes(s, codes ? WORK_SLOW_CODE : WORK_SLOW_NUMBER, slow * s->parts);
    return sample ? (s->lanes - slow) * (s->parts + 2) : s->lanes * s->parts;
}

static size_t count_lookup(const observed *s) {
    add_runs(s, WORK_OPEN, s->parts);
    if (s->parts == 3 && s->span->machine->image.tables[s->it.immediates[1]].format == VVM_FORMAT_U16)
        return s->lanes;
    add_lanes(s, WORK_ENTRY, s->lanes * s->parts);
    return 0;
}

static size_t count_show(const observed *s) {
    const vvm_layer *layer = &s->span->machine->config.layer;
    add_runs(s, WORK_OPEN, layer->channels);
    for (unsigned i = 0; i < layer->channels; i++)
        add_lanes(s, WORK_ODD_WIDTHS, s->widths >> layer->order[i] & 1 ? 0 : s->lanes / 3);
    add_lanes(s, WORK_ENCODE, s->lanes * layer->channels * (layer->srgb + 2U * s->span->machine->has_white));
    return s->lanes * layer->channels;
}

static bool has_quick_form(vvm_op op) {
#define AS_TEST(id, function) || op == VVM_##id
    return false VVM_QUICK_OPS(AS_TEST);
}

// A choice that is the same along the span, or a sum with 0, at most copies an operand.
static size_t count_pure(const observed *s) {
    const bool chooses_once = s->it.op == VVM_SELECT && !(s->widths & WIDE_A);
    const bool adds_nothing =
        s->it.op == VVM_ADD && (s->widths == WIDE_A || s->widths == WIDE_B) && !operand_at(s, s->widths == WIDE_A, 0);
    add_lanes(s, WORK_COPY, chooses_once || adds_nothing ? s->lanes : 0);
    return chooses_once || adds_nothing ? 0 : s->lanes;
}

static size_t count_op(const observed *s) {
    const bool is_float = s->it.shape->families & VVM_FAMILY_FLOAT;
    switch ((vvm_role)s->it.shape->role) {
    case VVM_ROLE_PURE: return s->it.op == VVM_DISC ? count_disc(s) : count_pure(s);
    case VVM_ROLE_NOISE: return is_float ? count_float_noise(s) : count_noise(s);
    case VVM_ROLE_TABLE: return is_float ? count_float_read(s) : count_lookup(s);
    case VVM_ROLE_READ: return is_float ? count_float_read(s) : count_read(s);
    case VVM_ROLE_WRITE: return s->it.op == VVM_SHOW ? count_show(s) : s->lanes;
    case VVM_ROLE_PLACE:
    case VVM_ROLE_JUMP: break;
    }
    return s->lanes;
}

// Such a loadRun gives one number for the whole span.
static bool misses_plane(const observed *s) {
    if (s->it.op != VVM_LOAD_RUN)
        return false;
    const vvm_plane_state *plane = &s->span->machine->planes[s->it.immediates[0]];
    const lane first = s->span->column + operand_at(s, 0, 0);
    return first >= (lane)plane->width * plane->height && -first >= s->span->count;
}

size_t profile_instruction(const vvm_span *span, decoded it, profile_weight weight) {
    observed s = {it, span, .parts = (size_t)__builtin_popcount(it.wanted), .work = weight.work, .runs = weight.runs};
    for (unsigned i = 0; i < COUNT_OF(s.from); i++) {
        s.from[i] =
            i < it.shape->operands ? register_cursor(span, it.operands[i]) : (cursor){span->machine->uniforms, 0};
        s.widths |= (unsigned)s.from[i].step << i;
    }
    const bool jumps = it.shape->role == VVM_ROLE_JUMP;
    const bool wide =
        !jumps && (s.widths || (vvm_op_is(it.op, VVM_WIDE) && !misses_plane(&s)) || it.shape->role == VVM_ROLE_WRITE ||
                   (it.wanted && it.results[__builtin_ctz(it.wanted)] >= span->first_cached));
    s.lanes = wide ? span->count : 1;
    s.per_lane = weight.runs * (wide || !weight.hoists ? weight.pixels / (double)s.lanes : 1);
    add_runs(&s, WORK_START, !jumps);
    add_runs(&s, WORK_SLOW_START, !jumps && !has_quick_form(it.op));
    add_runs(&s, WORK_OPERAND, it.shape->operands);
    add_lanes(&s, code_work(it.op), count_op(&s));
    return s.lanes;
}

void profile_capsules(const vvm_span *span, profile_weight weight) {
    const vvm *machine = span->machine;
    const vvm_pass *pass = span->pass;
    const vvm_plane_state *from = &machine->planes[pass->source], *target = &machine->planes[pass->plane];
    const vvm_plane_state *to = &machine->planes[pass->second];
    if (to->width != from->width || to->height != from->height || to->channel_bytes != from->channel_bytes)
        return; // The verifier cannot check that an image's two sources match.
    const size_t gap = from->channel_bytes / sizeof(int32_t), first = span->row * from->stride + span->column;
    const int32_t *starts = (const int32_t *)vvm_texels(machine, pass->source, 0, span->slice) + first,
                  *ends = (const int32_t *)vvm_texels(machine, pass->second, 0, span->slice) + first;
    const bool is_float = vvm_holds_floats(&machine->image.planes[pass->plane]);
    const double each = weight.runs * weight.pixels / span->count;
    weight.work[WORK_CAPSULE] += weight.runs * weight.pixels;
    for (size_t i = 0; i < span->count; i++) {
        if (starts[i + 2 * gap] <= 0) // It has no weight.
            continue;
        capsule c;
        float_capsule f;
        if (is_float)
            measure_float_capsule(&f, starts + i, ends + i, gap, target);
        else
            measure_capsule(&c, starts + i, ends + i, gap, target);
        const int32_t *low = is_float ? f.first : c.first, *high = is_float ? f.end : c.end;
        weight.work[WORK_STROKE] += each;
        if (high[0] > low[0] && high[1] > low[1])
            weight.work[is_float ? WORK_FLOAT_STROKE_TEXEL : WORK_STROKE_TEXEL] +=
                each * (high[0] - low[0]) * (high[1] - low[1]);
    }
}
