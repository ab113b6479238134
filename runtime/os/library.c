#define _GNU_SOURCE // For dladdr and dlinfo, which libuv has no match for.
#include "runtime/os/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <uv.h>

// The library stays loaded: its threads' destructors may run at any time up to exit.
const char *library_bind(const char *const *files, const library_symbol *symbols, void *table) {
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

const char *library_open(const char *path, void **library) {
    const char *unreadable = files_exists(path) ? files_check_regular(path) : NULL; // A pipe would block for ever.
    *library = unreadable ? NULL : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return *library || unreadable ? unreadable : dlerror();
}

void *library_own_function(void *library, const char *name) {
    void *address = dlsym(library, name), *own = NULL, *owner = NULL, *entry = NULL;
    Dl_info info;
    if (!address || dlinfo(library, RTLD_DI_LINKMAP, (void *)&own) ||
        !dladdr1(address, &info, &owner, RTLD_DL_LINKMAP) || owner != own ||
        !dladdr1(address, &info, &entry, RTLD_DL_SYMENT))
        return NULL;
    const ElfW(Sym) *symbol = entry; // NULL for an implementation that an IFUNC chose.
    return !symbol || ELF64_ST_TYPE(symbol->st_info) == STT_FUNC ? address : NULL;
}

void library_close(void *library) { dlclose(library); }

bool library_find_program(const char *name, char path[FILES_PATH_BYTES]) {
    static const char anchor;
    Dl_info own, program;
    if (!dladdr(&anchor, &own) ||
        !dladdr((const void *)getauxval(AT_PHDR), &program)) // NOLINT(performance-no-int-to-ptr)
        return false;
    const bool is_library = own.dli_fbase != program.dli_fbase;
    char file[PATH_MAX];
    if (is_library ? !realpath(own.dli_fname, file) : uv_exepath(file, &(size_t){sizeof file}))
        return false;
    return snprintf(path, FILES_PATH_BYTES, "%.*s%s/%s", (int)(path_name(file) - file), file,
                    is_library ? VOLTA_LIBRARY_TO_PROGRAMS : ".", name) < FILES_PATH_BYTES;
}

const uint8_t *library_map_code(const void *code, size_t length) {
    char *mapped = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    memcpy(mapped, code, length);
    __builtin___clear_cache(mapped, mapped + length);
    if (!mprotect(mapped, length, PROT_READ | PROT_EXEC))
        return (const uint8_t *)mapped;
    munmap(mapped, length);
    return NULL;
}

void library_unmap_code(const uint8_t *code, size_t length) { (void)(code && munmap((void *)code, length)); }
