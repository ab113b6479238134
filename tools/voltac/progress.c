#include "tools/voltac/progress.h"

#include "runtime/draw/executor.h"
#include "runtime/media/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool progress_takes_escapes(int descriptor) {
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && !strcmp(terminal, "dumb"));
}

void progress_show(cli_progress *bar, const char *what, const char *unit, int64_t done, int64_t total) {
    enum { BAR = 20 };
    double now = exec_seconds();
    if (unit != bar->unit || done <= bar->first) {
        bar->unit = unit;
        bar->first = done;
        bar->began = now;
    }
    if (now < bar->started + 1 || now < bar->shown + 0.1 || !progress_takes_escapes(STDERR_FILENO))
        return;
    bar->shown = now;
    (void)fprintf(stderr, "\r\033[K%.24s: %s %lld", files_name(what), unit, (long long)done);
    if (!total || done > total || done == bar->first)
        return;
    long left = (long)((now - bar->began) * (double)(total - done) / (double)(done - bar->first));
    (void)fprintf(stderr, " of %lld [%-*.*s] %ld:%02ld left", (long long)total, BAR, (int)(BAR * done / total),
                  "====================", left / 60, left % 60);
}

void progress_clear(cli_progress *bar) {
    if (bar->shown > 0)
        (void)fputs("\r\033[K", stderr);
    bar->shown = 0;
}
