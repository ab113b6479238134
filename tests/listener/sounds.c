// The test sounds. Each is made at the desktop's rate, filtered, and then sampled at the microphone's.
#include "tests/listener/rig.h"

enum { OFFSET = -3000, REACH = 48, STEPS = 256 }; // The filter reaches that many samples each way, in steps this fine.

static void make_drums(float *out) {
    audio_engine *engine = audio_open(rig_compile("kick = play \"kick\" !\"c2*4\" { gain = 0.6 }\n"
                                                  "snare = play \"snare\" !\"~ c2 ~ c2\" { gain = 0.4 }\n"
                                                  "hat = play \"hat\" !\"[~ c2]*4\" { gain = 0.8 }\nscreen = 0"),
                                      0);
    for (size_t i = 0; i < SOUND_SAMPLES; i++) {
        float pair[2];
        audio_render(engine, pair, 1);
        out[i] = pair[0];
    }
    audio_close(engine);
}

// The sound starts after a little silence, and away from any tick.
static float *make_raw(sound_kind kind) {
    enum { START = 5000 };
    float *out = ARENA_NEW(&rig_memory, float, START + SOUND_SAMPLES);
    uint32_t random = 1;
    for (size_t i = 0; i < SOUND_SAMPLES && kind == SOUND_TONES; i++) {
        static const double hertz[] = {82.4, 196, 311.1, 1046.5, 2960, 5274}, sizes[] = {0.7, 0.3, 0.02, 0.5, 0.1, 0.4};
        const size_t note = i / 16000 % 6;
        const double seconds = (double)(i % 16000) / AUDIO_RATE, fade = fmin(1, fmin(seconds, 0.3 - seconds) / 0.005);
        out[START + i] = (float)(fmax(fade, 0) * sizes[note] * sin(IR_TAU * hertz[note] * seconds));
    }
    for (size_t i = 0; i < SOUND_SAMPLES && kind == SOUND_NOISE; i++) {
        random = random * 1664525 + 1013904223;
        out[START + i] = (float)((random / 0x1p32 - 0.5) * (i < SOUND_SAMPLES / 2 ? 0.02 : 0.7));
    }
    if (kind == SOUND_DRUMS)
        make_drums(out + START);
    return out;
}

// The filtered sound at a place that is counted in the desktop's samples.
static float sample_at(const float *raw, float (*filter)[2 * REACH], double place) {
    const size_t steps = (size_t)llround(place * STEPS), whole = steps / STEPS;
    float sum = 0;
    for (size_t i = 0; i < (size_t)2 * REACH && whole >= REACH; i++)
        sum += raw[whole + i + 1 - REACH] * filter[steps % STEPS][i];
    return sum;
}

sound sound_make(sound_kind kind, uint32_t rate) {
    // A sinc under Blackman's window, whose stop band starts at half the rate.
    float(*filter)[2 * REACH] = arena_allocate(&rig_memory, STEPS, sizeof *filter);
    const double cutoff = (rate / 2.0 - 1400) / AUDIO_RATE;
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < 2 * REACH; i++) {
            const double x = i + 1 - REACH - (double)step / STEPS, angle = IR_TAU * cutoff * x, turn = x / (2 * REACH);
            filter[step][i] = (float)(2 * cutoff * (x != 0 ? sin(angle) / angle : 1) *
                                      (0.42 + 0.5 * cos(IR_TAU * turn) + 0.08 * cos(2 * IR_TAU * turn)));
        }
    }
    const float *raw = make_raw(kind);
    const size_t count = (size_t)SOUND_TICKS * rate / TICK_RATE;
    sound made = {ARENA_NEW(&rig_memory, float, SOUND_SAMPLES), ARENA_NEW(&rig_memory, int16_t, count), rate};
    for (size_t i = 0; i < SOUND_SAMPLES && kind != SOUND_SILENCE; i++)
        made.desktop[i] = sample_at(raw, filter, (double)i);
    for (size_t i = 0; i < count; i++)
        made.device[i] = (int16_t)(OFFSET + lroundf(32768 * sample_at(raw, filter, (double)i * AUDIO_RATE / rate)));
    return made;
}

void sound_settle(vvm_microphone *microphone, uint32_t rate) {
    int16_t quiet[50];
    for (size_t i = 0; i < COUNT_OF(quiet); i++)
        quiet[i] = OFFSET;
    for (size_t i = 0; i < 4 * (size_t)rate; i += COUNT_OF(quiet))
        vvm_microphone_hear(microphone, quiet, COUNT_OF(quiet));
}

void sound_play(const sound *self, vvm_microphone *microphone, size_t from_tick, size_t to_tick) {
    const size_t start = from_tick * self->rate / TICK_RATE;
    vvm_microphone_hear(microphone, self->device + start, to_tick * self->rate / TICK_RATE - start);
}
