// What each fuzz target defines, and what they share.
#ifndef VOLTA_TESTS_FUZZ_FUZZ_H
#define VOLTA_TESTS_FUZZ_FUZZ_H

#include "ir/base/workspace.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

// Runs inside a guard on the workspace. The input is followed by a zero byte.
void fuzz_target(workspace *ws, const text *input);

// The path of a file that holds the input, until the next call.
const char *fuzz_file(const text *input);

#endif
