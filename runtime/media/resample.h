// A picture as a plane's texels: linear light, premultiplied, at any size.
#ifndef VOLTA_RUNTIME_MEDIA_RESAMPLE_H
#define VOLTA_RUNTIME_MEDIA_RESAMPLE_H

#include "ir/media.h"

// An ir_asset's `paint` for a subject that is a `picture`. It always draws the whole of it.
void resample_picture(const void *subject, arena *memory, const ir_view *view, uint16_t *texels);

#endif
