// Source text to tokens. The lexer reports no errors, so a copy of it can look ahead with no side effect.
#pragma once

#include "ir/base/workspace.h"

typedef struct {
    int kind; // A TOKEN_ number from grammar.h. TOKEN_END is the end of the range.
    volta_span span;
    bool margin; // The token starts in column 1.
    bool first;  // The token is the first on its line.
} token;

typedef struct {
    const char *text; // The whole file.
    volta_span rest;  // The part that is still to be read.
    uint32_t line_start;
    bool line_used; // A token has been read from this line.
} lexer;

lexer lexer_open(const workspace *ws, volta_span range);
token lexer_next(lexer *in);

// The length in bytes of the character at `at`, or 0 if it is not valid UTF-8. The text must end in a zero byte.
uint32_t lexer_character_length(const char *at);

static inline const char *span_bytes(const workspace *ws, volta_span span) {
    return source_get(ws, span.file)->text + span.start;
}

static inline char *span_string(workspace *ws, volta_span span) {
    return arena_string(&ws->memory, span_bytes(ws, span), span.end - span.start);
}
