#define _GNU_SOURCE // For dladdr1 and dlinfo.
#include "runtime/engine/externs.h"

#include "ir/base/limits.h"

#include <dlfcn.h>
#include <ffi.h>
#include <link.h>
#include <math.h>
#include <string.h>

// Back ends may differ in an argument's last bit, and then each asks a question of its own.
enum { MOST_ANSWERS = 4 * LIMIT_EXTERN_CALLS };

typedef struct {
    play_host *host;
    const char *types;
    unsigned count; // Of its arguments.
    ffi_cif signature;
    ffi_type *argument_types[VVM_MOST_ARGUMENTS];
    void (*address)(void);
} host_function;

typedef struct host_answer {
    const host_function *function;
    double arguments[VVM_MOST_ARGUMENTS], value;
} host_answer;

typedef union {
    double number;
    int32_t whole;
    bool truth;
    ffi_sarg widened; // How libffi returns the other two.
} c_value;

static c_value to_c(char type, double value) {
    if (type == 'i')
        return (c_value){.whole = isnan(value) ? 0 : (int32_t)fmax(fmin(value, INT32_MAX), INT32_MIN)};
    return type == 'b' ? (c_value){.truth = value != 0} : (c_value){.number = value};
}

static double ask_library(host_function *function, const double *arguments) {
    c_value values[VVM_MOST_ARGUMENTS], result = {0};
    void *places[VVM_MOST_ARGUMENTS];
    for (unsigned i = 0; i < function->count; i++) {
        values[i] = to_c(function->types[i], arguments[i]);
        places[i] = &values[i];
    }
    ffi_call(&function->signature, function->address, &result, places);
    return function->types[function->count] == 'f' ? result.number : (double)result.widened;
}

static double call(void *user, const double arguments[VVM_MOST_ARGUMENTS]) {
    host_function *function = user;
    play_host *host = function->host;
    size_t bytes = function->count * sizeof(double);
    for (uint32_t i = 0; i < host->answer_count; i++)
        if (host->answers[i].function == function && !memcmp(host->answers[i].arguments, arguments, bytes))
            return host->answers[i].value;
    host_answer answer = {.function = function, .value = ask_library(function, arguments)};
    memcpy(answer.arguments, arguments, bytes);
    if (host->remembers && host->answer_count < MOST_ANSWERS)
        host->answers[host->answer_count++] = answer;
    return answer.value;
}

static ffi_type *type_of(char letter) {
    return letter == 'f' ? &ffi_type_double : letter == 'i' ? &ffi_type_sint32 : &ffi_type_uint8;
}

// An image's signatures are only known to be strings.
static bool describe(host_function *function) {
    size_t length = strlen(function->types);
    if (!length || length > VVM_MOST_ARGUMENTS + 1 || strspn(function->types, "fib") != length)
        return false;
    function->count = (unsigned)length - 1;
    for (unsigned i = 0; i < function->count; i++)
        function->argument_types[i] = type_of(function->types[i]);
    return ffi_prep_cif(&function->signature, FFI_DEFAULT_ABI, function->count,
                        type_of(function->types[function->count]), function->argument_types) == FFI_OK;
}

// dlsym also searches the libraries that this one needs, which would give any program the whole C library.
static void *own_function(void *library, const char *name) {
    void *address = dlsym(library, name), *own = NULL, *owner = NULL, *entry = NULL;
    Dl_info info;
    if (!address || dlinfo(library, RTLD_DI_LINKMAP, (void *)&own) ||
        !dladdr1(address, &info, &owner, RTLD_DL_LINKMAP) || owner != own ||
        !dladdr1(address, &info, &entry, RTLD_DL_SYMENT))
        return NULL;
    const ElfW(Sym) *symbol = entry; // None for an implementation that an IFUNC chose.
    return !symbol || ELF64_ST_TYPE(symbol->st_info) == STT_FUNC ? address : NULL;
}

static void bind_function(play_host *host, play_program *program, uint32_t index, const char *path) {
    const ir_extern *wanted = &program->externs.items[index];
    host_function *function = ARENA_NEW(&program->ws.memory, host_function, 1);
    *function = (host_function){.host = host, .types = wanted->types};
    void *address = own_function(host->library, wanted->name);
    memcpy((void *)&function->address, (const void *)&address, sizeof address);
    host->externs[index] = (vvm_extern){wanted->name, call, function};
    if (!address)
        diag_error(&program->ws, wanted->span, "extern", "'%s' defines no function '%s'", path, wanted->name);
    else if (!describe(function))
        diag_error(&program->ws, wanted->span, "bad-image", "the extern '%s' has types that are not valid",
                   wanted->name);
}

void host_open(play_host *host, play_program *program, const char *path) {
    workspace *ws = &program->ws;
    if (!path && program->externs.count) {
        const ir_extern *first = program->externs.items;
        diag_error(ws, first->span, "extern", "nothing supplies the extern function '%s'", first->name);
        diag_hint(ws, "name the shared library that defines it, as in --host ./sensors.so");
    }
    if (!path)
        return;
    // Without a slash, the system's folders would be searched.
    host->library = dlopen(strchr(path, '/') ? path : text_format(&ws->memory, "./%s", path), RTLD_NOW | RTLD_LOCAL);
    if (!host->library) {
        diag_error(ws, (volta_span){0}, "file", "cannot load the library: %s", dlerror());
        return;
    }
    host->externs = ARENA_NEW(&ws->memory, vvm_extern, program->externs.count);
    host->answers = ARENA_NEW(&ws->memory, host_answer, MOST_ANSWERS);
    for (uint32_t i = 0; i < program->externs.count; i++)
        bind_function(host, program, i, path);
}

static double give_zero(void *user, const double arguments[VVM_MOST_ARGUMENTS]) {
    (void)user, (void)arguments;
    return 0;
}

void host_stand_in(play_host *host, play_program *program) {
    host->externs = ARENA_NEW(&program->ws.memory, vvm_extern, program->externs.count);
    for (uint32_t i = 0; i < program->externs.count; i++)
        host->externs[i] = (vvm_extern){program->externs.items[i].name, give_zero, NULL};
}

void host_start_tick(play_host *host) {
    host->answer_count = 0;
    host->remembers = true;
}

void host_close(play_host *host) {
    if (host->library)
        dlclose(host->library);
}
