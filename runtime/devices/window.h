// A window. It runs on the main thread, as macOS requires. The show runs on another, so that waiting for the display
// never holds a tick up.
#pragma once

#include "ir/base/failure.h"
#include "runtime/media/picture.h"

// Any other key is its character, without Shift; a digit is that of its place on an American keyboard.
enum { WINDOW_CLOSED = 256, WINDOW_UP, WINDOW_DOWN, WINDOW_LEFT, WINDOW_RIGHT, WINDOW_HOME };

enum { WINDOW_CAPTION_BYTES = 4096 };

typedef struct {
    int code;
    bool shifted;
} window_key;

typedef struct {
    double share[2]; // Its place in the picture, from 0 at the top left to 1 at the bottom right.
    bool is_down;
} window_pointer;

typedef struct {
    const char *title;
    uint32_t width, height; // The picture's size. It is scaled to fit the window.
    unsigned display;       // From 0.
    bool full_screen;       // The key F changes it.
} window_options;

typedef struct live_window live_window;

// The main thread calls this. It runs `client` on a new thread, serves the window for it, and returns when the client
// has. It fails only if the client could not be started.
typedef void window_client(void *argument, live_window *window);
bool window_host(window_client *client, void *argument, failure *error);

// The client calls the rest. It may open the window once.
bool window_open(live_window *self, const window_options *options, failure *error);
// Copies the frame and the caption, whose lines are drawn over the top left.
void window_show(live_window *self, const picture *frame, const char *caption);
bool window_next_key(live_window *self, window_key *out);
// Returns false if the mouse has done nothing since the last call. A click that fell between two calls is down for one.
bool window_take_pointer(live_window *self, window_pointer *out);
void window_close(live_window *self);
