// A command's work on one file: the loaded program, and the back ends that draw it.
#ifndef VOLTA_TOOLS_VOLTAC_JOB_H
#define VOLTA_TOOLS_VOLTAC_JOB_H

#include "runtime/engine/backends.h"
#include "runtime/engine/externs.h"
#include "runtime/engine/transport.h"
#include "tools/voltac/session.h"

// One back end, on one vector path.
typedef struct {
    const backend_info *backend;
    const char *simd;  // NULL but for cpu and vm.
    const char *label; // "gl", or "vm off" when a vector path was asked for.
    executor *executor;
} entrant;

typedef struct {
    cli_session *session;
    const cli_request *request;
    const char *path;
    void *command; // What the command keeps from file to file.
    play_program program;
    workspace *ws; // The program's.
    arena *memory;
    play_host host;
    bool quiet;    // The command shows its own progress.
    arena scratch; // For the picture that is being written.
    VEC(entrant) entrants;
    // All that are open; they are closed when the job ends.
    VEC(executor *) executors;
    VEC(play_transport *) transports;
} cli_job;

// Loads the file, sets its controls and runs `work`. Reports all diagnostics, and releases everything.
void job_run(cli_session *session, const char *path, void (*work)(cli_job *), void *command);

// All of these report a failure, and return NULL or false.

// Opens the back ends that --backend names, on each path that --simd names. Without the flag it opens cpu, or
// the VM if the file or a flag is the VM's; and with `every` all other back ends but the reference that this machine
// has, warning once of each that it lacks.
bool job_open_entrants(cli_job *job, bool every, bool time_passes);
// What the command line asks of every executor.
exec_options job_options(const cli_job *job);
// Opens one more executor, which is no entrant.
executor *job_open(cli_job *job, const entrant *like, bool time_passes);

// Brings every open executor to the tick, showing progress.
bool job_draw(cli_job *job, play_transport *transport, int64_t tick);
bool job_read(cli_job *job, executor *source, picture *frame);
bool job_write_picture(cli_job *job, const char *path, const picture *frame);

// Reports the executor's error, and returns false.
bool job_fail(cli_job *job, const exec_backend *backend, const exec_error *error);

// Reports an error if the flag was given for an image.
void job_check_source(cli_job *job, flag_id flag);

// Passes on the diagnostics so far, ahead of results or slow work.
void job_report(cli_job *job);

play_transport *job_new_transport(cli_job *job);
picture job_new_frame(cli_job *job);
// "640x360", or "16x16x16".
const char *job_size_text(cli_job *job);
// The first entrant's name and, for cpu, how it has come to draw.
const char *job_path_taken(cli_job *job);
// FOLDER/tick-NNNN.png
const char *job_frame_path(arena *memory, const char *folder, int64_t tick);

#endif
