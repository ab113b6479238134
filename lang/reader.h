// The parser's state, shared by grammar.y, parse.c, which feeds it tokens, and syntax_error.c, which explains errors.
#pragma once

#include "lang/ast.h"
#include "lang/lexer.h"

// Reads one declaration after another.
typedef struct {
    workspace *ws;
    lexer in;
    token ahead;       // The next token for the grammar; after an error, the token that was refused.
    token previous;    // The last token accepted in this declaration. Its kind is 0 if there is none.
    uint32_t brackets; // The number of open brackets.
    bool failed;
    uint64_t wanted;   // After an error, a bit for each kind of token that would have been accepted.
    ast_name identity; // An @identity whose declaration has yet to be read.
    volta_span shared; // Likewise an @shared. Its file is 0 if there is none.
    ast_declarations declarations;
} reader;

// The kind of the next token in this declaration, or TOKEN_END.
int reader_peek(const reader *r);
// Whether the line that starts with the next token looks like the start of a declaration.
bool reader_heads_declaration(const reader *r);
void reader_advance(reader *r);
void reader_annotate(reader *r, volta_span annotation, volta_span name);
void reader_declare(reader *r, ast_declaration declaration);

// Reads one declaration, or stops with `failed` set.
void grammar_read(reader *r);

// Reports the token that the grammar refused. `unclosed` is a bracket before it that never closes, or NULL.
void syntax_error(reader *r, const token *unclosed);
