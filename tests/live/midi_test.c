// MIDI, as bytes at the seam that every port's pass.
#include "tests/cli/drive.h"

#include <math.h>
#include <string.h>

DRIVE_SUITE(midi);

// Each line of `steps` is played, and then the field from 0 to 1 must be the next of `wanted`.
static void expect_values(const char *program, const char *flags, const char *steps, const double wanted[8]) {
    save("a.volta", program);
    save("steps", steps);
    drive(0,
          "printf '\\nscreen = vis.output [vis.srgb shown 0 0] { width = 1, height = 1 }' >>a.volta &&"
          "awk '{ gsub(/; */, \"\\n\"); print; print \"tick 1\\nsave \" NR \".png\" }' steps >script && voltac play "
          "a.volta --script script %s",
          flags);
    for (int line = 1; *steps; steps = strchr(steps, '\n') + 1, line++, wanted++) {
        const char *path = text_format(&test_memory, "%d.png", line);
        double found = (pixel_at(path, 1, 1, 0, 0) >> 16 & 255) / 255.0;
        cr_expect(fabs(found - *wanted) < 0.005, "%s: after line %d it is %g, not %g", program, line, found, *wanted);
    }
}

#define EXPECT(program, steps, ...) expect_values(program, "", steps, (const double[8]){__VA_ARGS__})

Test(midi, messages_survive_running_status_clocks_and_system_exclusive) {
    EXPECT("shown = midiCc 7",
           "midi 07 7f\nmidi b0 07 40\nmidi 07 f8 20\nmidi f0 07 7f f7 07 7f\nmidi b3 07\nmidi 7f\n", 0, 64 / 127.0,
           32 / 127.0, 32 / 127.0, 32 / 127.0, 1);
    EXPECT("shown = midiCc 7 { channel = 2 }", "midi b0 07 7f\nmidi b1 07 7f\n", 0, 1);
}

Test(midi, a_pair_of_controllers_has_fourteen_bits) {
    EXPECT("shown = (midiCc14 1 * 16383 - 8192) / 100", "midi b0 01 40\nmidi b0 21 32\nmidi b1 01 40\n", 0, 0.5, 0);
}

Test(midi, a_parameter_is_chosen_and_then_written) {
    EXPECT("shown = midiNrpn 300 * 16383 / 200",
           "midi b0 63 02 06 01\nmidi b0 62 2c 06 01\nmidi b0 26 0a\nmidi b0 60 00 60 00\nmidi b0 06 00 61 00\nmidi b0 "
           "65 00 64 00 06 01\n",
           0, 0.64, 0.69, 0.7, 0, 0);
}

Test(midi, bend_and_pressure_reach_their_ends_and_reset) {
    EXPECT("shown = 0.5 + midiBend / 2", "tick 1\nmidi e0 7f 7f\nmidi e0 00 00\nmidi b0 79 00\n", 0.5, 1, 0, 0.5);
    EXPECT("shown = midiPressure / 4 + midiPressure { note = 60 } / 2", "midi d0 7f\nmidi a0 3d 7f\nmidi a0 3c 7f\n",
           0.25, 0.25, 0.75);
}

Test(midi, keys_are_a_tracks_notes) {
    EXPECT("keys = midiIn { channel = 1 }\nshown = vis.held keys / 4 + vis.count keys / 100",
           "tick 1; midi 90 3c 7f 40 7f\nmidi 91 30 7f\nmidi 90 3c 00\nmidi 90 40 10\nedit a.volta\nmidi b0 7b 00\n",
           0.52, 0.52, 0.27, 0.28, 0.28, 0.03);
    EXPECT("shown = vis.red (vis.emit midiIn (\\n -> vis.grey n.vel) { release = 100ms })",
           "tick 1; midi 90 3c 7f; tick 90\nmidi 80 3c 00; tick 8\n", 1, 0);
    EXPECT("shown = if vis.level (midiIn { instrument = \"lead\" }) > 0.01 then 1 else 0",
           "tick 5\nmidi 90 3c 7f; tick 120\nedit a.volta; tick 5\nmidi 80 3c 00; tick 120\n", 0, 1, 1, 0);
}

Test(midi, the_sustain_pedal_holds_its_channels_notes) {
    const char *const held = "shown = vis.held midiIn / 4 + vis.count midiIn / 100";
    EXPECT(held,
           "tick 1; midi b0 40 40 90 3c 7f 3c 00 91 30 7f 30 00\nmidi 90 3c 7f 3c 00 3e 7f\nmidi b0 40 3f\n"
           "midi b0 40 7f 7b 00\nmidi b0 79 00\nmidi b0 40 7f 90 3c 7f 3c 00 b0 78 00\n",
           0.27, 0.54, 0.29, 0.29, 0.04, 0.05);
    // The zone has channels 2 and 3, so the master's pedal does not hold channel 4.
    EXPECT(held, "tick 1; midi b0 65 00 64 06 06 02 40 7f 92 3c 7f 3c 00 93 30 7f 30 00\nmidi b0 40 00\n", 0.27, 0.02);
}

Test(midi, a_zone_follows_its_newest_held_note) {
    EXPECT("shown = (mpe.midi + 1) / 200 + mpe.pressure / 2",
           "midi 90 3b 7f\nmidi 91 13 7f d1 7f\nmidi 92 27 7f\nmidi 82 27 00\nmidi 81 13 00\n", 0, 0.6, 0.2, 0.6, 0);
    EXPECT("shown = mpe.held / 4 + (mpe { zone = \"upper\" }).held / 10",
           "midi bf 65 00 64 06 06 02\nmidi 9d 30 7f\nmidi 9c 30 7f\n", 0, 0.1, 0.35);
    EXPECT("shown = mpe.slide / 2 + mpe.bend / 4 + mpe.vel / 4", "midi 91 30 7f\nmidi b1 4a 00 e1 7f 7f\n", 0.502, 0.5);
}

Test(midi, the_clock_gives_beats_and_a_tempo) {
    // A pulse each tick is 150 beats a minute.
    const char *const steps = "tick 1; midi fa f8; tick 1; midi f8; tick 1; midi f8\nmidi fc f8\nmidi f2 02 00 fb f8\n";
    EXPECT("shown = midiClock.beat", steps, 3 / 24.0, 2 / 24.0, 13 / 24.0);
    EXPECT("shown = if midiClock.running then midiClock.tempo / 300 else 0", steps, 0.5, 0, 0.5);
}

Test(midi, a_controller_takes_over_only_near_the_value_or_across_it) {
    EXPECT("shown = control 0.5 { cc = 7 }",
           "midi b0 07 00\nmidi b0 07 20\nmidi b0 07 60\nmidi b0 07 7f\nset shown=0.25; midi b0 07 70\nmidi b0 07 "
           "22\nmidi b0 07 40\n",
           0.5, 0.5, 96 / 127.0, 1, 0.25, 34 / 127.0, 64 / 127.0);
    expect_values("shown = control 0 { cc = 7 }", "--cc shown=9", "midi b0 07 01 07 7f\nmidi b0 09 01 09 7f\n",
                  (const double[8]){0, 1});
}
