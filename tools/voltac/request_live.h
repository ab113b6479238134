// The flags that only play and stream have.
#ifndef VOLTA_TOOLS_VOLTAC_REQUEST_LIVE_H
#define VOLTA_TOOLS_VOLTAC_REQUEST_LIVE_H

#include "tools/voltac/request.h"

// Returns NULL, or what the flag takes if that is not what it got.
const char *request_read_live(arena *memory, flag_id flag, const char *typed, live_request *out);
// Checks that they make sense together, and fills in those that were not given.
void request_settle_live(workspace *ws, cli_request *request);

#endif
