// A window, on a thread of its own, so that waiting for the display never holds a tick up.
#ifndef VOLTA_RUNTIME_DEVICES_WINDOW_H
#define VOLTA_RUNTIME_DEVICES_WINDOW_H

#include "runtime/draw/executor.h"
#include "runtime/media/picture.h"

// Any other key is its character, without Shift; a digit is that of its place on an American keyboard.
enum { WINDOW_CLOSED = 256, WINDOW_UP, WINDOW_DOWN, WINDOW_LEFT, WINDOW_RIGHT, WINDOW_HOME };

enum { WINDOW_CAPTION_BYTES = 4096 };

typedef struct {
    int code;
    bool shifted;
} window_key;

typedef struct {
    const char *title;
    uint32_t width, height; // Of the picture, which the window fits to itself.
    unsigned display;       // From 0.
    bool full_screen;       // The key F changes it.
} window_options;

typedef struct live_window live_window;

live_window *window_open(const window_options *options, exec_error *error);
// Copies both. The caption's lines are drawn over the top left.
void window_show(live_window *self, const picture *frame, const char *caption);
bool window_next_key(live_window *self, window_key *out);
// Accepts NULL.
void window_close(live_window *self);

#endif
