// Owns the planes and slots, and runs each job at most once a tick, when something first needs it.
#include "backends/reference/reference.h"

#include "backends/reference/kernel.h"
#include "ir/base/limits.h"

#include <assert.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    LONGEST_SPAN = 64,            // Enough to hide the dispatch, while the registers stay in a near cache.
    REGISTER_DOUBLES = 256 << 10, // A kernel with more registers than fit takes shorter spans.
    LEAST_SHARED_ROWS = 4,        // Fewer are not worth waking the other workers for.
    BLAMING_NUDGES = 2,           // A pair, which takes a value on a border to both sides.
};

struct reference {
    const ir_graph *graph;
    reference_options options;
    arena *storage; // The planes and registers, which are too large to leave in the workspace.
    unfolding *program;
    kernel *kernels;
    const term_trait *traits;
    uint32_t nudge;
    uint64_t steps; // So far.
    // Moments are counted as jobs run. A job is due if it has not run in this tick, or not since one that it needs.
    uint64_t moment, tick_began, round_began;
    uint64_t *ran_at, *checked_at; // For each job.
    double *slots;
    plane_frame *frames; // As in kernel_machine.
    char **rings;        // For each plane, a frame for each age from 0 to its history's.
    double **registers;  // For each worker.
};

typedef struct {
    const reference *owner;
    const kernel *code;
    const plane_frame *target;
    atomic_uint next_row;
} drawing;

static size_t span_length(const kernel *code) {
    size_t fits = REGISTER_DOUBLES / code->register_count;
    return fits > LONGEST_SPAN ? LONGEST_SPAN : fits ? fits : 1;
}

static kernel_machine start_machine(const reference *self, const kernel *code, double *registers, size_t stride) {
    kernel_machine machine = {.program = self->program, .slots = self->slots, .frames = self->frames};
    machine.registers = registers;
    machine.span.stride = stride;
    machine.traits = self->traits;
    machine.nudge = self->nudge;
    machine.cancel = self->options.cancel;
    kernel_start(code, &machine);
    return machine;
}

static void draw_rows(void *argument, unsigned worker) {
    drawing *pass = argument;
    const ir_size size = pass->target->size;
    kernel_machine machine =
        start_machine(pass->owner, pass->code, pass->owner->registers[worker], span_length(pass->code));
    plane_span *span = &machine.span;
    machine.size = size;
    for (uint32_t row = pass->next_row++; row < size.height * size.depth; row = pass->next_row++) {
        span->row = row % size.height;
        span->slice = row / size.height;
        for (span->column = 0; span->column < size.width && !plane_is_cancelled(machine.cancel);
             span->column += span->count) {
            uint32_t left = size.width - span->column;
            span->count = left < span->stride ? left : (uint32_t)span->stride;
            kernel_run(pass->code, &machine);
            for (uint32_t channel = 0; channel < pass->target->channels; channel++)
                plane_write(pass->target, span, channel, kernel_register(&machine, pass->code->results[channel]));
        }
    }
}

static const plane_frame *job_frame(const reference *self, const job *task) {
    return &self->frames[2 * task->plane + (task->age > 0)];
}

static void set_pitch(reference *self, uint32_t plane) {
    const double *shape = &self->slots[self->program->planes.items[plane].slots];
    memcpy(&self->slots[SLOT_PITCH], &shape[SHAPE_PITCH], 2 * sizeof(double));
}

static void draw(reference *self, const job *task, const kernel *code) {
    set_pitch(self, task->plane);
    drawing pass = {.owner = self, .code = code, .target = job_frame(self, task)};
    if (self->options.parallel && pass.target->size.height * pass.target->size.depth >= LEAST_SHARED_ROWS)
        self->options.parallel(self->options.pool, draw_rows, &pass);
    else
        draw_rows(&pass, 0);
}

static void fill_slots(reference *self, const job *task, const kernel *code) {
    kernel_machine machine = start_machine(self, code, self->registers[0], 1);
    for (uint32_t i = 0; i < task->results.count; i++)
        self->slots[task->results.items[i].slot] = *kernel_register(&machine, code->results[i]);
}

static void call_extern(reference *self, const job *task, const kernel *code) {
    fill_slots(self, task, code);
    double *slots = &self->slots[task->slot];
    double answer = self->options.call(self->options.user, ir_get(self->graph, task->node)->index, slots + 1);
    slots[0] = isfinite(answer) ? answer : 0;
}

static void run_job(reference *self, uint32_t number);

// Returns the latest moment at which one of them ran.
static uint64_t run_needs(reference *self, uint32_t number) {
    uint64_t latest = self->tick_began;
    VEC_EACH (need, self->kernels[number].needs) {
        run_job(self, *need);
        latest = self->ran_at[*need] > latest ? self->ran_at[*need] : latest;
    }
    return latest;
}

static void draw_further_rounds(reference *self, uint32_t number) {
    const job *task = &self->program->jobs.items[number];
    const unfolded_plane *plane = &self->program->planes.items[task->plane];
    plane_frame *frames = &self->frames[2 * task->plane];
    for (uint32_t round = 1; !task->age && round < self->slots[plane->slots + SHAPE_ROUNDS]; round++) {
        void *drawn = frames[0].codes;
        frames[0].codes = frames[1].codes;
        frames[1].codes = drawn;
        self->ran_at[plane->init_job] = self->round_began = ++self->moment;
        run_needs(self, number);
        draw(self, task, &self->kernels[number]);
    }
}

static bool restarts(const reference *self, const unfolded_plane *plane) {
    if (plane->memory->restart.index)
        return self->slots[plane->slots + SHAPE_RESTART] != 0;
    return plane->memory->rounds.index || self->steps == 1;
}

// A table needs no other table, so LIMIT_PASSES and LIMIT_EXTERN_CALLS bound the recursion.
static void run_job(reference *self, uint32_t number) {
    const job *task = &self->program->jobs.items[number];
    const kernel *code = &self->kernels[number];
    if (self->checked_at[number] >= self->round_began ||
        (task->kind == JOB_DRAW && task->age && !restarts(self, &self->program->planes.items[task->plane])))
        return;
    self->checked_at[number] = self->round_began;
    if (run_needs(self, number) < self->ran_at[number])
        return;
    switch (task->kind) {
    case JOB_FILL: fill_slots(self, task, code); break;
    case JOB_CALL: call_extern(self, task, code); break;
    case JOB_DRAW:
        draw(self, task, code);
        draw_further_rounds(self, number);
        break;
    case JOB_SPLAT:
        splat_draw(job_frame(self, task), &self->frames[2 * task->sources[0]], &self->frames[2 * task->sources[1]],
                   self->options.cancel);
        break;
    case JOB_SCATTER:
        scatter_draw(job_frame(self, task), &self->frames[2 * task->sources[0]], &self->frames[2 * task->sources[1]],
                     (ir_scattering)ir_get(self->graph, task->node)->part);
        break;
    case JOB_REDUCE:
        self->slots[task->slot] =
            plane_reduce(job_frame(self, task), (ir_reduction)ir_get(self->graph, task->node)->part);
        break;
    }
    self->ran_at[number] = ++self->moment;
    if (job_is_pass(task) && self->options.pass_ended)
        self->options.pass_ended(self->options.user, task->pass);
}

static uint32_t side_within(double wanted, uint32_t most) {
    return wanted > most ? most : wanted > 1 ? (uint32_t)wanted : 1;
}

static void turn_rings(reference *self) {
    for (size_t i = 0; i < self->program->planes.count; i++) {
        const unfolded_plane *plane = &self->program->planes.items[i];
        const double *size = &self->slots[plane->slots + SHAPE_SIZE];
        plane_frame *now = &self->frames[2 * i], *history = now + 1;
        now->size.width = side_within(size[0], now->most.width);
        now->size.height = side_within(size[1], now->most.height);
        *history = *now;
        // The oldest frame of a ring is the one that the next tick will overwrite.
        now->codes = self->rings[i] + self->steps % (plane->age + 1) * plane_frame_bytes(now);
        history->codes = self->rings[i] + (self->steps + 1) % (plane->age + 1) * plane_frame_bytes(now);
    }
}

static const ir_media *media_of(const reference *self, size_t plane) {
    const ir_node *node = ir_get(self->graph, self->program->planes.items[plane].store);
    return node->op == IR_MEDIA ? &self->graph->media.items[node->index] : NULL;
}

static void take_feeds(reference *self, const ir_tick *tick) {
    for (size_t i = 0; i < self->program->planes.count; i++) {
        const ir_media *media = media_of(self, i);
        if (!media || media->kind == IR_MEDIA_STILL)
            continue;
        const void *texels = ir_tick_feed(tick, (uint32_t)(media - self->graph->media.items)).texels;
        if (texels)
            memcpy(self->rings[i], texels, plane_frame_bytes(&self->frames[2 * i]));
    }
}

static bool outlives_tick(const unfolded_plane *plane) { return plane->age && !plane->memory->rounds.index; }

void reference_step(reference *self, const ir_tick *tick) {
    self->slots[SLOT_FIRST_TICK] = self->steps++ == 0;
    take_feeds(self, tick);
    ir_read_clocks(self->options.size, tick->now, &self->slots[SLOT_CLOCKS]);
    ir_hold_inputs(self->graph, tick->inputs, &self->slots[SLOT_INPUTS]);
    VEC_EACH (slot, self->program->states)
        self->slots[*slot] = isfinite(self->slots[*slot + 1]) ? self->slots[*slot + 1] : 0;
    reference_redraw(self);
}

void reference_redraw(reference *self) {
    self->tick_began = self->round_began = ++self->moment;
    for (uint32_t i = 0; i < self->program->jobs.count; i++)
        if (self->program->jobs.items[i].kind == JOB_CALL)
            run_job(self, i);
    run_job(self, JOB_SHAPES);
    turn_rings(self);
    run_job(self, JOB_STATES);
    VEC_EACH (plane, self->program->planes)
        if (outlives_tick(plane))
            run_job(self, plane->draw_job);
}

const uint8_t *reference_frame(reference *self) {
    run_job(self, self->program->planes.items[0].draw_job);
    return self->frames[0].codes;
}

void reference_probe(reference *self, double value[4]) {
    const unfolded_plane *output = &self->program->planes.items[0];
    const kernel *code = &self->kernels[output->draw_job];
    run_needs(self, output->draw_job);
    set_pitch(self, 0);
    kernel_machine machine = start_machine(self, code, self->registers[0], 1);
    machine.size = self->frames[0].size;
    machine.span.count = 1;
    kernel_run(code, &machine);
    for (uint32_t channel = 0; channel < self->frames[0].channels; channel++)
        value[channel] = *kernel_register(&machine, code->results[channel]);
}

void reference_nudge(reference *self, uint32_t seed) {
    self->nudge = seed;
    self->frames[0].bias = nudge_codes(seed);
}

// One span of each row, further along each time, meets the borders that run either way at a small part of the cost.
static void blame_drawing(reference *self, uint32_t number, uint32_t seed, arena *memory, double *guilt) {
    const job *task = &self->program->jobs.items[number];
    const kernel *code = &self->kernels[number];
    const plane_frame *target = job_frame(self, task);
    const uint32_t stride = (uint32_t)span_length(code), width = target->size.width, height = target->size.height;
    set_pitch(self, task->plane);
    kernel_machine twins[2];
    for (uint32_t i = 0; i < 2; i++) {
        self->nudge = i * seed;
        twins[i] = start_machine(self, code, ARENA_NEW(memory, double, (size_t)code->register_count *stride), stride);
        twins[i].size = target->size;
    }
    blame inquiry = {code, twins, twins + 1, .writers = ARENA_NEW(memory, const kernel_step *, code->register_count)};
    inquiry.guilt = guilt;
    blame_start(&inquiry);
    for (uint32_t row = 0; row < height * target->size.depth; row++) {
        const uint32_t column = row % ((width + stride - 1) / stride) * stride, left = width - column;
        twins[0].span = twins[1].span =
            (plane_span){column, row % height, row / height, left < stride ? left : stride, stride};
        kernel_run(code, &twins[0]);
        kernel_run(code, &twins[1]);
        for (uint32_t channel = 0; channel < target->channels; channel++)
            blame_span(&inquiry, code->results[channel]);
    }
}

volta_span reference_blame(reference *self, arena *memory) {
    const unfolding *program = self->program;
    double *guilt = ARENA_NEW(memory, double, program->terms.count);
    const uint32_t nudge = self->nudge;
    reference_frame(self);
    for (uint32_t number = 0; number < program->jobs.count; number++)
        if (program->jobs.items[number].kind == JOB_DRAW && self->ran_at[number] > self->tick_began)
            for (uint32_t seed = 1; seed <= BLAMING_NUDGES; seed++)
                blame_drawing(self, number, seed, memory, guilt);
    self->nudge = nudge;
    term_id worst = 0;
    for (term_id id = 1; id < program->terms.count; id++)
        worst = guilt[id] > guilt[worst] ? id : worst;
    return term_get(program, worst)->span;
}

uint32_t reference_memory_count(const reference *self) {
    uint32_t count = 0;
    VEC_EACH (plane, self->program->planes)
        count += outlives_tick(plane);
    return count;
}

reference_memory reference_read_memory(const reference *self, uint32_t number, arena *memory) {
    const unfolded_plane *planes = self->program->planes.items;
    size_t i = 0;
    while (!outlives_tick(&planes[i]) || number--)
        i++;
    const plane_frame *frame = &self->frames[2 * i];
    return (reference_memory){planes[i].memory->identity, 0, frame->size, frame->channels, plane_unpack(frame, memory)};
}

static void allocate_registers(reference *self) {
    size_t most = 0;
    for (uint32_t i = 0; i < self->program->jobs.count; i++) {
        size_t doubles = self->kernels[i].register_count * span_length(&self->kernels[i]);
        most = doubles > most ? doubles : most;
    }
    unsigned workers = self->options.parallel ? self->options.workers : 1;
    self->registers = ARENA_NEW(self->storage, double *, workers);
    for (unsigned worker = 0; worker < workers; worker++)
        self->registers[worker] = ARENA_NEW(self->storage, double, most);
}

static void allocate_rings(reference *self) {
    self->rings = ARENA_NEW(self->storage, char *, self->program->planes.count);
    for (size_t i = 0; i < self->program->planes.count; i++) {
        self->rings[i] = arena_allocate(self->storage, self->program->planes.items[i].age + 1,
                                        plane_frame_bytes(&self->frames[2 * i]));
        const ir_media *media = media_of(self, i);
        if (media && media->kind == IR_MEDIA_STILL)
            media->asset->paint(media->asset->subject, self->storage, &media->view, (uint16_t *)self->rings[i]);
    }
}

static void measure_planes(reference *self) {
    ir_read_clocks(self->options.size, (ir_moment){0}, &self->slots[SLOT_CLOCKS]);
    fill_slots(self, &self->program->jobs.items[JOB_BOUNDS], &self->kernels[JOB_BOUNDS]);
    double bytes = 0;
    for (size_t i = 0; i < self->program->planes.count; i++) {
        const unfolded_plane *plane = &self->program->planes.items[i];
        const ir_node *store = ir_get(self->graph, plane->store);
        const double *most = &self->slots[plane->slots + SHAPE_MOST];
        if (most[0] > LIMIT_SIDE || most[1] > LIMIT_SIDE)
            diag_limit(self->graph->ws, store->span, "a plane has more than %d pixels on a side", LIMIT_SIDE);
        const uint32_t slices = ir_shape_of(self->graph, store).slices;
        ir_size size = {side_within(most[0], LIMIT_SIDE), side_within(most[1], LIMIT_SIDE),
                        slices ? slices : self->options.size.depth};
        assert(i > 0 || !memcmp(&size, &self->options.size, sizeof size)); // The output.
        self->frames[2 * i] =
            (plane_frame){.format = ir_shape_of(self->graph, store).format,
                          .channels = store->op == IR_MEDIA ? IR_MEDIA_CHANNELS : ir_type_width(store->type),
                          .size = size,
                          .most = size};
        bytes += (double)plane_frame_bytes(&self->frames[2 * i]) * (plane->age + 1);
    }
    if (bytes > (double)self->options.most_plane_bytes)
        diag_limit(self->graph->ws, ir_get(self->graph, self->graph->output.store)->span,
                   "the planes take %.0f bytes, and the limit is %zu", bytes, self->options.most_plane_bytes);
}

typedef struct {
    const ir_graph *graph;
    const reference_options *options;
    reference *made;
} opening;

static void prepare(void *argument) {
    opening *request = argument;
    arena *memory = &request->graph->ws->memory;
    reference *self = ARENA_COPY(
        memory, (reference){.graph = request->graph, .options = *request->options, .storage = arena_scratch(memory)});
    request->made = self;
    self->program = unfold_graph(self->graph);
    self->kernels = kernels_build(self->program);
    self->traits = traits_find(self->program);
    self->ran_at = ARENA_NEW(memory, uint64_t, self->program->jobs.count);
    self->checked_at = ARENA_NEW(memory, uint64_t, self->program->jobs.count);
    self->slots = ARENA_NEW(memory, double, self->program->slot_count);
    self->frames = ARENA_NEW(memory, plane_frame, 2 * (size_t)self->program->planes.count);
    allocate_registers(self);
    measure_planes(self);
    allocate_rings(self);
}

reference *reference_open(const ir_graph *graph, const reference_options *options) {
    opening request = {.graph = graph, .options = options};
    if (arena_guard(&graph->ws->memory, prepare, &request))
        return request.made;
    reference_close(request.made);
    return NULL;
}

void reference_close(reference *self) {
    if (self)
        arena_release(self->storage);
}

uint32_t reference_term_count(const reference *self) { return self->program->terms.count; }

uint32_t reference_pass_count(const reference *self) { return self->program->pass_count; }

const char *reference_pass_name(const reference *self, uint32_t pass) {
    const job *task = self->program->jobs.items;
    while (!job_is_pass(task) || task->pass != pass)
        task++;
    const ir_node *node = ir_get(self->graph, task->node);
    return node->name ? node->name : pass ? ir_op_describe(node->op)->name : "output";
}
