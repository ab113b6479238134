// Maps as a spreadsheet saves them or a person types them: a line for each light, perhaps under a title and a header.
#include "runtime/lights/map_reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NUMBER_COLUMN = 3, KNOWN_COLUMNS, ABSENT = -1 };

typedef VEC(char *) cells;

typedef struct {
    map_reader *r;
    unsigned line;
    bool has_header;
    int columns[KNOWN_COLUMNS]; // Of x, y, z and the light's number.
    uint32_t width;             // Without a header, of the first light's row.
} table;

static char *trimmed(char *cell) {
    cell += strspn(cell, " \t\"");
    for (size_t length = strlen(cell); length && strchr(" \t\"", cell[length - 1]);)
        cell[--length] = 0;
    return cell;
}

// A comma comes late, since beside any of the others it is a decimal one.
static char separator_of(const char *line) {
    for (const char *candidate = ";\t|,"; *candidate; candidate++)
        if (strchr(line, *candidate))
            return *candidate;
    return ' ';
}

// Empty cells at the end are left out.
static cells split(arena *memory, char *line, char separator) {
    cells row = {0};
    for (bool more = true; more;) {
        char *start = line;
        for (bool quoted = false; *line && (quoted || *line != separator); line++)
            quoted ^= *line == '"';
        more = *line;
        *line++ = 0;
        if (*start || separator != ' ')
            VEC_PUSH(memory, row, trimmed(start));
    }
    while (row.count && !*row.items[row.count - 1])
        row.count--;
    return row;
}

static bool read_number(arena *memory, const char *cell, double *out) {
    char *copy = arena_string(memory, cell, strlen(cell)), *comma = strchr(copy, ','), *end;
    if (comma)
        *comma = '.';
    *out = strtod(copy, &end);
    return end != copy && !*end && isfinite(*out);
}

// A heading may go on after its name, as in "X (mm)".
static int column_named(const char *heading) {
    static const char *const names[] = {"x",     "y",  "z", "index", "led",    "light",
                                        "pixel", "id", "n", "no",    "number", "#"};
    for (int i = 0; i < (int)COUNT_OF(names); i++)
        if (!strncasecmp(heading, names[i], strlen(names[i])) && !isalnum((unsigned char)heading[strlen(names[i])]))
            return i < NUMBER_COLUMN ? i : NUMBER_COLUMN;
    return ABSENT;
}

static void read_if_header(table *t, cells row) {
    int columns[KNOWN_COLUMNS] = {ABSENT, ABSENT, ABSENT, ABSENT};
    for (uint32_t i = row.count; i--;)
        if (column_named(row.items[i]) != ABSENT)
            columns[column_named(row.items[i])] = (int)i;
    t->has_header = columns[0] != ABSENT && columns[1] != ABSENT;
    if (t->has_header)
        memcpy(t->columns, columns, sizeof columns);
}

static bool assume_columns(table *t, cells row) {
    if (row.count != 2 && row.count != 3)
        return map_fail(t->r, "line %u has %u values; write two or three, or name the columns x, y and z in a header",
                        t->line, row.count);
    if (t->width && row.count != t->width)
        return map_fail(t->r, "line %u has %u values, and the lines before it have %u", t->line, row.count, t->width);
    t->width = row.count;
    memcpy(t->columns, (int[]){0, 1, row.count == 3 ? 2 : ABSENT, ABSENT}, sizeof t->columns);
    return true;
}

static bool read_light(table *t, cells row) {
    double values[KNOWN_COLUMNS] = {[NUMBER_COLUMN] = t->r->lights.count};
    for (int i = 0; i < KNOWN_COLUMNS; i++) {
        const char *cell = t->columns[i] != ABSENT && t->columns[i] < (int)row.count ? row.items[t->columns[i]] : "";
        if (t->columns[i] != ABSENT && !read_number(&t->r->ws->memory, cell, &values[i]))
            return map_fail(t->r, "line %u has '%.40s' in column %d, which is not a number", t->line, cell,
                            t->columns[i] + 1);
    }
    return map_add(t->r, (map_light){values[NUMBER_COLUMN], {values[0], values[1], values[2]}});
}

// A spreadsheet's errors, such as #N/A and #REF!, are no comments.
static bool is_comment(const char *cell) {
    return *cell == '#' && !(isupper((unsigned char)cell[1]) && strpbrk(cell, "/!?"));
}

// A first light with one bad value must not pass for a title, or every light after it would move up.
static bool is_title(arena *memory, cells row, char separator) {
    uint32_t numbers = 0;
    double unused;
    VEC_EACH (cell, row)
        numbers += read_number(memory, *cell, &unused);
    return !numbers || numbers + 1 < row.count ||
           (numbers == 1 && separator == ' ' && isalpha((unsigned char)*row.items[0]));
}

static bool read_row(table *t, char *line) {
    const char separator = separator_of(line);
    cells row = split(&t->r->ws->memory, line, separator);
    bool is_note = !row.count || is_comment(row.items[0]);
    if (!t->has_header && !t->r->lights.count && row.count) {
        read_if_header(t, row);
        is_note |= t->has_header || is_title(&t->r->ws->memory, row, separator);
    }
    return is_note || ((t->has_header || assume_columns(t, row)) && read_light(t, row));
}

bool map_read_table(map_reader *r, char *content) {
    table t = {.r = r};
    r->kind = MAP_TABLE;
    for (char *line = content, *next; *line; line = next) {
        char *end = line + strcspn(line, "\r\n");
        next = end + (*end != 0) + !strncmp(end, "\r\n", 2);
        *end = 0;
        t.line++;
        if (!read_row(&t, line))
            return false;
    }
    return true;
}
