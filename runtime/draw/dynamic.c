#include "runtime/draw/dynamic.h"

#include <dlfcn.h>
#include <string.h>

// The library stays loaded: its threads' destructors may run at any time up to exit.
const char *dynamic_load(const char *const *files, const dynamic_symbol *symbols, void *table) {
    void *library;
    while (!(library = dlopen(*files, RTLD_LAZY)))
        if (!*++files)
            return files[-1];
    for (; symbols->name; symbols++) {
        void *function = dlsym(library, symbols->name);
        if (!function)
            return symbols->name;
        memcpy((char *)table + symbols->offset, (const void *)&function, sizeof function);
    }
    return NULL;
}
