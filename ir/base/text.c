#include "ir/base/text.h"

#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Makes room for `more` bytes and a terminator.
static char *reserve(text *out, size_t more) {
    if (out->length + more >= out->capacity) {
        out->capacity = out->bytes ? 2 * (out->length + more) + 32 : more + 1; // Many are never added to.
        char *larger = arena_allocate(out->memory, out->capacity, 1);
        out->bytes = out->bytes ? memcpy(larger, out->bytes, out->length) : larger;
    }
    return out->bytes + out->length;
}

void text_append(text *out, const void *bytes, size_t length) {
    char *end = reserve(out, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    out->length += length;
}

void text_put(text *out, const char *string) { text_append(out, string, strlen(string)); }

// The C locale is built in, so this allocates nothing; uselocale affects the calling thread alone.
static locale_t enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }

static void leave_c_locale(locale_t before) { freelocale(uselocale(before)); }

static size_t print(char *buffer, size_t room, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    locale_t before = enter_c_locale();
    int length = vsnprintf(buffer, room, format, copy); // NOLINT(clang-analyzer-valist.Uninitialized)
    leave_c_locale(before);
    va_end(copy);
    return length < 0 ? 0 : (size_t)length;
}

// Most of what is printed is short, and printing into too little room is slow.
void text_vprintf(text *out, const char *format, va_list arguments) {
    char line[8192];
    size_t length = print(line, sizeof line, format, arguments);
    if (length < sizeof line) {
        text_append(out, line, length);
        return;
    }
    print(reserve(out, length), length + 1, format, arguments);
    out->length += length;
}

void text_printf(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(out, format, arguments);
    va_end(arguments);
}

char *text_format(arena *memory, const char *format, ...) {
    text out = {.memory = memory};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&out, format, arguments);
    va_end(arguments);
    return out.bytes;
}

void text_pad(text *out, size_t column) {
    size_t used = 0;
    while (used < out->length && out->bytes[out->length - used - 1] != '\n')
        used++;
    text_printf(out, "%*s", used < column ? (int)(column - used) : 1, "");
}

void text_quoted(text *out, const char *string) {
    text_put(out, "\"");
    for (const char *at = string; *at; at++) {
        if (*at == '"' || *at == '\\')
            text_printf(out, "\\%c", *at);
        else if ((unsigned char)*at < ' ')
            text_printf(out, "\\u%04x", (unsigned)*at);
        else
            text_append(out, at, 1);
    }
    text_put(out, "\"");
}

const char *text_string(const text *out) { return out->bytes ? out->bytes : ""; }

static void shortest(text *out, double value, bool single) {
    char digits[40];
    locale_t before = enter_c_locale();
    // %g drops trailing zeros, so the search can start at the digits that always survive a round trip.
    for (int count = single ? FLT_DIG : DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        (void)snprintf(digits, sizeof digits, "%.*g", count, value);
        if ((single ? (double)strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    leave_c_locale(before);
    text_put(out, digits);
}

void text_double(text *out, double value) { shortest(out, value, false); }

void text_float(text *out, float value) { shortest(out, value, true); }

double text_to_double(const char *start, char **end) {
    locale_t before = enter_c_locale();
    double value = strtod(start, end);
    leave_c_locale(before);
    return value;
}

static int lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

bool text_same_word(const char *one, const char *other) {
    for (; *one && lower_case(*one) == lower_case(*other); one++)
        other++;
    return *one == *other;
}

size_t text_mark_length(const char *content) { return strncmp(content, "\xEF\xBB\xBF", 3) ? 0 : 3; }
