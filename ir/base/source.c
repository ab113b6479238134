// Source files, and the line and column of a span.
#include "ir/base/workspace.h"

#include <string.h>
#include <xxhash.h>

uint32_t source_add(workspace *ws, const char *name, const char *bytes, uint32_t length, bool library) {
    source_file file = {.name = name, .text = bytes, .length = length, .library = library};
    return VEC_PUSH(&ws->memory, ws->files, file) + 1;
}

static void index_lines(workspace *ws, source_file *file) {
    VEC_PUSH(&ws->memory, file->line_starts, (uint32_t)text_mark_length(file->text));
    for (uint32_t at = 0; at < file->length; at++)
        if (file->text[at] == '\n' || (file->text[at] == '\r' && file->text[at + 1] != '\n'))
            VEC_PUSH(&ws->memory, file->line_starts, at + 1);
}

source_place source_locate(workspace *ws, volta_span span) {
    if (!span.file)
        return (source_place){.file = "", .line_text = ""};
    source_file *file = source_get(ws, span.file);
    if (!file->line_starts.count)
        index_lines(ws, file);

    uint32_t low = 0, high = file->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(file->line_starts.items[middle] <= span.start ? &low : &high) = middle;
    }
    uint32_t start = file->line_starts.items[low];
    source_place place = {.line = low + 1, .column = 1, .file = file->name, .line_text = file->text + start};
    place.line_length = (uint32_t)strcspn(place.line_text, "\r\n");
    for (uint32_t at = start; at < span.start && at < file->length; at++)
        place.column += (file->text[at] & 0xC0) != 0x80;
    return place;
}

uint64_t source_hash(const workspace *ws) {
    uint64_t hash = 0;
    VEC_EACH (file, ws->files)
        if (!file->library)
            hash = XXH3_64bits_withSeed(file->text, file->length, hash);
    return hash;
}
