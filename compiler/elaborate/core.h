// The primitives, which are written in C and which the library calls as `core.NAME`. stdlib/README.md describes each.
#pragma once

#include "compiler/elaborate/value.h"

// Each core_*.c has one table, which ends with a NULL name.
extern const elab_primitive elab_core_fields[], elab_core_data[], elab_core_loops[], elab_core_planes[],
    elab_core_host[], elab_core_songs[], elab_core_scenes[], elab_core_edges[], elab_core_media[];

// The names of the colour profiles, ending with NULL.
extern const char *const elab_profiles[];

// Returns the index of `typed` among `choices`, which end with NULL; or reports an error and returns -1.
int elab_pick(elab *e, const char *typed, const char *what, const char *const *choices);
// Returns a unique name for a follower or a bridge, made from the binding that is being evaluated.
const char *elab_input_name(elab *e);
// Adds a value that the host supplies. The linker gives it its slots.
elab_value elab_add_input(elab *e, ir_input input);
// Returns a unique name for a state or a memory, by which an edited program inherits its contents.
const char *elab_identity(elab *e, elab_value label);
// Whether tick code can work the node out. If it cannot, this reports why.
bool elab_is_uniform(elab *e, ir_ref ref, const char *what);

// These give the warnings that need the whole program: of tracks and layers that never play, and of aliased edges.
void elab_check_scenes(elab *e);
void elab_warn_of_aliasing(elab *e);
