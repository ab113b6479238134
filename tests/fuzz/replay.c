// Stands in for libFuzzer: gives the target each file that is named, once.
#include "runtime/os/files.h"
#include "tests/fuzz/fuzz.h"

int main(int count, char **arguments) {
    int error = count < 2;
    for (int i = 1; i < count && !error; i++) {
        arena memory = {0};
        text input = {.memory = &memory};
        error = files_read(arguments[i], SIZE_MAX, &input);
        LLVMFuzzerTestOneInput((const uint8_t *)text_string(&input), input.length);
        arena_release(&memory);
    }
    return error;
}
