// Prices for the cost model that have been fitted to this machine's devices, and are kept in the user's settings.
#pragma once

#include "runtime/draw/executor.h"
#include "runtime/os/writer.h"

// One program's tick on one device.
typedef struct {
    double work[WORK_KINDS];
    double ms;
} calibration_sample;

// Finds the prices that bring the estimates closest to the measured times, as ratios. A price that the samples do not
// decide keeps its usual proportion to the rest.
void calibration_fit(cost_device device, const calibration_sample *samples, size_t count, double *prices);
double calibration_predict(const calibration_sample *sample, const double *prices);

// Records an adapter's prices beside the others'. Returns the file's path, or NULL after a diagnostic.
const char *calibration_save(workspace *ws, file_writer *writer, const char *adapter, const double *prices);

// Prices an executor's estimate again, if its adapter has been calibrated. Both run inside a guard on the workspace.
void calibration_apply(workspace *ws, executor *opened);
