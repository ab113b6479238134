// Compares a back end's frames with the reference's.
#pragma once

#include "tests/graphs/graphs.h"

// An error of 1 / (255 gain) in a value is one code in the frame, and two codes are allowed.
enum { USUAL_GAIN = 64 };

typedef struct {
    const exec_backend *backend;
    const char *name;
    ir_size size;
    uint32_t ticks;
    double gain;       // How much errors are magnified. It must be a whole number.
    uint32_t outliers; // How many pixels of all the frames may differ, where an edge can fall either side of them.
} trial;

// Clamps a value to the range that every back end can represent.
ir_ref saturate(ir_ref field);

// Draws the field on the back end and on the reference, and expects them to agree. The test is skipped if this
// machine lacks the back end, unless VOLTA_FULL is set.
void expect_agreement(const trial *run, ir_ref field);

// Expects the back end to give an error rather than a picture. The test is skipped in the same way.
void expect_refusal(const exec_backend *backend, ir_ref field);

// Each checks one op on one back end.
void check_maths(const exec_backend *backend, ir_op op);
void check_structure(const exec_backend *backend, ir_op op);
