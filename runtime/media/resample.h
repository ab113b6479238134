// Scales a picture to any size, and converts it to a plane's texels: linear light with premultiplied alpha.
#pragma once

#include "ir/media.h"

// The `paint` callback of an ir_asset whose `subject` is a `picture`. It always draws the whole picture.
void resample_picture(const void *subject, arena *memory, const ir_view *view, uint16_t *texels);
