// voltac diff on pictures that are sensitive to rounding: what it excuses, and the planted faults that it does not.
#include "tests/cli/drive.h"

DRIVE_SUITE(sensitive);

#define SIZE " --size 64x30 --ticks 3"
// A border lies on every third row of pixel centres.
#define ROWS(place) "use vis\ncell = floor (" place ")\nscreen = grey (random cell * (0.5 + 0.5 * ramp))\n"
#define FRACTAL(step, place)                                                                            \
    "use vis\nc = (-0.745, 0.186) + 0.02 * " place " + 0.01 * time\n"                                   \
    "escape = iterate (vec2 0 0, 0) 150 (\\(z, n) i -> (vec2 (" step ") (2 * z.x * z.y) + c, n + 1))\n" \
    "  { until = \\(z, n) -> dot z z > 4 }\n"                                                           \
    "screen = let (z, n) = escape in grey (0.5 + 0.5 * sin (n + z.x))\n"
#define SQUARE "z.x * z.x - z.y * z.y"

// Judges the reference's frame of `drawn` as a drawing of `meant`.
static outcome judge_as(int status, const char *meant, const char *drawn, const char *flags) {
    save("a.volta", meant);
    save("b.volta", drawn);
    drive(0, "voltac render b.volta --backend ref -o drawn" SIZE " %s", flags);
    return drive(status, "voltac diff a.volta --candidate drawn" SIZE " %s", flags);
}

Test(sensitive, a_border_may_fall_either_way_and_its_line_is_named) {
    expect_out(judge_as(0, ROWS("10 * uv.y"), ROWS("10 * uv.y - 1e-9"), ""), "a.volta:2 is sensitive to rounding");
    json_t *document = drive_json(0, "voltac diff a.volta --candidate drawn --json" SIZE);
    cr_expect_geq(number_at(document, "results.0.excused"), 64 * 5);
    cr_expect_leq(number_at(document, "results.0.excused"), 64 * 10);
    cr_expect_eq(number_at(document, "results.0.cause.line"), 2);
    cr_expect_eq(number_at(document, "results.0.outliers"), 0);
    drive(4, "voltac diff a.volta --candidate drawn --strict" SIZE);
}

Test(sensitive, a_pixel_on_a_border_must_take_one_of_its_sides) {
    judge_as(4, ROWS("10 * uv.y"), ROWS("10 * uv.y + (if row % 3 == 1 then 5 else 0)"), "");
}

Test(sensitive, what_every_back_end_has_exactly_is_not_excused) {
    static const char *const cases[][2] = {
        {ROWS("row / 3"), ROWS("row / 3 - 1e-9")},
        {ROWS("0.25 * floor (row + 0.3)"), ROWS("0.25 * row - 1e-9")},
        {ROWS("iterate row 5 (\\n i -> n + i) / 4"), ROWS("(row + 10) / 4 - 1e-9")},
        {ROWS("if abs (0.1 * uv.y) == abs (-0.1 * uv.y) then 1 else 2"), ROWS("if row < 9 then 2 else 1")},
        {ROWS("20 * (tick / 3) / 20"), ROWS("0")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_err(judge_as(4, cases[i][0], cases[i][1], ""), "differs from the reference");
}

// Were the tied pixels left out of the mean, the one column that is a code off would be all of it.
Test(sensitive, colours_that_lie_between_two_codes_count_as_equal) {
    judge_as(0, "screen = vis.srgb (0.5 + 1e-9) (0.5 + 1e-9) (vis.column / 255)",
             "screen = vis.srgb 0.4999 0.4999 ((vis.column + (if vis.column == 9 then 1 else 0)) / 255)", "");
}

Test(sensitive, equal_products_may_fail_to_cancel) {
#define CANCELLED(rest)                                                                                       \
    "use vis\na = if column == 9 then ramp else rampR\nscreen = grey (fract (0.7 * uv.y * ramp - a * (0.7 * " \
    "uv.y)" rest "))"
    judge_as(0, CANCELLED(""), CANCELLED(" - 1e-9"), "");
    judge_as(4, CANCELLED(""), CANCELLED(" - 0.02"), "");
}

Test(sensitive, a_logarithm_may_round_to_exactly_zero) {
#define FAINT(term) "use vis\nscreen = grey (if row < 3 then pow (abs (log (1 + " term "))) 0.01 else ramp)"
    judge_as(0, FAINT("1e-12 * ramp"), FAINT("0"), "");
}

Test(sensitive, a_late_start_excuses_nothing) {
    static const char *const cases[][2] = {
        {"screen = 0.5 + 0.5 * vis.sin (9 * (vis.uv.x + vis.time))",
         "screen = 0.5 + 0.5 * vis.sin (9 * (vis.uv.x + vis.time) + 0.05)"},
        {"screen = vis.noiseAt (vis.vec3 vis.uv.x vis.uv.y vis.time)",
         "screen = vis.noiseAt (vis.vec3 vis.uv.x vis.uv.y (vis.time + 0.05))"},
        {"screen = (vis.uv.x - vis.time) % 0.7", "screen = (vis.uv.x - vis.time + 0.02) % 0.7"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_err(judge_as(4, cases[i][0], cases[i][1], "--start 2000000"), "differs from the reference");
}

Test(sensitive, faults_in_a_fractal_are_caught) {
    expect_out(judge_as(0, FRACTAL(SQUARE, "uv"), FRACTAL(SQUARE, "(uv + 2e-6)"), ""), "a.volta:3 is sensitive");
    static const char *const faults[] = {
        FRACTAL("1.0001 * " SQUARE, "uv"),
        FRACTAL(SQUARE, "(uv + 0.5 * dt)"), // A tick late.
        FRACTAL(SQUARE, "(uv + (pixelSize.x, 0))"),
        FRACTAL("z.x * z.x + z.y * z.y", "uv"),
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_err(judge_as(4, FRACTAL(SQUARE, "uv"), faults[i], ""), "differs from the reference");
}

Test(sensitive, a_picture_made_of_rounding_cannot_be_judged) {
    const char *meant = "use vis\nscreen = fract (1e9 * noise)", *drawn = "use vis\nscreen = fract (1e9 * noise + 0.3)";
    const outcome result = judge_as(4, meant, drawn, "");
    expect_err(result, "too sensitive to judge");
    expect_err(result, "a.volta:2");
    cr_expect(
        json_is_true(at(drive_json(4, "voltac diff a.volta --candidate drawn --json" SIZE), "results.0.tooSensitive")));
}

Test(sensitive, a_value_too_large_for_a_float_is_excused) {
#define SQUARED(otherwise) \
    "use vis\nv = 1e19 * uv.x\nscreen = grey (if abs v > 1.85e19 then " otherwise " else 0.2 * ramp)"
    judge_as(0, SQUARED("v * v * 1e-30 * 1e-9"), SQUARED("0"), "");
    judge_as(4, SQUARED("v / 1e20"), SQUARED("0"), "");
}

Test(sensitive, golden_frames_are_excused_only_where_this_source_could_have_drawn_them) {
    judge_as(0, ROWS("10 * uv.y"), ROWS("10 * uv.y - 1e-9"), "");
    expect_out(drive(0, "voltac diff a.volta --backend ref --golden drawn" SIZE), "excused");
    judge_as(4, ROWS("10 * uv.y"), ROWS("10 * uv.y + (if row % 3 == 1 then 5 else 0)"), "");
    drive(4, "voltac diff a.volta --backend ref --golden drawn" SIZE);
}

Test(sensitive, a_chaotic_feedback_is_stepped_on_a_gpu) {
    need_backend("gl");
    save("a.volta", "use vis\nscreen = grey (feedback \"f\" (\\s -> 3.9 * s * (1 - s)) { init = 0.1 + 0.5 * ramp })");
    const outcome result = drive(0, "voltac diff a.volta --size 32x8 --ticks 0,80,90 --backend gl");
    expect_out(result, "judged one tick at a time");
}
