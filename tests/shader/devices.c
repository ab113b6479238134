#include "tests/shader/devices.h"

#include <stdlib.h>
#include <string.h>

// A failure that is not the lack of a back end names a device instead.
executor *device_open(const exec_backend *backend, ir_size size) {
    failure error;
    executor *drawer = open_graph(backend, size, &error);
    cr_assert(drawer ||
                  (error.kind == FAILURE_UNAVAILABLE && strstr(error.message, " back end") && !getenv("VOLTA_FULL")),
              "%s", error.message);
    return drawer;
}

static const char *stage_of(size_t run) { return run % 2 ? "compute" : "fragment"; }

executor *device_open_run(size_t run, ir_size size) {
    setenv("VOLTA_GPU_STAGE", stage_of(run), 1);
    return device_open(run / 2 ? &exec_wgpu : &exec_gl, size);
}

void devices_expect_runs_like_reference(size_t runs, ir_size size, uint32_t ticks) {
    const uint8_t *want = draw_ticks(device_open(&exec_reference, size), size, ticks);
    bool compared = false;
    for (size_t run = 0; run < runs; run++) {
        executor *drawer = device_open_run(run, size);
        if (!drawer)
            continue;
        const char *name = drawer->backend->name;
        const uint8_t *got = draw_ticks(drawer, size, ticks);
        int worst = 0;
        for (uint32_t i = 0; i < 4 * size.width * size.height * size.depth * ticks; i++)
            worst = abs(got[i] - want[i]) > worst ? abs(got[i] - want[i]) : worst;
        cr_expect_leq(worst, 1, "%s %s shaders are off by %d codes", name, stage_of(run), worst);
        compared = true;
    }
    if (!compared)
        cr_skip_test("there is no GPU back end");
}

void devices_expect_like_reference(ir_size size, uint32_t ticks) {
    devices_expect_runs_like_reference(DEVICE_RUNS, size, ticks);
}
