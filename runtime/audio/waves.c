// Builds each octave's waves from those of the one above it, by adding the next harmonics.
#include "runtime/audio/waves.h"

#include "ir/maths.h"
#include "runtime/audio/block.h"

// Of half the sample rate. With the Blackman window, all that lies above half the rate is then 70 dB down.
#define SINC_CUTOFF 0.82

static void add_harmonic(wave *to, const wave *sine, unsigned harmonic, float amplitude) {
    for (unsigned i = 0; i <= WAVE_LENGTH; i++)
        to->points[i] += amplitude * sine->points[i * harmonic % WAVE_LENGTH];
}

static void fill_sinc(float *sinc) {
    sinc[0] = (float)SINC_CUTOFF;
    for (int i = 1; i < SINC_REACH * SINC_STEPS; i++) {
        const double angle = IR_TAU / 2 * i / SINC_STEPS, across = angle / SINC_REACH;
        sinc[i] = (float)(sin(SINC_CUTOFF * angle) / angle * (0.42 + 0.5 * cos(across) + 0.08 * cos(2 * across)));
    }
}

void waves_fill(wave_bank *bank) {
    wave *sine = &bank->saws[0];
    for (int i = 0; i <= WAVE_LENGTH; i++)
        sine->points[i] = (float)sin(IR_TAU * (i % WAVE_LENGTH) / WAVE_LENGTH);
    bank->triangles[0] = *sine;
    for (int octave = 1; octave < WAVE_OCTAVES; octave++) {
        bank->saws[octave] = bank->saws[octave - 1];
        bank->triangles[octave] = bank->triangles[octave - 1];
        for (unsigned harmonic = (1U << (octave - 1)) + 1; harmonic <= 1U << octave; harmonic++) {
            add_harmonic(&bank->saws[octave], sine, harmonic, 1 / (float)harmonic);
            if (harmonic % 2)
                add_harmonic(&bank->triangles[octave], sine, harmonic,
                             (harmonic % 4 == 1 ? 1.0F : -1.0F) / (float)(harmonic * harmonic));
        }
    }
    fill_sinc(bank->sinc);
    bank->filled = true;
}

int waves_octave(double hertz) {
    int octave = WAVE_OCTAVES - 1;
    while (octave > 0 && hertz * (1 << octave) >= AUDIO_RATE / 2.0)
        octave--;
    return octave;
}
