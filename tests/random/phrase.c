#include "tests/random/phrase.h"

#include <string.h>

// SplitMix64.
uint32_t phrase_roll(uint64_t *state, size_t limit) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)((bits ^ bits >> 31) % limit);
}

void phrase_print(const phrase *it, text *out) {
    size_t done = 0;
    VEC_EACH (each, it->holes) {
        if (!each->filling)
            continue;
        const bool bracketed = strchr(each->filling->words, ' ');
        text_printf(out, "%.*s%s", (int)(each->start - done), it->words + done, bracketed ? "(" : "");
        phrase_print(each->filling, out);
        text_put(out, bracketed ? ")" : "");
        done = each->end;
    }
    text_put(out, it->words + done);
}

typedef struct {
    phrase *root;
    bool (*still_fails)(void *user, const phrase *root);
    void *user;
} shrinker;

static bool try_instead(shrinker *s, phrase **slot, phrase *simpler) {
    phrase *before = *slot;
    *slot = simpler;
    if (s->still_fails(s->user, s->root))
        return true;
    *slot = before;
    return false;
}

// A phrase gives way to the text that it replaced, or to one of its own fillings.
static bool shrink(shrinker *s, phrase **slot) {
    if (slot != &s->root && try_instead(s, slot, NULL))
        return true;
    bool changed = false;
    VEC_EACH (each, (*slot)->holes)
        if (each->filling && strchr(each->filling->words, ' ') && try_instead(s, slot, each->filling))
            return true;
    VEC_EACH (each, (*slot)->holes)
        changed |= each->filling && shrink(s, &each->filling);
    return changed;
}

phrase *phrase_shrink(phrase *root, bool (*still_fails)(void *user, const phrase *root), void *user) {
    shrinker s = {root, still_fails, user};
    while (shrink(&s, &s.root))
        continue;
    return s.root;
}
