// The reports that `voltac FILE` prints. Each appends to `out`, and adds the same to the JSON document.
#pragma once

#include "tools/voltac/job.h"

// The image's size, and its memory and instructions on a microcontroller with the job's size, layer and --ram.
void firmware_report(cli_job *job, bytecode_image image, text *out);

// Lists the lines of the source that need floats, and why.
void firmware_explain_floats(cli_job *job, bytecode_image image, text *out);

// --dump-events: the notes that the program's tracks start.
void events_dump(cli_job *job, text *out);
