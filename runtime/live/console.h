// The window's keys, and the caption that shows the knobs and the last error.
#pragma once

#include "runtime/devices/window.h"

struct live_player;

typedef struct {
    enum { CONSOLE_ERRORS, CONSOLE_KNOBS, CONSOLE_HIDDEN, CONSOLE_MODES } mode;
    unsigned chosen; // The index of the selected knob.
    char notice[sizeof(failure)];
    double noticed;
    char caption[WINDOW_CAPTION_BYTES];
} live_console;

void console_press(struct live_player *player, window_key key);
const char *console_caption(struct live_player *player);
