// Finds the known word nearest to a mistyped one, for "did you mean".
#pragma once

// Start one as `suggestion s = {.typed = word}`, and offer it each known word.
typedef struct {
    const char *typed;
    const char *best; // The nearest word so far, or NULL while none is near enough.
    unsigned distance;
} suggestion;

void suggest_offer(suggestion *search, const char *word);
