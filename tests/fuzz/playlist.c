// A playlist is read or refused, and each entry that is read has lengths and times that a show can use.
#include "runtime/lights/playlist.h"
#include "ir/base/seconds.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

void fuzz_target(workspace *ws, const text *input) {
    playlist list;
    if (playlist_load(ws, fuzz_file(input), &list) ? !list.count : !ws->error_count)
        abort();
    VEC_EACH (entry, list)
        if (!*entry->path || entry->seconds == 0 || !(entry->seconds <= SECONDS_A_DAY) ||
            !(entry->fade <= SECONDS_A_DAY) || entry->from >= MINUTES_A_DAY || entry->until >= MINUTES_A_DAY)
            abort();
    diag_print(ws, false, &(text){.memory = &ws->memory});
}
