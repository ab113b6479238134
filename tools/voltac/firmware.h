// What an image will cost on a microcontroller.
#ifndef VOLTA_TOOLS_VOLTAC_FIRMWARE_H
#define VOLTA_TOOLS_VOLTAC_FIRMWARE_H

#include "tools/voltac/job.h"

// The image's size, and its memory and instructions on a microcontroller with the job's size, layer and --ram.
void firmware_report(cli_job *job, bytecode_image image, text *out);

// Lists the lines of the source that need floats, and why.
void firmware_explain_floats(cli_job *job, bytecode_image image, text *out);

#endif
