#include "tests/vm/machines.h"

#include "backends/bytecode/bytecode.h"
#include "compiler/compile.h"

#include <criterion/criterion.h>
#include <string.h>

const char machines_busy_source[] =
    "level = control 0.5\n"
    "spin = vis.integrate level + vis.iterate 0 3 (\\sum i -> sum + vis.noiseAt (vis.time + i))\n"
    "wave = vis.iterate vis.rampA 3 (\\v i -> 3.2 * v * (1 - v)) { until = \\v -> v < 0.1 }\n"
    "ink = vis.colorize (vis.noise { z = vis.time } * vis.sin (9 * vis.uv.x + spin) + vis.noise { seed = 1 }) "
    "\"ember\"\n"
    "trail = vis.feedback \"t\" (\\prev -> vis.blend ink (prev |> vis.rotate 0.2) (vis.mean vis.noise))\n"
    "screen = vis.output [trail, vis.layer wave { opacity = level }] { width = 37, height = 21 }\n";

const char machines_agents_source[] =
    "use vis\n"
    "few = agents \"few\" 3 (\\self -> { at = (self.index / 3, 0) }) (\\me self -> { at = -me.at })\n"
    "block = canvas \"block\" [grey xyz.z] { width = 2, height = 2, depth = 3 }\n"
    "screen = rgb (scatter few 0.5) (scatter few 1 { blend = \"replace\" }) (luma (sample block (0, 0, uv.x)))\n";

const char machines_float_source[] =
    "use vis\ngain = control 1 { max = 1e9 }\n"
    "heap = feedback \"h\" (\\p -> (p |> rotate 0.3) + uv * gain * noiseAt (gain * uv)) { init = vec2 0 0, edge = "
    "\"mirror\" }\n"
    "sparks = particles \"p\" { count = 3 } |> particleEmit (0, 0) (0, 1) 1 600 |> particleTrail\n"
    "screen = output [colorize (heap.x / gain + heap.y) \"ember\" * fract (gain * luma sparks)] { width = 37, height = "
    "9 }\n";

const char machines_lively_source[] =
    "use vis\nkeys = play \"pad\" !\"c4\"\n"
    "heat = simulate \"heat\" (red (image \"a\")) (\\t -> t + laplacian t) { steps = 2, resolution = 4 }\n"
    "screen = output [heat * held keys, input \"cam\" { width = 3, height = 2 },\n"
    "  particles \"p\" { count = 3 } |> particleEmit (0, 0) (0, 1) 1 60] { width = 19, height = 5 }\n";

arena machines_memory;

static void paint_grey(const void *subject, arena *memory, const ir_view *view, uint16_t *texels) {
    (void)subject, (void)memory;
    memset(texels, 0x80, sizeof *texels * IR_MEDIA_CHANNELS * view->width * view->height);
}

static const char *open_grey(void *user, const compile_asset *wanted, ir_asset *out) {
    (void)user;
    *out = (ir_asset){.name = wanted->path, .paint = paint_grey, .width = 3, .height = 3};
    return NULL;
}

test_image machines_compile(const char *source) {
    workspace ws = {0};
    uint32_t file = source_add(&ws, "test.volta", source, (uint32_t)strlen(source), false);
    const ir_graph *graph = compile_graph(&ws, file, &(compile_options){.open = open_grey});
    cr_assert_not_null(graph, "%s", ws.diagnostics.items[0].message);
    const bytecode_image compiled = bytecode_compile(compile_plan(graph, COMPILE_FOR_VM));
    cr_assert_not_null(compiled.bytes);
    const test_image image = machines_copy((test_image){(uint8_t *)compiled.bytes, compiled.size});
    arena_own(&machines_memory, image.bytes, free);
    arena_release(&ws.memory);
    return image;
}

test_image machines_copy(test_image image) {
    return (test_image){memcpy(malloc(image.size), image.bytes, image.size), image.size};
}

void machines_seal(test_image image) { ((vvm_header *)image.bytes)->checksum = vvm_checksum(image.bytes, image.size); }

vvm_config machines_config(uint16_t width, uint16_t height, uint8_t bytes) {
    return (vvm_config){.layer = {.stride = (size_t)3 * width * bytes,
                                  .width = width,
                                  .height = height,
                                  .depth = 1,
                                  .bytes = bytes,
                                  .channels = 3,
                                  .order = {VVM_RED, VVM_GREEN, VVM_BLUE}}};
}

vvm_needs machines_measure(test_image image, vvm_config config) {
    vvm_needs needs;
    cr_assert_eq(vvm_measure(image.bytes, image.size, &config, &needs), VVM_OK);
    return needs;
}

uint8_t *machines_draw(test_image image, vvm_config config, size_t block_bytes, unsigned ticks) {
    size_t layer_bytes = config.layer.stride * config.layer.height * config.layer.depth;
    config.layer.pixels = memset(malloc(layer_bytes), 0xEE, layer_bytes);
    void *block = malloc(block_bytes);
    vvm *machine = NULL;
    vvm_status status = vvm_prepare(image.bytes, image.size, &config, block, block_bytes, &machine);
    if (status != VVM_OK)
        cr_assert_fail("%s", vvm_explain(status));
    for (unsigned tick = 0; tick < ticks; tick++)
        vvm_step(machine, tick, tick / 60.0, 1 / 60.0);
    free(block);
    return config.layer.pixels;
}

vvm *machines_start(const char *source, uint16_t width, uint16_t height) {
    const test_image image = machines_compile(source);
    const vvm_config config = machines_config(width, height, 2);
    const size_t bytes = machines_measure(image, config).most;
    void *block = arena_own(&machines_memory, malloc(bytes), free);
    vvm *machine;
    cr_assert_eq(vvm_prepare(image.bytes, image.size, &config, block, bytes, &machine), VVM_OK);
    return machine;
}

int machines_sample(vvm *machine, size_t index) { return ((const uint16_t *)vvm_layer_of(machine)->pixels)[index]; }

void machines_expect_next(vvm *machine, double red, double green, double blue) {
    vvm_advance(machine, 100000);
    const double wanted[] = {red, green, blue};
    for (size_t i = 0; i < 3; i++) {
        const double found = machines_sample(machine, i) / 65536.0;
        cr_expect_float_eq(found, wanted[i], 1e-3, "channel %zu is %g, not %g", i, found, wanted[i]);
    }
}
