// Binds a program's `extern` functions to those of a shared library, through libffi.
#ifndef VOLTA_RUNTIME_ENGINE_EXTERNS_H
#define VOLTA_RUNTIME_ENGINE_EXTERNS_H

#include "api/program.h"

// Runs inside a guard on the program's workspace, where it reports errors. The caller closes *library.
void externs_bind(compiled_program *program, const char *path, void **library);

#endif
