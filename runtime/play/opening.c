#include "runtime/play/opening.h"

#include "ir/base/limits.h"
#include "runtime/play/transport.h"

enum { LEAST_SIDE = 16 };
#define MOST_MS 8.0 // Of the estimate for a tick on the vector VM. The reference takes some ten times as long.

typedef struct {
    const play_opening *opening;
    const exec_backend *backend;
    exec_options options;
    picture *frames;
    exec_error *error;
    play_transport transport;
    executor *drawer;
    bool drawn;
} drawing;

static void draw_ticks(void *argument) {
    drawing *d = argument;
    play_program *program = d->opening->program;
    const ir_size size = d->options.size = d->opening->size;
    d->options.graph = program->graph;
    d->options.threads = 1;
    d->options.most_plane_bytes = LIMIT_PLANE_BYTES;
    transport_open(&d->transport, program, d->opening->start);
    d->drawer = d->backend->open(&d->options, d->error);
    d->drawn = d->drawer && (!d->options.device || d->backend->begin(d->drawer, NULL, d->error));
    for (int tick = 0; tick < OPENING_TICKS && d->drawn; tick++) {
        d->frames[tick] = picture_new(&program->ws.memory, size.width, size.height * size.depth, program->alpha);
        transport_advance(&d->transport, tick);
        d->drawn = d->backend->step(d->drawer, &d->transport.given, d->error) &&
                   d->backend->read(d->drawer, d->frames[tick].rgba, d->error);
    }
}

static bool draw(drawing d) {
    arena *memory = &d.opening->program->ws.memory;
    const bool finished = arena_guard(memory, draw_ticks, &d);
    transport_close(&d.transport);
    if (d.drawer)
        d.backend->close(d.drawer);
    if (!finished)
        arena_abandon(memory);
    return d.drawn;
}

bool opening_draw(play_opening *opening, exec_error *error) {
    return draw((drawing){opening, &exec_reference, .frames = opening->wanted, .error = error});
}

bool opening_matches(play_opening *opening, const exec_backend *backend, exec_options options, exec_error *error) {
    picture frames[OPENING_TICKS];
    if (!draw((drawing){opening, backend, options, frames, .error = error}))
        return false;
    const gate_limits limits = gate_default(opening->program->has_planes);
    bool matches = true;
    opening->had_outliers = false;
    for (int tick = 0; tick < OPENING_TICKS; tick++) {
        const gate_verdict verdict = gate_judge(&opening->wanted[tick], &frames[tick], limits);
        opening->had_outliers |= verdict.outliers > verdict.allowed;
        if (matches && !verdict.pass)
            matches = exec_fail(error, EXEC_OK,
                                "at tick %d, %zu pixels are off by more than %u codes, and all by %.2f on average",
                                tick, verdict.outliers, limits.max, verdict.mean);
    }
    return matches;
}

void opening_check_precision(play_program *program, const ir_plan *plan, double start) {
    play_opening opening = {program, program->size, .start = start};
    ir_size *size = &opening.size;
    while (cost_of_plan(plan, *size, COST_VECTOR_VM, 1).ms > MOST_MS) {
        if (size->width < 2 * LEAST_SIDE || size->height < 2 * LEAST_SIDE)
            return;
        *size = (ir_size){size->width / 2, size->height / 2, size->depth};
    }
    // What drawing reports, such as a plane past a desktop's limit, is no concern of an image's.
    workspace *ws = &program->ws;
    const uint32_t reports = ws->diagnostics.count, errors = ws->error_count;
    exec_error error = {0};
    const bool differs = !program->externs.count && opening_draw(&opening, &error) &&
                         !opening_matches(&opening, &exec_vm, (exec_options){0}, &error) && !error.status;
    ws->diagnostics.count = reports;
    ws->error_count = errors;
    if (!differs)
        return;
    diag_warning(ws, ir_get(program->graph, program->graph->output.store)->span, "precision",
                 "the VM's fixed point is too coarse for this picture: at %ux%u %s", size->width, size->height,
                 error.message);
    diag_hint(ws,
              "something magnifies small errors, such as the slope of a picture, a chaotic loop or a hard step in a "
              "smooth value; 'voltac diff --backend vm -o DIR' shows where");
}
