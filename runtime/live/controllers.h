// The controllers that a show is sent to: their outlets, what WLED says of itself, and the current that they share.
#pragma once

#include "runtime/lights/encoder.h"
#include "runtime/live/show.h"

typedef struct {
    const light_target *targets;
    uint32_t target_count;
    double brightness, most_amps; // most_amps is 0 for no limit.
    double gamma;                 // Or 0, for linear light.
    vvm_dither dither;
} wire_options;

typedef struct live_controllers live_controllers;

// Starts to ask each WLED controller what it expects. The options must outlive the result. Returns NULL after
// reporting why.
live_controllers *controllers_open(const wire_options *options, const live_log *log);
// Before the show loads its programs: waits for the WLED controllers' first answers, and gives the show the size and
// the channels that the controllers need. The show's setup must list each binding that a fixture reads. Returns false
// after reporting why a controller is unusable.
bool controllers_prepare(live_controllers *self, live_show *show);
// Takes the next picture. `samples` are its lights as the global flags correct them.
void controllers_take(live_controllers *self, live_show *show, const vvm_layer *layer, const light_frame *samples,
                      uint32_t frame);
// Sends the picture that was taken last.
void controllers_send(live_controllers *self, const live_log *log);
// Makes every light that has been sent to dark. Accepts NULL.
void controllers_close(live_controllers *self);
