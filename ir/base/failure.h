// Why an operation failed. A fault in a user's program is a diagnostic instead, because it has a place in the source.
#pragma once

#include "ir/base/text.h"

typedef enum {
    FAILURE_NONE,
    FAILURE_REFUSED,     // The request is wrong, and would fail on any machine.
    FAILURE_UNAVAILABLE, // This machine or this build lacks something, or a device or the memory failed.
} failure_kind;

// The caller passes a zeroed one. Filling it in never allocates, so any thread may do so at any time.
typedef struct {
    failure_kind kind;
    char message[512]; // Empty if the workspace's diagnostics already give the reason.
} failure;

// Fills in the failure and returns false, so that a caller can `return failure_set(...)`.
bool failure_set(failure *out, failure_kind kind, const char *format, ...) TEXT_FORMAT(3);
