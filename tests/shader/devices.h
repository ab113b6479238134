// Opens the graph that a test has built on the GPU back ends.
#pragma once

#include "tests/graphs/graphs.h"

#include <criterion/criterion.h>

// A run is one of the two GPU back ends, with either fragment shaders or compute shaders.
enum { DEVICE_RUNS = 4 };

// These return NULL if the machine lacks the back end and VOLTA_FULL is not set. Any other failure fails the test.
executor *device_open(const exec_backend *backend, ir_size size);
executor *device_open_run(size_t run, ir_size size);

// Expects every run to draw the graph's first ticks within one code of the reference.
void devices_expect_like_reference(ir_size size, uint32_t ticks);
// The same for only the first few runs.
void devices_expect_runs_like_reference(size_t runs, ir_size size, uint32_t ticks);
