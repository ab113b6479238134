// A map that is read can be compiled for.
#include "runtime/lights/map.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

void fuzz_target(workspace *ws, const text *input) {
    static const char source[] = "screen = vis.rgb vis.xyz.x vis.xyz.z vis.index";
    compile_options options = {0};
    if (map_load(ws, fuzz_file(input), NULL, &options.map))
        compile_graph(ws, source_add(ws, "a.volta", source, sizeof source - 1, false), &options);
    else if (!ws->error_count)
        abort();
}
