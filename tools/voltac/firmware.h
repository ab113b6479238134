// What someone who builds a firmware needs of an image: its bytes as C, and what it will cost.
#ifndef VOLTA_TOOLS_VOLTAC_FIRMWARE_H
#define VOLTA_TOOLS_VOLTAC_FIRMWARE_H

#include "tools/voltac/job.h"

// A header that defines the array NAME_image, where NAME comes from the file that it is written to.
text firmware_array(cli_job *job, bytecode_image image);

// The effect as C, with its functions named likewise, and quickest for the layer of --width and --channels.
text firmware_native(cli_job *job, bytecode_image image);

// The image's size, and its memory and instructions on a microcontroller with the job's size, layer and --ram.
void firmware_report(cli_job *job, bytecode_image image, text *out);

// Lists the lines of the source that need floats, and why.
void firmware_explain_floats(cli_job *job, bytecode_image image, text *out);

#endif
