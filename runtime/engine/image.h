// A VM image as a program.
#ifndef VOLTA_RUNTIME_ENGINE_IMAGE_H
#define VOLTA_RUNTIME_ENGINE_IMAGE_H

#include "runtime/engine/program.h"

// It starts as an image does, which no source can.
bool image_has_magic(bytecode_image image);

// Verifies the image and describes the program from it; or reports what is wrong, and returns false.
bool image_load(play_program *program, bytecode_image image);

#endif
