// All that differs between the languages that the printer writes: WGSL, GLSL ES, ISF's old GLSL, and C99 for tick.c.
#ifndef VOLTA_BACKENDS_SHADER_DIALECT_H
#define VOLTA_BACKENDS_SHADER_DIALECT_H

#include "ir/base/text.h"

typedef struct {
    const char *wgsl, *own;
} dialect_word;

typedef struct {
    bool is_wgsl;              // It declares `let name: type`, and chooses with select().
    bool is_shader;            // Its numbers are 32-bit floats, and otherwise doubles.
    bool is_isf;               // It has no unsigned integers, and a loop's bound must be a constant.
    const char *to_number;     // The function or cast that takes a Bool to 0 or 1.
    const dialect_word *words; // Those that it spells differently from WGSL, ending with a null one.
    const char *helpers;       // The functions that printed code may call; see library.h.
    const char *replacements;  // Functions that come before those, and stand in for any of the same name; or NULL.
} dialect;

extern const dialect dialect_wgsl, dialect_glsl, dialect_isf, dialect_c;

// The dialect's spelling of one WGSL type or function.
const char *dialect_spell(const dialect *language, const char *wgsl);

// Appends WGSL as the dialect would have it. It may hold functions whose heading is on one line, declarations that
// state their type, and whatever the languages write alike but for their words.
void dialect_translate(const dialect *language, const char *wgsl, text *out);

// A literal that reads back as exactly the nearest finite number of the dialect's precision.
const char *dialect_number(const dialect *language, arena *memory, double value);

// The float that stands for a double on a device: the largest float for what is finite but too large.
float dialect_narrow(double value);

// The number of letters, digits and underscores that `at` starts with.
size_t dialect_word_length(const char *at);

#endif
