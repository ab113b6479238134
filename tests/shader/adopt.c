// A GPU takes the frames of a memory from the host, to the last bit of each format.
#include "tests/shader/devices.h"

#include <string.h>

TestSuite(adopt, .init = graph_begin, .fini = graph_end);

enum { WIDTH = 5, HEIGHT = 3, DEPTH = 2, PIXELS = WIDTH * HEIGHT * DEPTH, DELAY = 2 };

// The samples of all frames are numbered, in the order in which they will be shown. Number n holds (first + n) / scale.
typedef struct {
    ir_format format;
    ir_type type;
    double first, scale;
} numbering;

// White where the delayed frame holds what it should on this tick.
static void show_agreement(numbering samples) {
    const uint32_t channels = ir_type_width(samples.type);
    ir_ref old = history_open(samples.type, NO_NODE, DELAY), agrees[4];
    history_close(old, samples.type == IR_FLOAT ? uv_x() : color(uv_x(), uv_x(), uv_x(), uv_x()), samples.format);
    ir_ref slice = op2(IR_ADD, affine(clock_node(IR_CLOCK_TICK), DEPTH, -DEPTH), leaf(IR_SLICE));
    ir_ref row = op2(IR_ADD, affine(slice, HEIGHT, 0), leaf(IR_ROW));
    ir_ref pixel = op2(IR_ADD, affine(row, WIDTH, 0), leaf(IR_COLUMN));
    for (uint32_t c = 0; c < COUNT_OF(agrees); c++) {
        ir_ref held = affine(channels == 1 ? here(old) : part(here(old), c), samples.scale, 0);
        ir_ref gap = op1(IR_ABS, op2(IR_SUB, held, affine(pixel, channels, samples.first + c % channels)));
        agrees[c] = op3(IR_SELECT, op2(IR_LESS, gap, number(0.25)), number(1), number(0));
    }
    show(color(agrees[0], agrees[1], agrees[2], agrees[3]));
}

static size_t step_and_count_white(executor *drawer, uint32_t tick) {
    uint8_t rgba[4 * PIXELS];
    failure error = {0};
    cr_assert(drawer->backend->step(drawer, &(ir_tick){.now = {tick, tick / 60.0, 1 / 60.0}}, &error) &&
                  drawer->backend->read(drawer, rgba, &error),
              "%s", error.message);
    size_t white = 0;
    for (size_t i = 0; i < PIXELS; i++)
        white += !memcmp(rgba + 4 * i, "\xFF\xFF\xFF\xFF", 4);
    return white;
}

static void adopt_frames(executor *drawer, numbering samples) {
    const uint32_t channels = ir_type_width(samples.type);
    failure error = {0};
    for (uint32_t age = 0; age < DELAY; age++) {
        float values[4 * PIXELS];
        for (uint32_t i = 0; i < channels * PIXELS; i++)
            values[i] = (float)((samples.first + (DELAY - 1 - age) * channels * PIXELS + i) / samples.scale);
        reference_memory frame = {"memory0", age, {WIDTH, HEIGHT, DEPTH}, channels, values};
        cr_assert(drawer->backend->adopt(drawer, &frame, &error), "%s", error.message);
        memset(values, 0, sizeof values);
        frame.identity = "another";
        cr_assert(drawer->backend->adopt(drawer, &frame, &error), "%s", error.message);
    }
}

static void expect_adopted(numbering samples) {
    show_agreement(samples);
    for (size_t run = 0; run < DEVICE_RUNS; run++) {
        executor *drawer = device_open_run(run, (ir_size){WIDTH, HEIGHT, DEPTH});
        if (!drawer)
            cr_skip_test("a GPU back end is missing");
        cr_expect_eq(step_and_count_white(drawer, 0), 0);
        adopt_frames(drawer, samples);
        for (uint32_t tick = 1; tick <= DELAY; tick++)
            cr_expect_eq(step_and_count_white(drawer, tick), PIXELS, "%s, tick %u", drawer->adapter, tick);
        drawer->backend->close(drawer);
    }
}

Test(adopt, one_float) { expect_adopted((numbering){IR_FORMAT_FLOAT, IR_FLOAT, -8000000, 1024}); }
Test(adopt, four_floats) { expect_adopted((numbering){IR_FORMAT_FLOAT, IR_COLOR, 8000000, 1024}); }
Test(adopt, wide_colour) { expect_adopted((numbering){IR_FORMAT_WIDE, IR_COLOR, 65295, 65536}); }
Test(adopt, portable_colour) { expect_adopted((numbering){IR_FORMAT_PORTABLE, IR_COLOR, 16, 255}); }
