// Synthesises one note. The work for each sample is arithmetic and table reads alone.
#include "runtime/audio/voice.h"

#include "ir/maths.h"
#include "runtime/audio/block.h"

#define INAUDIBLE 1e-4 // -80 dB
#define HALF_TURN 0x80000000U
#define SIDE_LEVEL 0.3 // Of each detuned saw. At a half, the two would cancel the note as they drift.
enum { HIGHEST_CUTOFF = 18000 };

static double prewarp(double hertz) { return tan(IR_TAU / 2 * fmin(hertz, HIGHEST_CUTOFF) / AUDIO_RATE); }

static double fall(falling *level) {
    double now = level->value;
    level->value *= level->factor;
    return now;
}

voice voice_start(const instrument *sound, const wave_bank *bank, double midi, double length, uint32_t seed) {
    double hertz = sound->pitch.hertz > 0 ? sound->pitch.hertz : 440 * exp2((midi - 69) / 12);
    double detune = exp2(sound->detune / 1200);
    double cutoff = sound->filter.hertz + sound->filter.harmonic * hertz;
    return (voice){
        .sound = sound,
        .sine = waves_sine(bank),
        .saw = waves_saw(bank, hertz * detune * (1 + sound->pitch.start)),
        .length = sound->envelope.release > 0 ? length : INFINITY,
        .step = hertz / AUDIO_RATE * 0x1p32,
        .midi = midi,
        .velocity = 1,
        .detune = detune,
        .phases = {0, UINT32_MAX / 5, UINT32_MAX / 7 * 6}, // Apart, or each note would start with their peaks joined.
        .noise = seed * VVM_HASH_X | 1,
        .cutoff = prewarp(cutoff),
        .bend = {sound->pitch.start, audio_decay(sound->pitch.time)},
        .sweep = {prewarp(cutoff * (1 + sound->filter.sweep)) - prewarp(cutoff), audio_decay(sound->filter.time)},
        .decay = {1 - sound->envelope.sustain, audio_decay(sound->envelope.decay)},
        .release = {1, audio_decay(sound->envelope.release)},
    };
}

// Marsaglia's xorshift, in [-1, 1).
static double next_noise(uint32_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state * 0x1p-31 - 1;
}

static double next_source(voice *note) {
    const instrument *sound = note->sound;
    uint32_t *phases = note->phases;
    double step = note->step * (1 + fall(&note->bend));
    double saw = wave_read(note->saw, phases[0]);
    double sum = sound->sine * wave_read(note->sine, phases[0]) + sound->saw * saw;
    if (sound->square > 0) // Half a turn later the odd harmonics are inverted, so the even ones cancel.
        sum += sound->square * (saw - wave_read(note->saw, phases[0] + HALF_TURN)) / 2;
    if (sound->detune > 0) {
        sum += sound->saw * (wave_read(note->saw, phases[1]) + wave_read(note->saw, phases[2])) * SIDE_LEVEL;
        phases[1] += (uint32_t)(step * note->detune);
        phases[2] += (uint32_t)(step / note->detune);
    }
    if (sound->noise > 0)
        sum += sound->noise * next_noise(&note->noise);
    phases[0] += (uint32_t)step;
    return sum;
}

// A two-pole state-variable filter with trapezoidal integrators, which stays stable while its cutoff moves.
static double next_filtered(voice *note, double input) {
    double gain = note->cutoff + fall(&note->sweep), damping = 1 / note->sound->filter.resonance + gain;
    double high = (input - damping * note->band - note->low) / (1 + gain * damping);
    double band = note->band + gain * high, low = note->low + gain * band;
    note->band = band + gain * high;
    note->low = low + gain * band;
    return note->sound->filter.high_pass ? high : low;
}

static double next_level(voice *note) {
    double attack = note->sound->envelope.attack * AUDIO_RATE;
    double level = note->sound->envelope.sustain + fall(&note->decay);
    if (note->age >= note->length)
        level *= fall(&note->release);
    note->age++;
    return note->age < attack ? level * note->age / attack : level;
}

void voice_release(voice *note) {
    if (note->sound && note->sound->envelope.release > 0)
        note->length = fmin(note->length, note->age);
}

double voice_loudness(const voice *note) {
    return note->sound ? (note->sound->envelope.sustain + note->decay.value) * note->release.value : 0;
}

void voice_play(voice *note, double *out, size_t count) {
    if (!note->sound)
        return;
    voice playing = *note; // A copy can stay in registers, as `out` cannot alias it.
    for (size_t i = 0; i < count; i++) {
        double sample = next_source(&playing);
        if (playing.sound->filter.resonance > 0)
            sample = next_filtered(&playing, sample);
        out[i] += sample * next_level(&playing) * playing.velocity;
    }
    playing.bend.value = audio_settle(playing.bend.value);
    playing.sweep.value = audio_settle(playing.sweep.value);
    playing.decay.value = audio_settle(playing.decay.value);
    *note = voice_loudness(&playing) < INAUDIBLE ? (voice){0} : playing;
}
