// Says for each term whether a back end works it out in tick code or on the device, which decides how it is rounded.
#ifndef VOLTA_BACKENDS_REFERENCE_TRAITS_H
#define VOLTA_BACKENDS_REFERENCE_TRAITS_H

#include "backends/reference/terms.h"

typedef enum {
    // In tick code, which is exact.
    TRAIT_FIXED,   // It depends on the sizes at most.
    TRAIT_BOUNDED, // It changes from tick to tick, within bounds.
    TRAIT_GROWS,   // Time or a state takes it past any bound.
    // On the device, in single floats.
    TRAIT_PLACED, // A coordinate, scaled and shifted by fixed amounts.
    TRAIT_DEVICE,
    TRAIT_DRIFTS, // A device value plus a growing one. Tick code removes whole periods before a periodic op.
} term_trait;

static inline bool trait_on_device(term_trait trait) { return trait >= TRAIT_PLACED; }
static inline bool trait_is_unbounded(term_trait trait) { return trait == TRAIT_GROWS || trait == TRAIT_DRIFTS; }

// One for each term.
const term_trait *traits_find(const unfolding *u);

#endif
