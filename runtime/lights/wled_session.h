// Looks after a WLED controller during a stream, on a thread of its own, so that a slow or absent one holds up no
// other. The thread asks for the layout until it has it, and at the end switches the controller off.
#pragma once

#include "runtime/lights/wled_layout.h"

typedef struct wled_session wled_session;

// The target must outlive the session. Returns NULL if there is no memory or thread for it.
wled_session *wled_session_open(const light_target *target);
// Waits until the controller has been asked once.
void wled_session_settle(wled_session *self);
// Returns the layout, which lasts as long as the session. Until there is one it returns NULL, with the latest failure.
const wled_layout *wled_session_layout(wled_session *self, failure *why);
// Starts to end the session, and returns at once. Accepts NULL.
void wled_session_leave(wled_session *self, bool switches_off);
// Waits for the end, which wled_session_leave must have started. Accepts NULL.
void wled_session_close(wled_session *self);
