// One image takes over from another.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>

#define PARTS                                                \
    "use vis\nlevel = control 0.25\nclock = integrate 0.1\n" \
    "heap = feedback \"heap\" (\\prev -> prev + 1 / 64) { init = 0.125 }\n"

static running after_ten_ticks(const char *next_source, uint16_t width) {
    running old = machines_start(PARTS "screen = rgb level clock heap\n", 8, 8);
    vvm_set_input(old.machine, vvm_find_input(old.machine, "level"), 0.75);
    for (int tick = 0; tick < 10; tick++)
        vvm_advance(old.machine, 100000);
    running next = machines_start(next_source, width, 8);
    vvm_inherit(next.machine, old.machine);
    machines_stop(old);
    vvm_advance(next.machine, 100000);
    return next;
}

static void expect_colour(running effect, double red, double green, double blue) {
    const double wanted[] = {red, green, blue};
    for (size_t i = 0; i < 3; i++)
        cr_expect_float_eq(machines_sample(effect, i) / 65536.0, wanted[i], 1e-3, "channel %zu is %d", i,
                           machines_sample(effect, i));
    machines_stop(effect);
}

Test(replace, controls_states_and_feedbacks_carry_on) {
    expect_colour(after_ten_ticks("other = control 1\n" PARTS "screen = rgb heap (other * level) clock\n", 8),
                  0.125 + 11 / 64.0, 0.75, 0.1);
}

Test(replace, what_is_new_starts_afresh_but_the_clock_goes_on) {
    expect_colour(after_ten_ticks("use vis\ngain = control 0.25\n"
                                  "pile = feedback \"pile\" (\\prev -> prev + 1 / 64) { init = 0.125 }\n"
                                  "screen = rgb gain (time / 2) pile\n",
                                  8),
                  0.25, 0.5, 0.125 + 1 / 64.0);
}

Test(replace, a_feedback_of_another_size_starts_afresh) {
    expect_colour(after_ten_ticks(PARTS "screen = rgb level clock heap\n", 12), 0.75, 0.1, 0.125 + 1 / 64.0);
}

Test(replace, a_note_that_is_held_can_still_end) {
    running old = machines_start("keys = play \"pad\" !\"c4\"\nscreen = vis.grey (vis.held keys)\n", 2, 2);
    running next = machines_start(
        "other = control 0\nkeys = play \"pad\" !\"c4\"\nscreen = vis.grey (vis.held keys / 4 + other)\n", 2, 2);
    vvm_note(old.machine, "keys", 60, 100);
    vvm_note(old.machine, "keys", 64, 100);
    vvm_advance(old.machine, 100000);
    vvm_inherit(next.machine, old.machine);
    machines_stop(old);
    vvm_note(next.machine, "keys", 60, 0);
    vvm_advance(next.machine, 100000);
    expect_colour(next, 0.25, 0.25, 0.25);
}
