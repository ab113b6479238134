// Finds the stretch of a track's notes that repeats, for an image to hold.
#pragma once

#include "ir/graph.h"
#include "ir/note_loop.h"

// The track must be a pattern or a file. A file's notes play once. A pattern that is not seen to repeat is cut off, and
// loops from there. Runs inside a guard on the graph's workspace, which owns the result.
ir_note_loop note_loop_find(const ir_graph *graph, uint32_t track);
