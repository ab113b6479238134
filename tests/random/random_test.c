#include "tests/cli/drive.h"
#include "tests/random/breed.h"
#include "tests/random/trial.h"

#include <string.h>

DRIVE_SUITE(random);

static void expect_agreement(const char *backend, int first, int count) {
    need_backend(backend);
    const outcome result = drive(0, "random_programs %d %d %s", first, count, backend);
    cr_expect_gt(strtol(strchr(result.out, ':') + 1, NULL, 10), count * 95 / 100, "too many are set aside: %s",
                 result.out);
}

Test(random, programs_agree_on_the_vm) { expect_agreement("vm", 0, 600); }
Test(random, programs_agree_on_gl) { expect_agreement("gl", 0, 200); }
Test(random, programs_agree_on_wgpu) { expect_agreement("wgpu", 200, 100); }

static bool read_amiss(executor *self, uint8_t *rgba, exec_error *error) {
    const bool well = exec_vm.read(self, rgba, error);
    for (size_t pixel = 0; pixel < 3; pixel++)
        rgba[4 * pixel] ^= 8;
    return well;
}

static fate fate_of(const char *source, const exec_backend *backend) {
    trial it = {.source = {.bytes = (char *)source, .length = strlen(source)},
                .size = {32, 32, 1},
                .contenders = &(contender){backend, NULL},
                .count = 1};
    trial_run(&it);
    cr_assert(it.drawn);
    return it.fates[0].is;
}

Test(random, each_fate_is_told_from_the_others) {
    exec_backend faulty = exec_vm;
    faulty.read = read_amiss;
    cr_expect_eq(fate_of("screen = vis.noise", &exec_vm), AGREED);
    cr_expect_eq(fate_of("screen = vis.noise", &faulty), DISAGREED);
    cr_expect_eq(fate_of("screen = vis.fract (1000 * vis.noise)", &exec_vm), WARNED);
    cr_expect_eq(fate_of("screen = vis.iterate vis.ramp 60 (\\v i -> 4 * v * (1 - v))", &exec_vm), ILL_CONDITIONED);
}

typedef struct {
    arena memory;
    breed_stock rules;
} nursery;

static bool has_a_sine(void *user, const phrase *root) {
    nursery *n = user;
    return strstr(breed_print(&n->memory, &n->rules, root).bytes, "vis.sin");
}

Test(random, shrinking_keeps_the_fault_and_drops_most_else) {
    nursery n = {0};
    n.rules = breed_read(&n.memory);
    size_t before = 0, after = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        phrase *root = breed_grow(&n.memory, &n.rules, seed, 0);
        if (!has_a_sine(&n, root))
            continue;
        before += breed_print(&n.memory, &n.rules, root).length - n.rules.imports.length;
        root = breed_shrink(root, has_a_sine, &n);
        after += breed_print(&n.memory, &n.rules, root).length - n.rules.imports.length;
        cr_expect(has_a_sine(&n, root));
    }
    cr_expect_lt(2 * after, before);
    arena_release(&n.memory);
}

Test(random, a_costly_value_is_not_cached_on_a_tick_that_skips_it) {
    save("a.volta", "screen = if vis.tick < 1 then vis.ramp else vis.noise");
    drive(0, "voltac diff a.volta --size 150x1 --backend vm && voltac diff a.volta --size 40x30 --backend vm");
}

Test(random, a_palette_keeps_its_slope_on_the_vm) {
    save("a.volta",
         "screen = vis.luma (vis.colorize vis.ramp (vis.gradient [#002, #0aa, #fe8])) |> vis.zoom 0.6 |> vis.aa");
    drive(0, "voltac diff a.volta --size 32x32 --backend vm");
}

Test(random, an_image_that_fixed_point_spoils_earns_a_warning) {
    save("a.volta", "screen = vis.fract (1000 * vis.noise)");
    expect_err(drive(0, "voltac a.volta --emit bytecode -o a.vbc"), "warning[precision]");
    cr_expect_str_empty(
        drive(0, "for f in \"$ROOT\"/examples/led/*.volta; do voltac \"$f\" --emit bytecode -o a.vbc; done").err);
}
