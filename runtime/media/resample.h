// Scales a picture to any size, and converts it to a plane's texels: linear light with premultiplied alpha.
#pragma once

#include "ir/media.h"
#include "runtime/media/bitmap.h"

// Fills the whole view with the whole picture, upright. `memory` is for working.
void resample_bitmap(const bitmap *image, arena *memory, const ir_view *view, uint16_t *texels);
