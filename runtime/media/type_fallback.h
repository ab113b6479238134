// Chooses a font for each character of a text: the main one if it can, and otherwise the default or an installed one.
#pragma once

#include "runtime/media/type_face.h"

typedef struct {
    font_source *source;
    arena *scratch; // It owns the fonts that are opened, and the results.
    FT_Library library;
    hb_buffer_t *buffer;
    type_face *main;
    int weight;
    type_characters text;
} type_request;

// Returns each character's font. A character that no font has gets the main one, and is added to `lacking`.
type_face **type_choose_faces(const type_request *request, type_characters *lacking);
