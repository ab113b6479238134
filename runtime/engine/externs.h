// Binds a program's `extern` functions to those of a shared library, through libffi.
#pragma once

#include "api/program.h"

// Runs inside a guard on the program's workspace, where it reports errors and which owns the library.
void externs_bind(compiled_program *program, const char *path);
