// Tells a fault from a sensitive picture. A frame that fails the gate is held to it again without the pixels where the
// reference itself moves as far under the rounding of single floats. docs/commands.md has the rules.
#ifndef VOLTA_RUNTIME_COMPARE_JUDGE_H
#define VOLTA_RUNTIME_COMPARE_JUDGE_H

#include "runtime/compare/tolerance.h"
#include "runtime/engine/instance.h"

typedef struct {
    compiled_program *program;
    instance_options options; // For the references that the judge opens. Their back end is ignored.
    tolerance limits;
    bool strict; // Nothing is excused.
    bool golden; // The wanted frames are not the reference's, so they too must lie within its spread.
} judge_options;

// Whatever drew the frames that are judged.
typedef struct {
    // The judge may open another instance like this one. NULL for frames that come from files.
    const instance *drawer;
    struct judge_lockstep *lockstep; // The judge's own; NULL at first.
} judge_subject;

typedef enum { JUDGE_PASS, JUDGE_FAULT, JUDGE_TOO_SENSITIVE } judge_outcome;

typedef struct {
    judge_outcome outcome;
    tolerance_verdict verdict; // On the pixels that are not excused.
    size_t excused;
    size_t moved;     // Pixels that nudges took past the gate's limit.
    volta_span cause; // Of the sensitivity; or no place.
    bool stepwise;    // Each tick was drawn from the reference's memories.
    // What was judged. Stepwise, that may be an earlier tick that failed. The frames last until the next ruling.
    int64_t tick;
    const picture *want, *got;
} judge_ruling;

typedef struct judge judge;

// Opening and judging run inside a guard on the program's workspace. Nothing is drawn until a frame fails the gate.
judge *judge_open(const judge_options *options);
// Accepts NULL.
void judge_close(judge *self);

// Rules on a frame of a free run. The tick is never an earlier one than the last. Returns false if drawing failed.
bool judge_frame(judge *self, judge_subject *subject, int64_t tick, const picture *want, const picture *got,
                 judge_ruling *ruling);

#endif
