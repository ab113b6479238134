// Binds a large library when it is first wanted, so that voltac starts quickly, and starts without it.
#ifndef VOLTA_RUNTIME_DRAW_DYNAMIC_H
#define VOLTA_RUNTIME_DRAW_DYNAMIC_H

#include <stddef.h>

typedef struct {
    const char *name;
    size_t offset; // Of its pointer in the table.
} dynamic_symbol;

// Fills the table from the first of the files that loads. Both lists end in zeros. Returns NULL, or the name of the
// last file or of a function that is lacking.
const char *dynamic_load(const char *const *files, const dynamic_symbol *symbols, void *table);

#endif
