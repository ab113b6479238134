// The line on a terminal that shows how far a long run has got.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Start one with `started` set, and the rest zeros.
typedef struct {
    double started, shown; // When the run began, and when the line was last drawn (0 if it is not showing).
    // The count that is being shown, and when it was first seen.
    const char *unit;
    int64_t first;
    double began;
} cli_progress;

// Shows "WHAT: UNIT DONE of TOTAL", a bar and the time left on a terminal, once the run has lasted a second. A total of
// 0 is unknown.
void progress_show(cli_progress *bar, const char *what, const char *unit, int64_t done, int64_t total);
// Erases the line. Call it before printing anything else.
void progress_clear(cli_progress *bar);

// Whether it is a terminal that understands escape sequences.
bool progress_takes_escapes(FILE *stream);
