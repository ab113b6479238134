// voltac bench --calibrate: gathers each adapter's times, and fits the cost model to them.
#pragma once

#include "runtime/engine/calibration.h"
#include "tools/voltac/session.h"

typedef struct {
    const char *adapter;
    cost_device device;
    VEC(calibration_sample) samples;
} calibrate_device;
typedef VEC(calibrate_device) calibrate_devices;

// Takes no note of an executor that has no estimate. `memory` must last until the fit.
void calibrate_note(arena *memory, calibrate_devices *all, const executor *timed, double ms);

void calibrate_fit(cli_session *session, const calibrate_devices *all);
