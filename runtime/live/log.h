// How a show reports errors and progress to its caller. Only the thread that draws may use it.
#pragma once

#include "ir/base/workspace.h"

#include <jansson.h>

typedef struct {
    // Passes on the diagnostics and forgets them. An error that the show `survives` does not change the exit status.
    void (*report)(void *user, workspace *ws, const char *file, bool survives);
    // Called when a build has replaced another. docs/live.md lists the keys of `change`.
    void (*changed)(void *user, const char *file, json_t *change);
    void (*say)(void *user, const char *line);
    void *user;
} live_log;

void live_diagnose(const live_log *log, diag_severity severity, const char *code, const char *format, ...)
    TEXT_FORMAT(4);
void live_say(const live_log *log, const char *format, ...) TEXT_FORMAT(2);

#define LIVE_WARNING(log, code, ...) live_diagnose(log, DIAG_WARNING, code, __VA_ARGS__)
// These two evaluate to false.
#define LIVE_FAIL(log, code, ...) (live_diagnose(log, DIAG_ERROR, code, __VA_ARGS__), false)
#define LIVE_LACK_MEMORY(log) LIVE_FAIL(log, "memory", "there is not enough memory")
