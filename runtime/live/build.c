#include "runtime/live/build.h"

#include "runtime/engine/calibration.h"
#include "runtime/lights/map.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { COSTLIEST_NAMED = 3 };
#define USUAL_SHARE 0.72 // Of a tick's period: 12 ms at 60 a second.

const char *const take_mixers[] = {"fade", "add", "luma", "wipe", "iris", "dissolve", NULL};

typedef struct {
    live_take *take;
    const live_setup *setup;
} loading;

bool take_is_mixer_name(const char *name) {
    const char *const *known = take_mixers;
    while (*known && strcmp(*known, name) != 0)
        known++;
    return *known;
}

const ir_input *take_find_control(const live_take *take, const char *name) {
    VEC_EACH (input, take->program.inputs)
        if (input->kind == IR_INPUT_CONTROL && !strcmp(input->name, name))
            return input;
    return NULL;
}

static bool load_mixer(live_take *take, compile_options options) {
    play_program *program = &take->program;
    const char *name = take->order.path;
    text source = {.memory = &program->ws.memory};
    text_printf(&source, "import \"vis-mixers\"\nfader = control 0\nscreen = mix%c%s (deck \"a\") (deck \"b\") fader\n",
                toupper((unsigned char)*name), name + 1);
    if (!(take_is_mixer_name(name) ? program_load_text(program, name, &source, options)
                                   : program_load(program, name, NULL, options)))
        return false;
    const ir_input *fader = take_find_control(take, "fader");
    if (fader && fader->type == IR_FLOAT && program->graph)
        return true;
    diag_error(&program->ws, (volta_span){0}, "mixer", "the mixer '%s' is not a source with the control 'fader'", name);
    diag_hint(&program->ws, "add `fader = control 0`, and read the decks with `vis.input \"a\"` and `vis.input \"b\"`");
    return false;
}

static bool load_program(live_take *take, const live_setup *setup) {
    play_program *program = &take->program;
    compile_options options = take->order.mixes ? (compile_options){0} : setup->compile;
    options.placeholders = options.editable = true;
    options.size = take->order.size;
    options.sim_rate = take->order.sim_rate;
    if (take->order.mixes)
        return load_mixer(take, options);
    if (setup->map) {
        assets_sight(&program->assets, setup->map);
        if (!map_load(&program->ws, setup->map, setup->up, &take->wiring))
            return false;
    }
    options.map = take->wiring;
    if (!program_load(program, take->order.path, setup->source, options))
        return false;
    if (program->image.bytes && take->wiring.count)
        diag_error(&program->ws, (volta_span){0}, "usage", "a map of points needs a source, and '%s' is compiled",
                   program->name);
    return program_check_flags(program, setup->source, &options);
}

static int by_cost(const void *a, const void *b) {
    double first = ((const cost_pass *)a)->ms, second = ((const cost_pass *)b)->ms;
    return (first < second) - (first > second);
}

static bool is_within_budget(live_take *take, double asked) {
    play_program *program = &take->program;
    calibration_apply(&program->ws, take->executor);
    cost_estimate *estimate = &take->executor->estimate;
    double own = program->graph ? program->graph->output.budget : 0;
    double budget = asked > 0 ? asked : own > 0 ? own : USUAL_SHARE * 1000 / program->sim_rate;
    if (estimate->ms <= budget)
        return true;
    qsort(estimate->passes, estimate->pass_count, sizeof *estimate->passes, by_cost);
    text list = {.memory = &program->ws.memory};
    for (uint32_t i = 0; i < estimate->pass_count && i < COSTLIEST_NAMED; i++)
        text_printf(&list, "%s'%s' %.3g ms", i ? ", " : "", estimate->passes[i].name, estimate->passes[i].ms);
    diag_error(&program->ws, estimate->passes[0].span, "frame-budget",
               "frame budget: a tick at %ux%u would take about %.3g ms, and may take %.3g; the costliest passes are %s",
               program->size.width, program->size.height, estimate->ms, budget, list.bytes);
    diag_hint(&program->ws,
              "lower --size or the deck's density, or allow more with the output's `budgetMs` or --budget");
    return false;
}

typedef struct {
    live_take *take;
    const exec_backend *backend;
    const exec_error *error;
} failing;

static void fail_guarded(void *argument) {
    failing *job = argument;
    program_report_failure(&job->take->program, job->backend, job->error);
}

void take_fail(live_take *take, const exec_backend *backend, const exec_error *error) {
    take->ready = false;
    arena_guard(&take->program.ws.memory, fail_guarded, &(failing){take, backend, error});
}

static bool open_executor(live_take *take, const live_setup *setup) {
    play_program *program = &take->program;
    exec_options options = setup->exec;
    options.graph = program->graph;
    options.image = program->image.bytes;
    options.image_bytes = program->image.size;
    options.size = program->size;
    options.externs = take->host.externs;
    options.extern_count = program->externs.count;
    options.live = true;
    exec_error error = {0};
    take->executor = setup->backend->open(&options, &error);
    if (!take->executor)
        program_report_failure(program, setup->backend, &error);
    return take->executor;
}

static void describe_graph(live_take *take, const ir_graph *graph) {
    arena *memory = &take->program.ws.memory;
    VEC_EACH (node, graph->nodes)
        take->shape = XXH3_64bits_withSeed(node, offsetof(ir_node, depends), take->shape);
    take->feeds = ARENA_NEW(memory, live_feed, graph->media.count);
    for (uint32_t i = 0; i < graph->media.count; i++) {
        const ir_media *media = &graph->media.items[i];
        if (media->kind == IR_MEDIA_CAMERA || (media->kind == IR_MEDIA_INPUT && take->order.mixes))
            take->feeds[i].texels =
                ARENA_NEW(memory, uint16_t, (size_t)IR_MEDIA_CHANNELS * media->view.width * media->view.height);
    }
}

static void load_guarded(void *argument) {
    live_take *take = ((loading *)argument)->take;
    const live_setup *setup = ((loading *)argument)->setup;
    play_program *program = &take->program;
    if (!load_program(take, setup))
        return;
    host_open(&take->host, program, setup->host);
    if (program->ws.error_count || !open_executor(take, setup) ||
        !(take->order.mixes || take->order.unbudgeted || is_within_budget(take, setup->budget)))
        return;
    if (program->graph)
        describe_graph(take, program->graph);
    transport_open(&take->transport, program, 0);
    take->ready = true;
}

live_take *take_load(const live_setup *setup, const live_order *order, play_shelf *shelf) {
    live_take *take = calloc(1, sizeof *take);
    if (!take)
        return NULL;
    take->order = *order;
    take->noticed = exec_seconds();
    take->program.name = take->order.path;
    take->program.piped = setup->piped;
    take->program.assets =
        (play_assets){.ws = &take->program.ws, .folder = setup->assets, .shelf = shelf, .cameras = setup->cameras};
    arena_guard(&take->program.ws.memory, load_guarded, &(loading){take, setup});
    return take;
}

void take_close(live_take *take) {
    if (!take)
        return;
    if (take->executor)
        take->executor->backend->close(take->executor);
    transport_close(&take->transport);
    host_close(&take->host);
    assets_close(&take->program.assets);
    arena_release(&take->program.ws.memory);
    free(take);
}
