// A growing string in an arena, and numbers as text in the same form under every locale.
#pragma once

#include "ir/base/arena.h"

#include <stdarg.h>

#define TEXT_FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

// Start one as `text out = {.memory = memory}`.
typedef struct {
    arena *memory;
    char *bytes;
    size_t length, capacity;
} text;

void text_append(text *out, const void *bytes, size_t length);
void text_put(text *out, const char *string);
void text_printf(text *out, const char *format, ...) TEXT_FORMAT(2);
void text_vprintf(text *out, const char *format, va_list arguments);
// Appends spaces until the last line is `column` bytes long. It always appends at least one.
void text_pad(text *out, size_t column);
// Appends a JSON string with its quotes, which is also safe inside a line comment.
void text_quoted(text *out, const char *string);
// Returns "" for a text that nothing has been appended to.
const char *text_string(const text *out);

// The length of the UTF-8 byte order mark that `content` starts with, or 0 if it has none.
size_t text_mark_length(const char *content);

// Whether two strings are equal apart from the case of ASCII letters, under every locale.
bool text_same_word(const char *one, const char *other);

// Formats as printf does, into a new string in the arena.
char *text_format(arena *memory, const char *format, ...) TEXT_FORMAT(2);

// These append the shortest decimal that reads back as exactly this double, or this float: "2", "0.1", "1e-07".
void text_double(text *out, double value);
void text_float(text *out, float value);
// Reads a number as strtod does in the "C" locale, where the decimal mark is a point.
double text_to_double(const char *start, char **end);
