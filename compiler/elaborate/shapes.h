// A shape is a field, or a list, a tuple or a record of shapes. Its fields are its leaves. Loops, states and memories
// carry a shape as one variable or plane for each leaf.
#pragma once

#include "compiler/elaborate/value.h"

// Makes a shape of a value, or reports why it is none. A tuple of two to four Floats becomes a vector, except that
// `keeps_tuple` spares the outermost. `what` names the value in an error.
elab_value shape_from(elab *e, elab_value value, bool keeps_tuple, const char *what);

typedef struct {
    ir_ref ref;
    const char *path; // Such as ".at" or ".2.life"; or "" if the shape is one field.
} shape_leaf;
typedef VEC(shape_leaf) shape_leaves;

shape_leaves shape_list_leaves(elab *e, elab_value shape);

// The same shape with other leaves, which measure the same quantities.
elab_value shape_refill(elab *e, elab_value shape, const ir_ref *leaves);

// Converts a value to a shape and the types of its leaves, and returns the new leaves; or reports why it cannot, and
// returns NULL.
const ir_ref *shape_match(elab *e, elab_value value, elab_value shape, const char *what);
