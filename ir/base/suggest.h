// Finds the known word nearest to a mistyped one, for "did you mean".
#pragma once

// Start one as `suggestion s = {.typed = word}`, and offer it each known word.
typedef struct {
    const char *typed;
    const char *best;  // The nearest word so far, or NULL while none is near enough.
    unsigned distance; // 0 if the two differ only in case, underscores and hyphens.
} suggestion;

void suggest_offer(suggestion *search, const char *word);
