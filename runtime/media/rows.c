#include "runtime/media/rows.h"

#include <string.h>

static const char SEPARATORS[] = " \t,\xc2\xa0"; // The last two bytes are a no-break space.

row_reader rows_open(arena *memory, text *content) {
    row_reader r = {.memory = memory};
    if (!content->length)
        r.fault = "the file is empty";
    else if (memchr(content->bytes, 0, content->length))
        r.fault = "it is binary or UTF-16, and must be saved as UTF-8 text";
    else
        r.next = content->bytes + text_mark_length(content->bytes);
    return r;
}

static char *cut_line(row_reader *r) {
    char *line = r->next, *end = line + strcspn(line, "\r\n");
    r->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0);
    *end = 0;
    r->line++;
    return line;
}

bool rows_next(row_reader *r) {
    for (r->count = 0; !r->fault && !r->count && *r->next;) {
        char *at = cut_line(r);
        while (at += strspn(at, SEPARATORS), *at && r->count < ROWS_MOST_WORDS) {
            r->words[r->count++] = at;
            at += strcspn(at, SEPARATORS);
            if (*at)
                *at++ = 0;
        }
    }
    return r->count > 0;
}

void rows_drop_comment(row_reader *r, bool (*starts_comment)(const char *word)) {
    uint32_t kept = 0;
    while (kept < r->count && !starts_comment(r->words[kept]))
        kept++;
    r->count = kept;
}

bool rows_fail(row_reader *r, const char *format, ...) {
    if (r->fault)
        return false;
    text message = {.memory = r->memory};
    text_printf(&message, "line %u: ", r->line);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    r->fault = text_string(&message);
    return false;
}

double rows_number(row_reader *r, const char *word, double low, double high) {
    char *end = NULL;
    const double number = text_to_double(word, &end);
    if (end == word || *end)
        rows_fail(r, "wanted a number, found '%.40s'", word);
    else if (!(number >= low && number <= high))
        rows_fail(r, "wanted a number from %g to %g, found %.40s", low, high, word);
    else
        return number;
    return low;
}
