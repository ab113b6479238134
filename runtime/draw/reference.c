// The reference as an executor: this gives it threads and a clock.
#include "runtime/draw/executor.h"

#include "runtime/os/pool.h"
#include "runtime/os/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    executor base;
    thread_pool *pool;
    reference *drawer;
    size_t frame_bytes;
    const vvm_extern *externs;
    const volatile int *cancel;
} reference_executor;

static double call_extern(void *user, uint32_t function, const double *arguments) {
    const vvm_extern *bound = &((const reference_executor *)user)->externs[function];
    return bound->call(bound->user, arguments);
}

static void close_reference(executor *base) {
    reference_executor *self = (reference_executor *)base;
    reference_close(self->drawer);
    pool_close(self->pool);
    free(base->passes);
    free(self);
}

static bool lack_memory(failure *error) {
    return failure_set(error, FAILURE_UNAVAILABLE, "there is not enough memory for the reference");
}

static bool prepare(reference_executor *self, const exec_options *options, failure *error) {
    if (!options->graph)
        return failure_set(error, FAILURE_REFUSED, "the reference draws a source file, not a VM image");
    self->externs = options->externs;
    self->cancel = options->cancel;
    self->pool = pool_open(options->threads);
    if (!self->pool)
        return failure_set(error, FAILURE_UNAVAILABLE, "cannot start %u threads", options->threads);

    const uint32_t errors_before = options->graph->ws->error_count;
    self->drawer = reference_open(options->graph, &(reference_options){.size = options->size,
                                                                       .most_plane_bytes = options->most_plane_bytes,
                                                                       .parallel = pool_run,
                                                                       .pool = self->pool,
                                                                       .workers = options->threads,
                                                                       .pass_ended = exec_end_pass,
                                                                       .call = call_extern,
                                                                       .user = self,
                                                                       .cancel = options->cancel});
    if (!self->drawer)
        return options->graph->ws->error_count > errors_before ? failure_set(error, FAILURE_REFUSED, "%s", "")
                                                               : lack_memory(error);
    self->base.pass_count = reference_pass_count(self->drawer);
    self->base.passes = calloc(self->base.pass_count, sizeof(exec_pass));
    if (!self->base.passes)
        return lack_memory(error);
    for (uint32_t pass = 0; pass < self->base.pass_count; pass++)
        self->base.passes[pass].name = reference_pass_name(self->drawer, pass);
    return true;
}

static executor *open_reference(const exec_options *options, failure *error) {
    reference_executor *self = calloc(1, sizeof *self);
    if (!self) {
        lack_memory(error);
        return NULL;
    }
    self->base.backend = &exec_reference;
    (void)snprintf(self->base.adapter, sizeof self->base.adapter, "f64 reference");
    self->frame_bytes = (size_t)4 * options->size.width * options->size.height * options->size.depth;
    if (prepare(self, options, error))
        return &self->base;
    close_reference(&self->base);
    return NULL;
}

// Starts the clock of the next pass.
static reference *resume(executor *base) {
    base->pass_began = clock_seconds();
    return exec_reference_drawer(base);
}

static bool step_reference(executor *base, const ir_tick *tick, failure *error) {
    reference_step(resume(base), tick);
    return exec_goes_on(((reference_executor *)base)->cancel, error);
}

static bool finish_reference(executor *base, failure *error) {
    reference_frame(resume(base));
    return exec_goes_on(((reference_executor *)base)->cancel, error);
}

static bool read_reference(executor *base, uint8_t *rgba, failure *error) {
    (void)error;
    memcpy(rgba, reference_frame(resume(base)), ((reference_executor *)base)->frame_bytes);
    return true;
}

reference *exec_reference_drawer(executor *self) { return ((reference_executor *)self)->drawer; }

const exec_backend exec_reference = {.name = "ref",
                                     .open = open_reference,
                                     .step = step_reference,
                                     .finish = finish_reference,
                                     .read = read_reference,
                                     .close = close_reference};
