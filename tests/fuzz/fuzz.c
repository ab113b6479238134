#define _GNU_SOURCE // For memfd_create.
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    workspace ws;
    const uint8_t *bytes;
    size_t length;
} attempt;

const char *fuzz_file(const text *input) {
    static int file = -1;
    file = file < 0 ? memfd_create("input", 0) : file;
    if (ftruncate(file, 0) || pwrite(file, input->bytes, input->length, 0) != (ssize_t)input->length)
        abort();
    return text_format(input->memory, "/proc/self/fd/%d", file);
}

static void run(void *argument) {
    attempt *it = argument;
    arena *memory = &it->ws.memory;
    fuzz_target(&it->ws, &(text){memory, arena_string(memory, (const char *)it->bytes, it->length), it->length, 0});
    diag_print(&it->ws, false, &(text){.memory = memory});
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    attempt it = {.bytes = bytes, .length = length};
    arena_guard(&it.ws.memory, run, &it);
    arena_release(&it.ws.memory);
    return 0;
}
