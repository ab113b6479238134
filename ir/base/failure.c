#include "ir/base/failure.h"

#include <stdio.h>

bool failure_set(failure *out, failure_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    out->kind = kind;
    (void)vsnprintf(out->message, sizeof out->message, format, arguments);
    va_end(arguments);
    return false;
}
