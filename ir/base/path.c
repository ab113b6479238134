#include "ir/base/path.h"

#include <string.h>

bool path_is_stream(const char *path) { return !strcmp(path, "-"); }

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && text_same_word(dot, extension);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(arena *memory, const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return arena_string(memory, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

const char *path_folder(arena *memory, const char *path) { return path_beside(memory, path, "."); }

const char *path_published(arena *memory, const char *path) {
    if (*path != '/')
        return path;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length == 1 ? path : path_name(arena_string(memory, path, length));
}

const char *path_join(arena *memory, const char *folder, const char *name) {
    return text_format(memory, "%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

const char *path_beside(arena *memory, const char *file, const char *path) {
    const char *whole = text_format(memory, "%.*s%s", *path == '/' ? 0 : (int)(path_name(file) - file), file, path);
    return path_is_stream(whole) ? "./-" : whole;
}

const char *path_normalise(arena *memory, const char *path) {
    char *const start = arena_string(memory, path, strlen(path)), *end = start + (*path == '/');
    const char *fixed = end; // What lies before this is the root, or ".." parts that nothing can cancel.
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        const size_t dots = strspn(path, ".") == length ? length : 0;
        if (dots == 2 && end > fixed) {
            end[-1] = '\0';
            end = start + (path_name(start) - start);
        } else if (dots != 1) {
            end = (char *)memcpy(end, path, length + (path[length] == '/')) + length + (path[length] == '/');
            fixed = dots == 2 ? end : fixed;
        }
    }
    *end = '\0';
    return start;
}
