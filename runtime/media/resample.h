// Scales a picture to any size, and converts it to a plane's texels: linear light with premultiplied alpha.
#ifndef VOLTA_RUNTIME_MEDIA_RESAMPLE_H
#define VOLTA_RUNTIME_MEDIA_RESAMPLE_H

#include "ir/media.h"

// The `paint` callback of an ir_asset whose `subject` is a `picture`. It always draws the whole picture.
void resample_picture(const void *subject, arena *memory, const ir_view *view, uint16_t *texels);

#endif
