// Steps take real time: the picture follows the clock whatever the frame rate, and however long it has run.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>
#include <math.h>

enum { LIGHTS = 16, MILLISECOND = 1000 };

static const char waves[] = "use vis\n"
                            "screen = rgb (0.5 + 0.5 * sin (3 * uv.x + 2 * time)) (noise { z = time })\n"
                            "  (abs (2 * fract (ramp + integrate 0.7) - 1))\n";

// It walks across the moment a millisecond at a time. No channel moves by more than 2 in a second.
static void expect_smooth_at(uint64_t milliseconds) {
    vvm *effect = machines_start(waves, LIGHTS, 1);
    vvm_advance(effect, 0);
    for (uint64_t left = (milliseconds - 10) * MILLISECOND, step; left; left -= step) {
        step = left < UINT32_MAX ? left : UINT32_MAX;
        vvm_advance(effect, (uint32_t)step);
    }
    for (uint64_t now = milliseconds - 9; now < milliseconds + 10; now++) {
        int before[3 * LIGHTS], most[3] = {0};
        for (int i = 0; i < 3 * LIGHTS; i++)
            before[i] = machines_sample(effect, i);
        vvm_advance(effect, MILLISECOND);
        for (int i = 0; i < 3 * LIGHTS; i++)
            most[i % 3] = (int)fmax(most[i % 3], abs(machines_sample(effect, i) - before[i]));
        for (int channel = 0; channel < 3; channel++)
            cr_expect(most[channel] > 10 && most[channel] < 2 * 65.535, "channel %d moves by %d", channel,
                      most[channel]);
        double x = 1.0 / LIGHTS - 1;
        cr_expect_float_eq(machines_sample(effect, 0) / 65535.0, 0.5 + 0.5 * sin(3 * x + 2 * ((double)now / 1000)),
                           2e-4);
    }
}

Test(time, nothing_jumps_where_16_bits_of_milliseconds_turn_negative) { expect_smooth_at(32768); }
Test(time, nothing_jumps_where_16_bits_of_seconds_turn_negative) { expect_smooth_at(32768000); }
Test(time, nothing_jumps_where_32_bits_of_milliseconds_wrap) { expect_smooth_at(1ULL << 32); }

// A spot that was lit on the first tick, after a second of drifting and fading: its light and its centre.
static void drift(uint32_t rate, double *light, double *centre) {
    vvm *effect =
        machines_start("use vis\nscreen = feedback \"f\" (\\prev -> if tick == 0 then #fff * disc (-0.5, 0) 0.1\n"
                       "  else prev |> advect (0.8, 0) |> halfLife 500ms)\n",
                       64, 1);
    double sums[2] = {0}, moment = 0;
    for (uint32_t frame = 0; frame <= rate; frame++) {
        vvm_advance(effect, 1000000 / rate);
        for (int i = 0; i < 64 && frame % rate == 0; i++) {
            sums[frame / rate] += machines_sample(effect, 3 * i);
            moment += frame ? machines_sample(effect, 3 * i) * ((i + 0.5) / 32 - 1) : 0;
        }
    }
    *light = sums[1] / sums[0];
    *centre = moment / sums[1];
}

Test(time, an_effect_is_alike_at_25_and_400_frames_a_second) {
    for (uint32_t rate = 25; rate <= 400; rate *= 16) {
        double light, centre;
        drift(rate, &light, &centre);
        cr_expect_float_eq(light, 0.25, 0.02, "%g of the light is left at %u", light, rate);
        cr_expect_float_eq(centre, 0.3, 0.01, "it is at %g at %u", centre, rate);
    }
}
