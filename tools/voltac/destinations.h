// Refuses a command line whose outputs would be lost, be mixed up, or not be what their paths say.
#pragma once

#include "runtime/engine/assets.h"
#include "tools/voltac/request.h"

void destinations_check(workspace *ws, const cli_request *request);

// Refuses each output path that the loaded program reads. It also removes the path from the request, because diff
// writes its report even after an error.
void destinations_spare(workspace *ws, cli_request *request, const asset_set *assets);

// Whether standard output carries a file other than -o's.
bool destinations_fill_stream(const cli_request *request);

// Whether render's frames all go to this path itself, and not into a folder there.
bool destinations_takes_frames(const char *path);
