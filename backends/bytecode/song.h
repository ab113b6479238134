// Adds the notes of a program's patterns and files to its image, so that a device can play them with no host.
#pragma once

#include "backends/bytecode/bytecode.h"
#include "ir/note_loop.h"

typedef ir_note_loop bytecode_note_source(const ir_graph *graph, uint32_t track);

// Returns a copy of the graph's image with the notes that its picture follows; or the same image, if there are none.
// It warns of what follows the song and will stay still. That is all of it if `find_notes` is NULL.
bytecode_image bytecode_add_song(const ir_graph *graph, bytecode_image image, bytecode_note_source *find_notes);

// Whether a verified image has a song with a value that depends on the ticks before.
bool bytecode_song_remembers(bytecode_image image);
