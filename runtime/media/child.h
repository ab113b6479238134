// Runs ffmpeg or ffprobe beside the caller, with a pipe to it or from it, and never through a shell.
#ifndef VOLTA_RUNTIME_MEDIA_CHILD_H
#define VOLTA_RUNTIME_MEDIA_CHILD_H

#include "ir/base/text.h"
#include "ir/base/vec.h"

#include <stdio.h>
#include <sys/types.h>

typedef VEC(char *) child_arguments;

// Adds each word between the spaces. They must be ours, and not a user's.
void child_add_words(arena *memory, child_arguments *list, const char *words);
void child_add_file(arena *memory, child_arguments *list, const char *path);

typedef struct {
    pid_t process; // 0 if none is running.
    FILE *pipe;
} child;

// One that listens `apart` is spared Ctrl-C, and ends when its pipe does.
typedef enum { CHILD_LISTENS, CHILD_LISTENS_APART, CHILD_SPEAKS, CHILD_SPEAKS_AND_COMPLAINS } child_role;

// Returns 0 or an errno value, which is ENOENT if there is no such program.
int child_start(arena *memory, child_arguments list, child_role role, child *out);
// Closes the pipe, waits for the child if there is one, and returns whether both went well.
bool child_finish(child *running);
void child_kill(child *running);

#endif
