// A script is read or refused. It is not run, since it may write to any path.
#include "tools/voltac/script.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

void fuzz_target(workspace *ws, const text *input) {
    if (!script_read(ws, fuzz_file(input)) && !ws->error_count)
        abort();
}
