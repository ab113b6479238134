// Reads a text file that is a table, such as a palette or a grade, as rows of words.
#pragma once

#include "ir/base/text.h"

#include <stdint.h>

enum { ROWS_MOST_WORDS = 12 }; // The longest row is a CPT's two CMYK colours, with their places and a flag.

typedef struct {
    arena *memory; // For the message.
    char *next;
    const char *fault; // The first thing that was found wrong, or NULL.
    uint32_t line;     // The current row's, from 1.
    uint32_t count;    // How many words the row has, up to ROWS_MOST_WORDS.
    char *words[ROWS_MOST_WORDS];
} row_reader;

// The reader cuts `content` into words where it lies. A byte order mark is skipped.
row_reader rows_open(arena *memory, text *content);
// Moves to the next line that has a word. Lines end with LF, CRLF or CR. Spaces, tabs and commas separate words.
// Returns false at the end, or after a fault.
bool rows_next(row_reader *r);
// Drops the first word that `starts_comment` accepts, and all after it.
void rows_drop_comment(row_reader *r, bool (*starts_comment)(const char *word));

// Records a fault of the current row, unless there is one already. Returns false.
bool rows_fail(row_reader *r, const char *format, ...) TEXT_FORMAT(2);
// Reads a whole word as a number. If it is none, or lies outside the range, this records a fault and returns `low`.
double rows_number(row_reader *r, const char *word, double low, double high);
