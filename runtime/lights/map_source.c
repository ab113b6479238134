// Reads a map that is written in Volta, by compiling its `layout`.
#include "runtime/lights/map_source.h"

#include "ir/base/limits.h"
#include "runtime/os/files.h"

// Returns the file's number in the workspace, or 0 after saying why it cannot be read.
static uint32_t add_source(workspace *ws, const map_request *request, const char *path, const char **reason) {
    for (uint32_t file = 1; file <= ws->files.count; file++)
        if (!source_get(ws, file)->library && files_same(source_get(ws, file)->name, path))
            return file;
    if (request->depend_on)
        request->depend_on(request->user, path);
    text bytes = {.memory = &ws->memory};
    const int error = files_read(path, LIMIT_SOURCE_BYTES, &bytes);
    if (!error)
        return source_add(ws, path, text_string(&bytes), (uint32_t)bytes.length, false);
    *reason = files_explain(&ws->memory, error, LIMIT_SOURCE_BYTES);
    return 0;
}

static uint32_t import_file(void *user, workspace *ws, uint32_t importer, const char *path, const char **reason) {
    return add_source(ws, user, path_beside(&ws->memory, source_get(ws, importer)->name, path), reason);
}

bool map_load_source(workspace *ws, const map_request *request, compile_map *out) {
    const char *reason = NULL;
    map_request own = *request;
    const uint32_t file = add_source(ws, request, request->name, &reason);
    if (!file)
        diag_error(ws, (volta_span){0}, "map", "cannot use the map '%s': %s", request->name, reason);
    return file && compile_layout(ws, file, &(compile_options){.import = import_file, .user = &own}, out);
}
