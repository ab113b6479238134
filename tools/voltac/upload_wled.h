// The part of `voltac upload` that is for --to wled://. Each function returns false after reporting an error.
#pragma once

#include "tools/voltac/parcels.h"

// Asks the controller what it is, and compiles for that.
bool upload_wled_compile(cli_session *session, parcel_set *set, failure *why);
bool upload_wled_send(cli_session *session, const parcel *each, failure *why);
