#include "tests/programs/expectations.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char MARK[] = "-- expect";

static bool take(const char **at, const char *word) {
    *at += strspn(*at, " ");
    bool found = !strncmp(*at, word, strlen(word));
    *at += found ? strlen(word) : 0;
    return found;
}

static bool take_number(const char **at, double *out) {
    *out = take(at, "true");
    if (*out > 0 || take(at, "false"))
        return true;
    char *end = NULL;
    *out = text_to_double(*at, &end);
    bool found = end != *at;
    *at = end;
    return found;
}

static bool take_whole(const char **at, uint32_t *out) {
    take(at, "");
    char *end = NULL;
    bool found = isdigit((unsigned char)**at);
    *out = (uint32_t)strtoul(*at, &end, 10);
    *at = end;
    return found;
}

// A number or a tuple. Returns how many numbers it held, or 0.
static uint32_t take_numbers(const char **at, double *out, uint32_t most) {
    if (!take(at, "("))
        return take_number(at, out);
    uint32_t count = 0;
    do {
        if (count == most || !take_number(at, &out[count++]))
            return 0;
    } while (take(at, ","));
    return take(at, ")") ? count : 0;
}

static bool take_size(const char **at, ir_size *size) {
    size->depth = 1;
    return take_whole(at, &size->width) && take(at, "x") && take_whole(at, &size->height) &&
           (!take(at, "x") || take_whole(at, &size->depth));
}

static bool take_option(const char **at, expectation *out) {
    if (take(at, "within"))
        return take_number(at, &out->within);
    if (take(at, "at"))
        return out->fixed = take_numbers(at, out->at, 2) == 2;
    if (take(at, "tick"))
        return take_whole(at, &out->tick);
    if (take(at, "start"))
        return take_number(at, &out->start);
    return take(at, "size") && take_size(at, &out->size);
}

static bool read_value(const char *at, expectation *out) {
    out->within = 1e-9;
    out->width = take_numbers(&at, out->value, 4);
    while (out->width && (take(&at, ","), *at))
        if (!take_option(&at, out))
            return false;
    return out->width && out->binding;
}

static expectation read_comment(const char *at, uint32_t line, const char *binding) {
    expectation out = {.line = line, .binding = binding};
    out.kind = take(&at, ":")          ? EXPECT_VALUE
               : take(&at, "error:")   ? EXPECT_ERROR
               : take(&at, "warning:") ? EXPECT_WARNING
                                       : EXPECT_MALFORMED;
    out.text = at + strspn(at, " ");
    if (!*out.text || (out.kind == EXPECT_VALUE && !read_value(at, &out)))
        out.kind = EXPECT_MALFORMED;
    return out;
}

static void read_line(arena *memory, const char *line, uint32_t number, const char *binding, expectations *all) {
    for (const char *mark = strstr(line, MARK), *next; mark; mark = next) {
        mark += strlen(MARK);
        next = strstr(mark, MARK);
        size_t length = next ? (size_t)(next - mark) : strlen(mark);
        while (length && isspace((unsigned char)mark[length - 1]))
            length--;
        VEC_PUSH(memory, *all, read_comment(arena_string(memory, mark, length), number, binding));
    }
}

expectations expectations_read(arena *memory, const char *source) {
    expectations all = {0};
    const char *binding = NULL;
    for (uint32_t number = 1; *source; number++) {
        size_t length = strcspn(source, "\n");
        if (isalpha((unsigned char)*source) || *source == '_')
            binding = arena_string(memory, source, strcspn(source, " :=\n"));
        read_line(memory, arena_string(memory, source, length), number, binding, &all);
        source += length + (source[length] == '\n');
    }
    return all;
}
