#include "runtime/media/deflate.h"

#include <zlib.h>

text deflate_bytes(workspace *ws, const void *bytes, size_t length) {
    uLongf room = length ? compressBound(length) : 0;
    char *packed = ARENA_NEW(&ws->memory, char, room + 1);
    if (length && compress((Bytef *)packed, &room, bytes, length) != Z_OK)
        arena_exhaust(&ws->memory);
    return (text){&ws->memory, packed, room, room + 1};
}
