#include "runtime/play/calibration.h"

#include "runtime/media/files.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1, ROUNDS = 4000, MOST_BYTES = 1 << 20 };
#define STIFFNESS 0.03 // How hard a price is pulled toward its usual proportion, beside one sample's pull.

double calibration_predict(const calibration_sample *sample, const double *prices) {
    double nanoseconds = 0;
    for (work_kind kind = 0; kind < WORK_KINDS; kind++)
        nanoseconds += sample->work[kind] * prices[kind];
    return nanoseconds / 1e6;
}

// Gauss-Newton steps on one price's logarithm at a time, for the squared logarithms of the errors.
void calibration_fit(cost_device device, const calibration_sample *samples, size_t count, double *prices) {
    const double *usual = cost_usual_prices(device);
    memcpy(prices, usual, WORK_KINDS * sizeof *prices);
    for (int round = 0; round < ROUNDS; round++) {
        double drift = 0;
        for (work_kind kind = 0; kind < WORK_KINDS; kind++)
            drift += log(prices[kind] / usual[kind]) / WORK_KINDS;
        for (work_kind kind = 0; kind < WORK_KINDS; kind++) {
            double slope = STIFFNESS * (log(prices[kind] / usual[kind]) - drift), bend = STIFFNESS;
            for (const calibration_sample *each = samples; each < samples + count; each++) {
                double ms = calibration_predict(each, prices), share = each->work[kind] * prices[kind] / 1e6 / ms;
                slope += share * log(ms / each->ms);
                bend += share * share;
            }
            prices[kind] *= exp(-fmax(fmin(slope / bend, 0.25), -0.25));
        }
    }
}

static const char *settings_folder(arena *memory) {
    const char *own = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (own && *own)
        return files_join(memory, own, "volta");
    return home && *home ? files_join(memory, home, ".config/volta") : NULL;
}

// An empty document if there is no file; NULL, with a reason, if there is one that will not do.
static json_t *load(arena *memory, const char *path, const char **reason) {
    text content = {.memory = memory};
    int error = files_read(path, MOST_BYTES, &content);
    if (error == ENOENT)
        return json_pack("{si s{}}", "version", VERSION, "adapters");
    *reason = error ? files_explain(memory, error, MOST_BYTES) : "it is not a calibration";
    const char *start = text_string(&content);
    json_t *document = error ? NULL : json_loads(start + text_mark_length(start), 0, NULL);
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (version == VERSION && json_is_object(json_object_get(document, "adapters")))
        return document;
    *reason = version > VERSION ? "it was made by a newer Volta" : *reason;
    json_decref(document);
    return NULL;
}

const char *calibration_save(workspace *ws, const char *adapter, const double *prices) {
    arena *memory = &ws->memory;
    const char *folder = settings_folder(memory), *reason = "neither XDG_CONFIG_HOME nor HOME is set", *culprit;
    const char *path = folder ? files_join(memory, folder, "costs.json") : "costs.json";
    json_t *document = folder ? load(memory, path, &reason) : NULL, *own = json_object();
    for (work_kind kind = 0; kind < WORK_KINDS; kind++)
        json_object_set_new(own, cost_work_name(kind), json_real(prices[kind]));
    json_object_set_new(json_object_get(document, "adapters"), adapter, own);
    char *content = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(3));
    int error = !content ? ENOMEM : files_make_folder(folder);
    error = error ? error : files_write(&(files_entry){path, content, strlen(content)}, 1, &culprit);
    reason = document ? strerror(error) : reason;
    free(content);
    json_decref(document);
    if (error)
        diag_error(ws, (volta_span){0}, "write", "cannot add to '%s': %s", path, reason);
    return error ? NULL : path;
}

void calibration_apply(workspace *ws, executor *opened) {
    const char *folder = opened->plan ? settings_folder(&ws->memory) : NULL, *reason = NULL;
    if (!folder)
        return;
    const char *path = files_join(&ws->memory, folder, "costs.json");
    json_t *document = load(&ws->memory, path, &reason);
    const json_t *own = json_object_get(json_object_get(document, "adapters"), opened->adapter);
    double prices[WORK_KINDS];
    for (work_kind kind = 0; kind < WORK_KINDS; kind++) {
        double price = json_number_value(json_object_get(own, cost_work_name(kind)));
        prices[kind] = price > 0 ? price : cost_usual_prices(opened->estimate.device)[kind];
    }
    cost_price(&opened->estimate, prices);
    if (!document)
        diag_warning(ws, (volta_span){0}, "calibration", "'%s' is ignored: %s", path, reason);
    json_decref(document);
}
