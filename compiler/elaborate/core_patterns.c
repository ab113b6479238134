// The library's view of patterns.
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

const notes_pattern *elab_pattern(elab *e, elab_value value) {
    notes_check_pitches(e->ws, value.pattern);
    return value.pattern;
}
