#include "runtime/draw/executor.h"

#include <stdio.h>
#include <time.h>

double exec_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool exec_fail(exec_error *error, exec_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments); // NOLINT(clang-analyzer-valist.*)
    va_end(arguments);
    return false;
}
