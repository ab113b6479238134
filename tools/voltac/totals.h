// The `totals` of an export's manifest: counts of the notes, the scans' strokes and the layers' changes.
#pragma once

#include "runtime/audio/tally.h"
#include "tools/voltac/soundtrack.h"

// The tallies are from before the export's first frame and after its last. The job's arena owns the result.
json_t *totals_list(cli_job *job, sample_span span, audio_tally before, audio_tally after);
