// Typesets a text: shapes its lines, and keeps its glyphs, which can then be drawn at any size.
#pragma once

#include "compiler/compile.h"
#include "runtime/media/font.h"

// Fills in the asset's bounds and `paint` callback, in the source's memory. `font` has been read. The characters that
// it lacks come from `source`. Returns NULL or an error message.
const char *type_set(font_source *source, const font_file *font, const compile_text *wanted, ir_asset *out);

// Like type_set, but with "small", the built-in bitmap font for LED panels.
void type_set_small(arena *memory, const compile_text *wanted, ir_asset *out);

// type_characters.c

typedef VEC(uint32_t) type_characters;

// Decodes UTF-8. A sequence that is not valid becomes U+FFFD.
type_characters type_decode(arena *memory, const char *words);
// Names the first few different characters for a message, as in "'€' (U+20AC) or U+0009". Returns NULL for none.
const char *type_name_characters(arena *memory, const type_characters *characters);
