// A look-ahead limiter. The gain is the least that any frame within the look-ahead allows, averaged over that same
// length, so it slopes gently and is never more than a frame allows.
#include "runtime/audio/master.h"

// -1.3 dB. The rest is for peaks between the phases, and for those that the moving gain makes.
#define CEILING 0.861
#define RELEASE_SECONDS 0.1
#define GAIN_STEPS 0x1p32 // Gains are whole numbers of these parts, so that their running sum is exact.

// Frames beyond the one going out that have been taken from the engine.
enum { LEAD = MASTER_LOOK_AHEAD + MASTER_REACH };

// The highest that the wave goes from frame `at` to the next, by windowed-sinc interpolation.
static double true_peak(const master *mix, size_t at) {
    master_phases sums[4] = {{0}}; // Both halves of the phases, on the left and then on the right.
    for (size_t i = 0; i < 2 * (size_t)MASTER_REACH; i++) {
        const float *frame = mix->frames[(at + 1 + i - MASTER_REACH) % MASTER_RING];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            sums[k] += mix->taps[i][k % 2] * frame[k / 2];
    }
    float peak = 0;
    for (int k = 0; k < 2 * MASTER_PHASES; k++)
        peak = fabsf(sums[k / 4][k % 4]) > peak ? fabsf(sums[k / 4][k % 4]) : peak;
    return peak;
}

static void take_frame(master *mix) {
    mix->source(mix->user, mix->frames[mix->taken % MASTER_RING]);
    size_t at = mix->taken++ - MASTER_REACH;
    double peak = true_peak(mix, at), last = mix->held[(at - 1) % MASTER_RING];
    mix->allowed[at % MASTER_RING] = peak > CEILING ? floor(GAIN_STEPS * CEILING / peak) / GAIN_STEPS : 1;
    size_t candidates = at - mix->strictest > MASTER_LOOK_AHEAD ? MASTER_LOOK_AHEAD + 1 : 1;
    mix->strictest = candidates > 1 ? at - MASTER_LOOK_AHEAD : mix->strictest;
    while (candidates--)
        if (mix->allowed[(at - candidates) % MASTER_RING] <= mix->allowed[mix->strictest % MASTER_RING])
            mix->strictest = at - candidates;
    double released = 1 - floor(GAIN_STEPS * (1 - last) * mix->release) / GAIN_STEPS;
    mix->held[at % MASTER_RING] = fmin(released, mix->allowed[mix->strictest % MASTER_RING]);
    mix->held_sum += mix->held[at % MASTER_RING] - mix->held[(at - MASTER_LOOK_AHEAD) % MASTER_RING];
}

static void play_engine(void *engine, float frame[2]) { audio_render(engine, frame, 1); }

void master_start(master *mix, audio_engine *engine) { master_start_from(mix, play_engine, engine); }

void master_start_from(master *mix, master_source *source, void *user) {
    *mix = (master){
        .source = source, .user = user, .held_sum = MASTER_LOOK_AHEAD, .release = audio_decay(RELEASE_SECONDS)};
    for (size_t i = 0; i < MASTER_RING; i++)
        mix->allowed[i] = mix->held[i] = 1;
    for (int phase = 0; phase < MASTER_PHASES; phase++) {
        for (int i = 0; i < 2 * MASTER_REACH; i++) {
            double angle = IR_TAU / 2 * (i + 1 - MASTER_REACH - (double)phase / MASTER_PHASES);
            mix->taps[i][phase / 4][phase % 4] =
                angle == 0 ? 1 : (float)(sin(angle) / angle * (0.5 + 0.5 * cos(angle / MASTER_REACH)));
        }
    }
    while (mix->taken < LEAD - 1)
        take_frame(mix);
}

void master_render(master *mix, float *stereo, size_t frames) {
    for (size_t frame = 0; frame < frames; frame++) {
        take_frame(mix);
        size_t at = mix->taken - LEAD;
        for (int channel = 0; channel < 2; channel++)
            *stereo++ = (float)(mix->frames[at % MASTER_RING][channel] * (mix->held_sum / MASTER_LOOK_AHEAD));
    }
}
