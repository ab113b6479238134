// Refuses a command line whose outputs would be lost, be mixed up, or not be what their paths say.
#pragma once

#include "tools/voltac/session.h"

void destinations_check(workspace *ws, const cli_request *request);

// Tells the writer of the files that the command line names for reading.
void destinations_protect_inputs(const cli_request *request, file_writer *writer);
// Refuses each path on the command line that the writer does not allow, and returns false if there is one. It also
// removes the path from the request, because diff writes its report even after an error.
bool destinations_allowed(cli_session *session);

// Whether standard output carries a file other than -o's.
bool destinations_fill_stream(const cli_request *request);

// Whether render's frames all go to this path itself, and not into a folder there.
bool destinations_takes_frames(const char *path);

// Whether two paths lead to one file, which need not exist yet. A device such as /dev/null may take any number of
// files.
bool destinations_collide(arena *memory, const char *one, const char *other);
