// Counts what the scalar VM does over a few ticks, for estimate.c to price.
#ifndef VOLTA_BACKENDS_BYTECODE_REHEARSE_H
#define VOLTA_BACKENDS_BYTECODE_REHEARSE_H

#include "vm/machine.h"

enum { TALLY_SPAN_OPS = VVM_OP_COUNT, TALLY_TICK_OPS = VVM_TICK_RANDOM + 1 };

typedef enum {
    TALLY_PASS,
    TALLY_ROW,
    TALLY_SPAN,
    TALLY_START,   // Of an op.
    TALLY_OPERAND, // Found for one.
    TALLY_OPEN,    // A plane or a table, for each channel.
    TALLY_PASSED_OVER,
    TALLY_UNGROUPED, // A pixel of an op that has quick loops for other widths than these.
    TALLY_NOISE_CUT,
    TALLY_NOISE_CELL,
    TALLY_NOISE_ALONE, // A pixel that has a call to itself.
    TALLY_NOISE_ALONG, // A pixel, which is not also counted under its op.
    TALLY_SLOPES_ALONG,
    TALLY_FLAT_SLOPES,
    TALLY_NOISE_LINE,
    TALLY_DISC_EDGE,
    TALLY_SLOW_CODE, // A channel of a sample that is not well inside a plane of codes.
    TALLY_SLOW_NUMBER,
    TALLY_SLOW_PLACE, // A texel that has to be brought inside.
    TALLY_WRAPPED_PLACE,
    TALLY_OTHER_ENTRY, // A channel of a table that is not an opaque palette.
    TALLY_CURVED_SAMPLE,
    TALLY_REDUCED_TEXEL,
    TALLY_CAPSULE,
    TALLY_CAPSULE_TEXEL,
    TALLY_FLOAT_CAPSULE_TEXEL,
    TALLY_EVENTS
} tally_event;

// For one tick. A span op is counted for each pixel and channel.
typedef struct {
    double span_ops[TALLY_SPAN_OPS], tick_ops[TALLY_TICK_OPS], events[TALLY_EVENTS];
} tally;

// Steps a machine that has one worker and the scalar engine. It runs a sample of the rows and scales their counts, so
// its time is bounded, and the machine's pictures are of no use afterward.
tally rehearse(vvm *machine);

#endif
