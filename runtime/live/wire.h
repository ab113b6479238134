// The show's picture as samples for lights: corrected by the global flags, then sent and drawn as a preview.
#pragma once

#include "runtime/live/controllers.h"

enum { WIRE_PREVIEW_WIDTH = 960, WIRE_PREVIEW_HEIGHT = 720 };

typedef struct {
    wire_options options;
    live_controllers *controllers;
    vvm_wire correction;
    uint16_t curve[257];
    uint32_t frames;
    vvm_layer layer; // The layer from which the samples were made.
    uint8_t *samples;
    picture preview;
    bool warned; // Of a limit on current that is too low.
    bool previewed;
} live_wire;

// It must not move from then on. A zeroed one may be closed.
bool wire_open(live_wire *wire, const wire_options *options, const live_log *log);
void wire_close(live_wire *wire);

// Corrects the show's picture and sends it. Just after an edit, when there is none yet, it resends the last one.
void wire_send(live_wire *wire, live_show *show);
// The samples that were sent last. They are NULL if there are none.
light_frame wire_frame(const live_wire *wire, const live_show *show);
// Draws the samples that were sent last as separate lights. Returns NULL if there are none.
const picture *wire_preview(live_wire *wire, const live_show *show, double seconds);
