// One image takes over from another.
#include "tests/vm/machines.h"

#include <criterion/criterion.h>

#define PARTS                                                \
    "use vis\nlevel = control 0.25\nclock = integrate 0.1\n" \
    "heap = feedback \"heap\" (\\prev -> prev + 1 / 64) { init = 0.125 }\n"

// Starts `source` in place of `old`, which is then freed, so that the sanitizer sees any later use of it.
static vvm *replace(vvm *old, const char *source, uint16_t width, uint16_t height) {
    arena older = machines_memory;
    machines_memory = (arena){0};
    vvm *next = machines_start(source, width, height);
    vvm_inherit(next, old);
    arena_release(&older);
    return next;
}

static vvm *after_ten_ticks(const char *next_source, uint16_t width) {
    vvm *old = machines_start(PARTS "screen = rgb level clock heap\n", 8, 8);
    vvm_set_input(old, vvm_find_input(old, "level"), 0.75);
    for (int tick = 0; tick < 10; tick++)
        vvm_advance(old, 100000);
    return replace(old, next_source, width, 8);
}

Test(replace, controls_states_and_feedbacks_carry_on) {
    machines_expect_next(after_ten_ticks("other = control 1\n" PARTS "screen = rgb heap (other * level) clock\n", 8),
                         0.125 + 11 / 64.0, 0.75, 0.1);
}

Test(replace, what_is_new_starts_afresh_but_the_clock_goes_on) {
    machines_expect_next(after_ten_ticks("use vis\ngain = control 0.25\n"
                                         "pile = feedback \"pile\" (\\prev -> prev + 1 / 64) { init = 0.125 }\n"
                                         "screen = rgb gain (time / 2) pile\n",
                                         8),
                         0.25, 0.5, 0.125 + 1 / 64.0);
}

Test(replace, a_feedback_of_another_size_starts_afresh) {
    machines_expect_next(after_ten_ticks(PARTS "screen = rgb level clock heap\n", 12), 0.75, 0.1, 0.125 + 1 / 64.0);
}

Test(replace, a_note_that_is_held_can_still_end) {
    vvm *old = machines_start("keys = play \"pad\" !\"c4\"\nscreen = vis.grey (vis.held keys)\n", 2, 2);
    vvm_note(old, "keys", 60, 100);
    vvm_note(old, "keys", 64, 100);
    vvm_advance(old, 100000);
    vvm *next = replace(
        old, "other = control 0\nkeys = play \"pad\" !\"c4\"\nscreen = vis.grey (vis.held keys / 4 + other)\n", 2, 2);
    vvm_note(next, "keys", 60, 0);
    machines_expect_next(next, 0.25, 0.25, 0.25);
}
