// The part of a song that an export covers, and the files that hold its sound. Each function reports its own failure.
#pragma once

#include "tools/voltac/job.h"

// In samples from the start of the song. The end is excluded.
typedef struct {
    int64_t first, end;
} sample_span;

// Whether the program has its source, which the sound needs.
bool soundtrack_check_source(cli_job *job);

// Returns the time in the song at which the export stops, and sets job->song_end. Call it before opening an instance.
double soundtrack_plan(cli_job *job);
// The same for an export with no frames, which stops on the nearest sample. It fails if there is nothing to export.
bool soundtrack_plan_samples(cli_job *job, sample_span *out);

// A sound file that is waiting to take its name. If the job ends first, the file is deleted.
typedef struct soundtrack soundtrack;

// Returns NULL on failure, and also after Ctrl-C, which it does not report. `author` is as in writer_entry.
soundtrack *soundtrack_write(cli_job *job, instance *player, sample_span span, const char *path,
                             const writer_authorship *author);
bool soundtrack_commit(cli_job *job, soundtrack *sound);
// The hash of its samples, as a manifest gives it.
const char *soundtrack_hash(const soundtrack *sound);
