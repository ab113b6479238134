// Opens the fonts that a program's texts need, and typesets those texts.
#pragma once

#include "runtime/engine/assets.h"

// Returns NULL or an error message.
const char *fonts_typeset(asset_set *assets, const compile_asset *wanted, ir_asset *out);
