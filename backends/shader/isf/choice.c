// Prints a binary search. It stands in for an array, which GLSL ES 1.00 cannot index by a variable.
#include "backends/shader/isf/effect.h"

static void print_search(text *out, const char *index, const char *const *codes, uint32_t first, uint32_t count,
                         int depth) {
    for (; count > 1; first += count / 2, count -= count / 2) {
        if (count / 2 == 1) {
            text_printf(out, "%*sif (%s < %u) return %s;\n", 4 * depth, "", index, first + 1, codes[first]);
            continue;
        }
        text_printf(out, "%*sif (%s < %u) {\n", 4 * depth, "", index, first + count / 2);
        print_search(out, index, codes, first, count / 2, depth + 1);
        text_printf(out, "%*s}\n", 4 * depth, "");
    }
    text_printf(out, "%*sreturn %s;\n", 4 * depth, "", codes[first]);
}

void isf_print_choice(text *out, const char *index, const char *const *codes, uint32_t count, int depth) {
    print_search(out, index, codes, 0, count, depth);
}
