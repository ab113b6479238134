#include "tools/voltac/calibrate.h"

#include <math.h>
#include <string.h>

void calibrate_note(arena *memory, calibrate_devices *all, const executor *timed, double ms) {
    if (!timed->plan)
        return;
    uint32_t place = 0;
    while (place < all->count && strcmp(all->items[place].adapter, timed->adapter) != 0)
        place++;
    if (place == all->count)
        VEC_PUSH(memory, *all,
                 (calibrate_device){text_format(memory, "%s", timed->adapter), timed->estimate.device, {0}});
    calibration_sample sample = {.ms = ms};
    for (uint32_t pass = 0; pass < timed->estimate.pass_count; pass++)
        for (work_kind kind = 0; kind < WORK_KINDS; kind++)
            sample.work[kind] += timed->estimate.passes[pass].work[kind];
    VEC_PUSH(memory, all->items[place].samples, sample);
}

void calibrate_fit(cli_session *session, const calibrate_devices *all) {
    text out = {.memory = &session->ws.memory};
    if (!all->count)
        SESSION_ERROR(&session->ws, "calibration",
                      "there is nothing to calibrate: time a source file on cpu, vm, gl or wgpu");
    VEC_EACH (each, *all) {
        double prices[WORK_KINDS], least = INFINITY, most = 0;
        calibration_fit(each->device, each->samples.items, each->samples.count, prices);
        VEC_EACH (sample, each->samples) {
            least = fmin(least, calibration_predict(sample, prices) / sample->ms);
            most = fmax(most, calibration_predict(sample, prices) / sample->ms);
        }
        const char *adapter = session_utf8(out.memory, each->adapter),
                   *path = calibration_save(&session->ws, &session->writer, adapter, prices);
        if (!path)
            break;
        text_printf(&out, "calibrated %s, in %s: the estimate is now %.2f to %.2f of the measured time\n", adapter,
                    path, least, most);
        session_append(session, "calibrated",
                       json_pack("{ss sf sf}", "adapter", adapter, "least", least, "most", most));
    }
    session_say(session, &out);
}
