// Code that is loaded at run time: shared libraries, and the machine code that volta-jit makes.
#pragma once

#include "runtime/os/files.h"

typedef struct {
    const char *name;
    size_t offset; // Where the function's pointer goes in the table.
} library_symbol;

// Binds a large library when it is first wanted, so that voltac starts quickly, and starts without it. Fills the table
// from the first of the files that loads, which is never unloaded. Both lists end in zeros. Returns NULL, or else the
// name of the last file or of a missing function.
const char *library_bind(const char *const *files, const library_symbol *symbols, void *table);

// Opens a user's library. Returns NULL, or why it cannot.
const char *library_open(const char *path, void **library);
// A function that the library defines itself, or NULL. Those of the libraries that it uses, such as libc, do not count.
void *library_own_function(void *library, const char *name);
void library_close(void *library);

// Finds a program that was installed with this code: beside voltac, or in the bin folder that goes with libvolta.
bool library_find_program(const char *name, char path[FILES_PATH_BYTES]);

// Copies machine code into memory that can be run and cannot be written. Returns NULL if the system refuses.
const uint8_t *library_map_code(const void *code, size_t length);
// Accepts NULL.
void library_unmap_code(const uint8_t *code, size_t length);
