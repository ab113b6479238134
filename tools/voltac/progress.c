#include "tools/voltac/progress.h"

#include "ir/base/path.h"
#include "runtime/os/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool progress_takes_escapes(FILE *stream) {
    const char *terminal = getenv("TERM");
    return system_is_terminal(stream) && !(terminal && !strcmp(terminal, "dumb"));
}

void progress_show(cli_progress *bar, const char *what, const char *unit, int64_t done, int64_t total) {
    enum { BAR = 20 };
    double now = clock_seconds();
    if (unit != bar->unit || done <= bar->first) {
        bar->unit = unit;
        bar->first = done;
        bar->began = now;
    }
    if (now < bar->started + 1 || now < bar->shown + 0.1 || !progress_takes_escapes(stderr))
        return;
    bar->shown = now;
    (void)fprintf(stderr, "\r\033[K%.24s: %s %lld", path_name(what), unit, (long long)done);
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
