// Builds each octave's sawtooth from the one above it, by adding the next harmonics.
#include "runtime/audio/voice.h"

#include "ir/maths.h"
#include "runtime/audio/block.h"

void waves_fill(wave_bank *bank) {
    float *sine = bank->saws[0].points;
    for (int i = 0; i <= WAVE_LENGTH; i++)
        sine[i] = (float)sin(IR_TAU * (i % WAVE_LENGTH) / WAVE_LENGTH);
    for (int octave = 1; octave < WAVE_OCTAVES; octave++) {
        bank->saws[octave] = bank->saws[octave - 1];
        for (unsigned harmonic = (1U << (octave - 1)) + 1; harmonic <= 1U << octave; harmonic++) {
            float amplitude = 1 / (float)harmonic;
            for (unsigned i = 0; i <= WAVE_LENGTH; i++)
                bank->saws[octave].points[i] += amplitude * sine[i * harmonic % WAVE_LENGTH];
        }
    }
    bank->filled = true;
}

const wave *waves_saw(const wave_bank *bank, double hertz) {
    int octave = WAVE_OCTAVES - 1;
    while (octave > 0 && ldexp(hertz, octave) >= AUDIO_RATE / 2.0)
        octave--;
    return &bank->saws[octave];
}
