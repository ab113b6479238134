// --dump-events: the notes that a program's tracks start.
#ifndef VOLTA_TOOLS_VOLTAC_EVENTS_H
#define VOLTA_TOOLS_VOLTAC_EVENTS_H

#include "tools/voltac/job.h"

// Appends a table to `out`, and the same to the session's document.
void events_dump(cli_job *job, text *out);

#endif
