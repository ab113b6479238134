// Works out from a WLED controller's settings what it expects of a stream.
#pragma once

#include "runtime/lights/wled.h"

enum { WLED_NO_LIGHT = UINT16_MAX };

typedef struct {
    unsigned lights;        // The number that it takes.
    unsigned width, height; // Their shape. A strip may follow a matrix, so there may be more lights than this.
    bool white;             // Every strip has a white channel that WLED leaves to the sender.
    bool is_part;           // The stream goes to a main segment that has only some of the controller's lights.
    double gamma;           // The power to which WLED raises streamed values, or 0 if it leaves them alone.
    bool rearranges;        // WLED moves streamed pixels through a 2D set-up or a ledmap.
    // If WLED has such a map and does not apply it to streams, this has the place on the wire of each of the lights, or
    // WLED_NO_LIGHT. Otherwise it is NULL. The caller frees it.
    uint16_t *places;
} wled_layout;

// Fails with FAILURE_REFUSED if the controller is set up so that it would spoil any picture.
bool wled_ask_layout(const light_target *target, const atomic_bool *cancel, wled_layout *out, failure *why);
