// Parses source text and describes the outcome in one line, for a test to compare. Results last until the test ends.
#pragma once

#include "lang/parse.h"

typedef struct {
    const char *tree;    // The declarations as S-expressions, with "; " between them.
    const char *reports; // Each as "LINE:COLUMN code: message [hint]", with "; " between them.
    bool finished;       // False if the parse passed a limit and was abandoned.
} sketch;

sketch sketch_bytes(const char *source, size_t length);
sketch sketch_source(const char *source);
const char *sketch_reports(workspace *ws);

// `count` copies of `open`, then `middle`, then `count` copies of `close`, after `head`.
const char *sketch_nest(const char *head, const char *open, const char *middle, const char *close, size_t count);
