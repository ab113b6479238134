// The manual's pages as they are installed with voltac, cut into sections for `voltac help` to search.
#pragma once

#include "ir/base/text.h"
#include "ir/base/vec.h"

// A heading, and the text from there to the next heading.
typedef struct {
    const char *path;
    unsigned line;
    const char *heading; // Below the first, it starts with the page's title, as in "Lights: Controllers".
    const char *summary; // The first sentence of prose, or "" if the section has only code and tables.
    const char *body;
} manual_section;
typedef VEC(manual_section) manual_sections;

// Returns no sections if the manual is not where voltac expects it.
manual_sections manual_read(arena *memory);
