// What the player's tests share: effects compiled by voltac, and the commonest requests.
#pragma once

#include "tests/cli/drive.h"
#include "tests/player/rig.h"

// A rig that lasts as long as the test.
test_rig *effects_new_rig(void);
// `screen` is an expression, which may follow declarations that end with newlines. `use vis` is implied.
text effects_compile(const char *declarations, const char *screen);
// Expects the player to take it.
void effects_add(test_rig *rig, const char *name, const char *declarations, const char *screen);
int effects_set(test_rig *rig, const char *control, double value);
void effects_schedule(test_rig *rig, const char *name, double seconds, double fade, unsigned from, unsigned until);
// Expects the first light to have these codes, each within `slack`.
#define EXPECT_LIGHT(rig, red, green, blue, slack)                                                    \
    cr_expect(abs((rig)->shown[0] - (red)) <= (slack) && abs((rig)->shown[1] - (green)) <= (slack) && \
                  abs((rig)->shown[2] - (blue)) <= (slack),                                           \
              "it shows %d %d %d", (rig)->shown[0], (rig)->shown[1], (rig)->shown[2])
