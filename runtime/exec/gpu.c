// Runs a plan on a GPU: the tick code, the planes' textures and rings, and the passes in order.
#include "runtime/exec/gpu.h"

#include "backends/bytecode/bytecode.h"
#include "backends/shader/dialect.h"
#include "compiler/compile.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    gpu_executor *gpu;
    const exec_options *options;
    exec_error *error;
    bool opened;
} opening;

static void take_export(void *user, uint16_t slot, double value) {
    gpu_executor *gpu = user;
    gpu->uniforms[gpu->layout->places.items[slot]] = dialect_narrow(value);
}

// The tick that only measures the planes has no externs yet, and calls none.
static double call_extern(void *user, uint16_t function, const double *arguments) {
    const vvm_extern *bound = ((const gpu_executor *)user)->externs;
    return bound ? bound[function].call(bound[function].user, arguments) : 0;
}

static void run_tick_code(gpu_executor *gpu, ir_moment now, const double *inputs) {
    double clocks[IR_CLOCK_COUNT];
    ir_read_clocks(gpu->size, now, clocks);
    ir_hold_inputs(gpu->layout->plan->graph, inputs, gpu->inputs);
    vvm_tick_run(&gpu->tick,
                 &(vvm_tick_machine){clocks, gpu->inputs, gpu->registers, gpu->states, take_export, gpu, call_extern});
}

static double exported(const gpu_executor *gpu, plan_ref ref) {
    return gpu->uniforms[gpu->layout->place_of[ref.index]];
}

static double slices(const gpu_executor *gpu, const plan_grid *grid) { return grid->flat ? 1 : gpu->size.depth; }

// The planes' most sizes depend on the canvas alone, so any tick gives them. It is then forgotten.
static void prepare_tick_code(gpu_executor *gpu) {
    const ir_plan *plan = gpu->layout->plan;
    gpu->tick = bytecode_tick_program(plan, &gpu->layout->exports, true);
    gpu->inputs = ARENA_NEW(gpu->memory, double, plan->graph->input_slots);
    gpu->registers = ARENA_NEW(gpu->memory, double, gpu->tick.register_count);
    gpu->states = ARENA_NEW(gpu->memory, double, gpu->tick.state_count);
    gpu->uniforms = ARENA_NEW(gpu->memory, float, gpu->layout->floats);
    gpu->uniforms[SHADER_DEPTH_PLACE] = (float)gpu->size.depth;
    vvm_tick_reset(gpu->states, gpu->tick.state_count);
    run_tick_code(gpu, (ir_moment){0}, gpu->inputs);
    vvm_tick_reset(gpu->states, gpu->tick.state_count);
}

static bool check_side(const gpu_executor *gpu, const char *name, double width, double height, exec_error *error) {
    return (width <= gpu->limits.side && height <= gpu->limits.side) ||
           exec_fail(error, EXEC_REFUSED, "'%s' needs a texture of %.0fx%.0f, and %s allows %u pixels a side", name,
                     width, height, gpu->base.adapter, gpu->limits.side);
}

static bool list_plane_textures(gpu_executor *gpu, uint32_t index, exec_error *error) {
    const ir_plan *plan = gpu->layout->plan;
    const plan_plane *plane = &plan->planes.items[index];
    const plan_grid *grid = &plan->grids.items[plane->grid];
    gpu->first_texture[index] = plane->storage == index ? gpu->textures.count : gpu->first_texture[plane->storage];
    if (plane->storage != index)
        return true;
    double width = exported(gpu, grid->most_width), height = exported(gpu, grid->most_height) * slices(gpu, grid);
    if (!check_side(gpu, plane->name, width, height, error))
        return false;
    for (uint32_t frame = 0; frame < plane->frames; frame++)
        VEC_PUSH(
            gpu->memory, gpu->textures,
            (gpu_texture){shader_plane_format(plane), (uint32_t)width, (uint32_t)height, plane->media != 0, false});
    return true;
}

static bool list_textures(gpu_executor *gpu, size_t most_bytes, exec_error *error) {
    const shader_layout *layout = gpu->layout;
    gpu->turns = ARENA_NEW(gpu->memory, uint64_t, layout->plan->planes.count);
    gpu->serials = ARENA_NEW(gpu->memory, uint64_t, layout->plan->planes.count);
    gpu->first_texture = ARENA_NEW(gpu->memory, uint32_t, layout->plan->planes.count);
    for (uint32_t i = 0; i < layout->plan->planes.count; i++)
        if (!list_plane_textures(gpu, i, error))
            return false;
    uint64_t bytes = 0;
    VEC_EACH (texture, gpu->textures)
        bytes += (uint64_t)texture->width * texture->height * shader_format_describe(texture->format)->bytes;
    if (bytes > most_bytes)
        return exec_fail(error, EXEC_REFUSED, "the planes need %llu bytes at this size, past the limit of %zu",
                         (unsigned long long)bytes, most_bytes);
    if (layout->constant_tables.count)
        gpu->table_texture =
            VEC_PUSH(gpu->memory, gpu->textures,
                     (gpu_texture){SHADER_RGBA32F, layout->table_width, layout->constant_tables.count, true, false});
    return check_side(gpu, "tables", layout->table_width, layout->constant_tables.count, error);
}

static bool list_passes(gpu_executor *gpu, exec_error *error) {
    const shader_layout *layout = gpu->layout;
    if (sizeof(float) * layout->floats > gpu->limits.uniform_bytes)
        return exec_fail(error, EXEC_REFUSED, "the program has %zu bytes of uniforms, and %s allows %llu",
                         sizeof(float) * layout->floats, gpu->base.adapter,
                         (unsigned long long)gpu->limits.uniform_bytes);
    gpu->base.pass_count = layout->plan->passes.count;
    gpu->base.passes = ARENA_NEW(gpu->memory, exec_pass, gpu->base.pass_count);
    uint32_t most = 0;
    for (uint32_t i = 0; i < gpu->base.pass_count; i++) {
        uint32_t textures = layout->passes[i].textures.count;
        gpu->base.passes[i].name = layout->plan->passes.items[i].name;
        if (gpu_is_splat(gpu, i) && !gpu->limits.blends)
            return exec_fail(error, EXEC_REFUSED, "'%s' needs to blend into 32-bit floats, which %s cannot",
                             gpu->base.passes[i].name, gpu->base.adapter);
        gpu->textures.items[gpu->first_texture[layout->plan->passes.items[i].plane]].blended |= gpu_is_splat(gpu, i);
        most = textures > most ? textures : most;
        if (textures > gpu->limits.pass_textures)
            return exec_fail(error, EXEC_REFUSED, "the pass '%s' reads %u textures, and %s allows %u",
                             gpu->base.passes[i].name, textures, gpu->base.adapter, gpu->limits.pass_textures);
    }
    gpu->sources = ARENA_NEW(gpu->memory, uint32_t, most);
    return true;
}

bool gpu_is_software(const gpu_executor *gpu) {
    const char *name = gpu->base.adapter;
    return strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "SwiftShader");
}

// A data-centre GPU has few rasterisers. Mesa's software drivers spend less on starting a fragment than an invocation.
static bool choose_stage(gpu_executor *gpu, exec_error *error) {
    const char *asked = getenv("VOLTA_GPU_STAGE");
    if (!asked || !*asked)
        gpu->stage = gpu->limits.compute && !gpu_is_software(gpu) ? SHADER_COMPUTE : SHADER_FRAGMENT;
    else if (strcmp(asked, shader_stage_name(SHADER_FRAGMENT)) == 0)
        gpu->stage = SHADER_FRAGMENT;
    else if (strcmp(asked, shader_stage_name(SHADER_COMPUTE)) == 0)
        gpu->stage = SHADER_COMPUTE;
    else
        return exec_fail(error, EXEC_UNAVAILABLE, "VOLTA_GPU_STAGE must be 'fragment' or 'compute', found '%s'", asked);
    return gpu->stage == SHADER_FRAGMENT || gpu->limits.compute ||
           exec_fail(error, EXEC_UNAVAILABLE, "VOLTA_GPU_STAGE asks for compute shaders, which %s lacks",
                     gpu->base.adapter);
}

static bool write_constants(gpu_executor *gpu) {
    const ir_plan *plan = gpu->layout->plan;
    if (gpu->layout->constant_tables.count)
        gpu->api->write(gpu, gpu->table_texture, shader_table_texels(gpu->layout));
    for (uint32_t i = 0; i < plan->planes.count; i++)
        if (plan_media(plan, i) && plan_media(plan, i)->kind == IR_MEDIA_STILL)
            gpu->api->write(gpu, gpu->first_texture[i], ir_paint(plan->graph, plan_media(plan, i)));
    return true;
}

static void open_guarded(void *argument) {
    opening *job = argument;
    gpu_executor *gpu = job->gpu;
    const ir_plan *plan = compile_plan(job->options->graph, COMPILE_FOR_GPU);
    if (!plan)
        return;
    gpu->layout = shader_lay_out(plan);
    prepare_tick_code(gpu);
    gpu->externs = job->options->externs;
    // Mesa reads this once, when it is first loaded.
    setenv("LP_NUM_THREADS", text_format(gpu->memory, "%u", job->options->threads), 1);
    job->opened = gpu->api->connect(gpu, job->error) && choose_stage(gpu, job->error) &&
                  list_textures(gpu, job->options->most_plane_bytes, job->error) && list_passes(gpu, job->error) &&
                  gpu->api->prepare(gpu, job->error) && write_constants(gpu);
}

executor *gpu_open(const gpu_api *api, const exec_options *options, exec_error *error) {
    if (!options->graph) {
        exec_fail(error, EXEC_REFUSED, "the %s back end needs a source file: an image runs on the VM alone",
                  api->backend->name);
        return NULL;
    }
    arena *memory = &options->graph->ws->memory;
    opening job = {calloc(1, api->state_bytes), options, error, false};
    *error = (exec_error){.status = EXEC_REFUSED}; // What the compiler refuses, its diagnostics explain.
    if (job.gpu) {
        *job.gpu = (gpu_executor){.base = {.backend = api->backend},
                                  .api = api,
                                  .memory = memory,
                                  .size = options->size,
                                  .time_passes = options->time_passes};
        arena_guard(memory, open_guarded, &job);
        if (job.opened) {
            error->status = EXEC_OK;
            return &job.gpu->base;
        }
        gpu_close(&job.gpu->base);
    }
    if (!job.gpu || memory->exhausted)
        exec_fail(error, EXEC_UNAVAILABLE, "out of memory");
    return NULL;
}

static uint32_t texture_of(const gpu_executor *gpu, uint32_t plane, uint32_t age) {
    if (plane == SHADER_TABLES)
        return gpu->table_texture;
    uint32_t frames = gpu->layout->plan->planes.items[plane].frames;
    return gpu->first_texture[plane] + (uint32_t)((gpu->turns[plane] + frames - age) % frames);
}

static uint32_t stored_rows(const gpu_executor *gpu, const plan_grid *grid) {
    return (uint32_t)(exported(gpu, grid->height) * slices(gpu, grid));
}

static void draw_pass(gpu_executor *gpu, uint32_t index) {
    const ir_plan *plan = gpu->layout->plan;
    const plan_pass *pass = &plan->passes.items[index];
    const plan_grid *grid = &plan->grids.items[plan->planes.items[pass->plane].grid];
    const plan_grid *capsules = &plan->grids.items[plan->planes.items[pass->source].grid];
    uint32_t *source = gpu->sources;
    VEC_EACH (binding, gpu->layout->passes[index].textures)
        *source++ = texture_of(gpu, binding->plane, binding->age);
    gpu->api->draw(gpu, &(gpu_draw){.pass = index,
                                    .width = (uint32_t)exported(gpu, grid->width),
                                    .height = stored_rows(gpu, grid),
                                    .target = texture_of(gpu, pass->plane, pass->age),
                                    .sources = gpu->sources,
                                    .capsules = gpu_is_splat(gpu, index) ? (uint32_t)exported(gpu, capsules->width) *
                                                                               stored_rows(gpu, capsules)
                                                                         : 0});
}

static bool is_due(const gpu_executor *gpu, uint32_t index) {
    plan_ref guard = gpu->layout->plan->passes.items[index].guard;
    return !guard.index || exported(gpu, guard) != 0;
}

// Timing is by the wall clock, since Mesa's timer queries are wrong.
static bool run_pass(gpu_executor *gpu, uint32_t index, exec_error *error) {
    if (!is_due(gpu, index))
        return true;
    double start = exec_seconds();
    draw_pass(gpu, index);
    if (!gpu->time_passes)
        return true;
    bool drawn = gpu->api->submit(gpu, true, error);
    gpu->base.passes[index].seconds += exec_seconds() - start;
    return drawn;
}

static bool run_further_rounds(gpu_executor *gpu, uint32_t last, exec_error *error) {
    const plan_pass *pass = &gpu->layout->plan->passes.items[last];
    for (uint32_t round = 1; pass->rounds.index && is_due(gpu, last) && round < exported(gpu, pass->rounds); round++) {
        gpu->turns[pass->plane]++;
        for (uint32_t i = plan_group_start(gpu->layout->plan, last); i <= last; i++)
            if (!run_pass(gpu, i, error))
                return false;
    }
    return true;
}

static void take_feed(gpu_executor *gpu, uint32_t plane, const ir_tick *tick) {
    const ir_plan *plan = gpu->layout->plan;
    if (!plan_media(plan, plane) || plan_media(plan, plane)->kind == IR_MEDIA_STILL)
        return;
    ir_feed feed = ir_tick_feed(tick, plan->planes.items[plane].media - 1);
    if (feed.texels && feed.serial != gpu->serials[plane])
        gpu->api->write(gpu, gpu->first_texture[plane], feed.texels);
    gpu->serials[plane] = feed.serial;
}

bool gpu_step(executor *self, const ir_tick *tick, exec_error *error) {
    gpu_executor *gpu = (gpu_executor *)self;
    run_tick_code(gpu, tick->now, tick->inputs);
    gpu->api->upload_uniforms(gpu);
    for (uint32_t i = 0; i < gpu->layout->plan->planes.count; i++) {
        gpu->turns[i]++;
        take_feed(gpu, i, tick);
    }
    for (uint32_t i = 0; i < self->pass_count; i++)
        if (!run_pass(gpu, i, error) || !run_further_rounds(gpu, i, error))
            return false;
    return gpu->api->submit(gpu, false, error);
}

bool gpu_finish(executor *self, exec_error *error) {
    gpu_executor *gpu = (gpu_executor *)self;
    return gpu->api->submit(gpu, true, error);
}

bool gpu_read(executor *self, uint8_t *rgba, exec_error *error) {
    gpu_executor *gpu = (gpu_executor *)self;
    uint32_t output = gpu->first_texture[gpu->layout->plan->passes.items[self->pass_count - 1].plane];
    return gpu->api->read(gpu, output, gpu->size.width, gpu->size.height * gpu->size.depth, rgba, error);
}

void gpu_close(executor *self) {
    gpu_executor *gpu = (gpu_executor *)self;
    gpu->api->disconnect(gpu);
    free(gpu);
}
