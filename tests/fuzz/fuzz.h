// What each fuzz target defines, and what they share.
#pragma once

#include "ir/base/workspace.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

// Each target defines this. It runs inside an arena_guard. The input is followed by a zero byte.
void fuzz_target(workspace *ws, const text *input);

// Writes the input to a file and returns its path. The next call overwrites the file.
const char *fuzz_file(const text *input);
