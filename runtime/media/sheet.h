// Makes a contact sheet: a grid of frames of one size, with a caption under each.
#ifndef VOLTA_RUNTIME_MEDIA_SHEET_H
#define VOLTA_RUNTIME_MEDIA_SHEET_H

#include "runtime/media/picture.h"

picture sheet_compose(arena *memory, const picture *frames, const char *const *captions, uint32_t count);

#endif
