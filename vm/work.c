// Bounds the work of a tick on one canvas, from a verified image's code. Every loop is taken to run to its limit, every
// plane to have its greatest size, and nothing to be skipped or cached. docs/firmware.md explains the unit.
#include "machine.h"

// The units of work that things count as. A fixed-point op on one pixel is 1.
enum {
    FLOAT_FACTOR = 8,  // A chip may have no floating-point unit.
    FAMILY_FACTOR = 4, // Noise, reading or writing a plane, and one texel of a splat.
    TICK_OP = 32,      // Tick code is in doubles.
    ROW_START = 4,     // Starting an op costs about as much as this many more pixels in the row.
    MOST_LAYOUTS = 8,  // How often preparing may run the setup code for each plane and pass.
};

static uint32_t weight_of(unsigned families) {
    families &= ~(unsigned)VVM_FAMILY_SPEED;
    return (families & VVM_FAMILY_FLOAT ? FLOAT_FACTOR : 1U) * (families > VVM_FAMILY_FLOAT ? FAMILY_FACTOR : 1U);
}

// The work of one run of tick code, or of span code for one pixel.
static double code_work(const uint16_t *at, uint32_t words, bool is_tick) {
    uint32_t runs[VVM_LOOP_DEPTH + 1] = {1}, *run = runs;
    uint64_t work = 0;
    for (const uint16_t *end = at + words; at != end;) {
        const unsigned op = *at & 0xFF;
        const vvm_shape *shape = is_tick ? vvm_tick_shape_of(*at) : &vvm_shapes[op];
        at += shape->words;
        work += (uint64_t)*run * (is_tick ? TICK_OP : weight_of(shape->families));
        if (op == (is_tick ? VVM_TICK_LOOP : VVM_LOOP)) {
            run[1] = *run * at[-2]; // The verifier has held this product to VVM_MOST_ITERATIONS.
            run++;
        }
        run -= op == (is_tick ? VVM_TICK_NEXT : VVM_NEXT);
    }
    return (double)work;
}

double vvm_setup_work(const vvm_image *image) {
    return code_work(image->setup, VVM_COUNT(image, SETUP), true) *
           (MOST_LAYOUTS * (VVM_COUNT(image, PLANES) + VVM_COUNT(image, PASSES)));
}

static double texels_of(const vvm *machine, uint32_t plane) {
    const vvm_plane_state size = vvm_measure_plane(machine, plane);
    return (double)((uint64_t)(size.most_width + (uint32_t)ROW_START) * ((uint32_t)size.most_height * size.slices));
}

static double pass_work(const vvm *machine, const vvm_pass *pass) {
    const vvm_image *image = &machine->image;
    const uint32_t registers = image->uniforms + pass->narrow + pass->wide + pass->columns;
    // Row code is counted for every pixel, and so is pointing each cached column at its span.
    const uint32_t upkeep = 1U + pass->columns / VVM_LEAST_SPAN;
    double each = code_work(image->code + pass->start, pass->row_words + pass->span_words, false) + upkeep;
    const double texels = texels_of(machine, pass->plane);
    if (VVM_HAS(PLANES) && pass->kind > VVM_PASS_REPEAT) {
        // Any capsule of a splat may cover the whole of its slice.
        const vvm_plane *target = &image->planes[pass->plane];
        each = texels_of(machine, pass->source) * weight_of(VVM_FAMILY_PLANES | vvm_holds_floats(target));
        if (pass->kind != VVM_PASS_SPLAT)
            return VVM_HAS(SPLAT) && pass->kind > VVM_PASS_SPLAT ? (each + texels) * target->channels : each;
        each /= vvm_measure_plane(machine, pass->plane).slices;
    }
    return each * texels + registers;
}

// A count of rounds that tick code sets could be any.
static uint32_t most_rounds(const vvm_image *image, const vvm_pass *pass) {
    const uint32_t literal = pass->source - VVM_COUNT(image, POINTS);
    const uint32_t rounds = literal < VVM_COUNT(image, LITERALS) ? (uint32_t)image->literals[literal] : 0;
    return rounds - 1 < VVM_MOST_ROUNDS ? rounds : VVM_MOST_ROUNDS;
}

double vvm_tick_work(const vvm *machine) {
    const vvm_image *image = &machine->image;
    const vvm_pass *end = image->passes + VVM_COUNT(image, PASSES);
    double work = code_work(image->tick, VVM_COUNT(image, TICK), true) +
                  (VVM_COUNT(image, PLANES) + VVM_COUNT(image, STATES) +
                   VVM_COUNT(image, WATCHES) * VVM_MOST_NOTES * FAMILY_FACTOR);
    for (uint32_t index = 0; index < VVM_COUNT(image, PASSES); index++) {
        uint32_t runs = 1;
        for (const vvm_pass *last = image->passes + index; VVM_HAS(PLANES) && last < end; last++)
            runs += last->kind == VVM_PASS_REPEAT && last->second <= index ? most_rounds(image, last) - 1 : 0;
        work += pass_work(machine, &image->passes[index]) * runs;
    }
    return work;
}
