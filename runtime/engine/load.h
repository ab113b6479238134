// Loads a program from its files. Each function runs inside an arena_guard on the program's workspace, and returns
// false after reporting errors there.
#pragma once

#include "runtime/engine/assets.h"

// Loads a source or an image into the program that the assets are attached to. The path "-" is standard input.
// `source` may name the source of an image, which gives the image its sound and lets the reference draw it.
bool load_program(asset_set *assets, const char *path, const char *source, compile_options options);
// Binds the program's externs to the shared library at `path`. If that is NULL, the program must have no externs.
bool load_externs(compiled_program *program, const char *path);
// Reports that the command-line flag of that name needs a source, if the program is an image without one.
bool load_need_source(compiled_program *program, const char *flag);
