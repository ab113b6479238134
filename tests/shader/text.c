// The text that is emitted: its names, its literals, its comments and its very bytes.
#include "backends/shader/dialect.h"
#include "backends/shader/names.h"
#include "tests/cli/drive.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <string.h>

DRIVE_SUITE(text);

Test(text, names_change_only_when_they_must) {
    static const char *const pairs[][2] = {
        {"ring", "ring"},       {"ring", "ring_2"}, {"ring_2", "ring_2_2"}, {"ring", "ring_3"},   {"p.x", "p_x"},
        {"filter", "filter_2"}, {"gl_x", "v_gl_x"}, {"gl", "v_gl"},         {"a__b", "a_b"},      {"a_", "a"},
        {"__", "value"},        {"NAN", "nAN"},     {"ivec3", "ivec3_2"},   {"vector", "vector"}, {"3d", "v_3d"},
        {"t1", "t1"},
    };
    names scope = {.memory = &test_memory};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *name = names_claim(&scope, pairs[i][0]);
        cr_expect_str_eq(name, pairs[i][1]);
    }
    static const char *const temporaries[][2] = {{NULL, "t2"}, {"ring", "ring_t3"}, {"gl", "v_gl_t4"}};
    for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
        const char *name = names_temporary(&scope, temporaries[i][0]);
        cr_expect_str_eq(name, temporaries[i][1]);
    }
}

Test(text, a_comment_stays_on_its_line) {
    static const char *const pairs[][2] = {
        {"  a \\ ", "a"}, {"a ?\?/", "a ??"}, {"a\nb\rc", "a b c"}, {"a\xE2\x80\xA8z", "a?z"}, {"\\", ""}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect_str_eq(names_comment(&test_memory, pairs[i][0], strlen(pairs[i][0])), pairs[i][1]);
}

// GLSL reads a literal as a float, and WGSL as a double that must then fit a float.
static void expect_exact(float value) {
    const char *literal = dialect_number(&dialect_wgsl, &test_memory, value);
    double wide = strtod(literal, NULL);
    if (strtof(literal, NULL) != value || fabs(wide) > FLT_MAX || (float)wide != value || !strpbrk(literal, ".e"))
        cr_expect_fail("%a was printed as %s", value, literal);
}

Test(text, literals_read_back_exactly) {
    for (uint32_t bits = 0; bits < 0x7F800000; bits += 104729) {
        float value;
        memcpy(&value, &bits, sizeof value);
        expect_exact(bits % 2 ? value : -value);
    }
    expect_exact(FLT_MAX);
    expect_exact(7.038531e-26F); // Its shortest form rounds to another float by way of a double.
    cr_expect_str_eq(dialect_number(&dialect_glsl, &test_memory, 0.1), "0.1");
    cr_expect_eq(strtod(dialect_number(&dialect_glsl, &test_memory, -1e300), NULL), -FLT_MAX);
    cr_expect_eq(strtod(dialect_number(&dialect_glsl, &test_memory, INFINITY), NULL), FLT_MAX);
    cr_expect_str_eq(dialect_number(&dialect_c, &test_memory, 1.0 / 3), "0.3333333333333333");
}

Test(text, a_shader_keeps_the_authors_names_lines_and_numbers) {
    save("a.volta", "glow = vis.sin (vis.uv.x * 0.12345679)\nscreen = vis.grey (vis.clamp (9 * glow) 0.25 0.5)\n");
    outcome shader = drive(0, "voltac a.volta --emit wgsl -o out && cat out/*.wgsl");
    expect_out(shader, "// 1: glow = vis.sin (vis.uv.x * 0.12345679)\n");
    expect_out(shader, "let glow = sin(");
    expect_out(shader, ", 0.25, 0.5)");
    cr_expect_null(strstr(shader.out, "fn noise"), "it has a helper that it does not call");
    drive(0, "grep -v // out/*.wgsl | grep -F 0.12345679");
}

Test(text, the_locale_changes_nothing) {
    drive_offer_locales();
    const char *comma = setlocale(LC_ALL, "de_DE.UTF-8");
    if (!comma && !getenv("VOLTA_FULL"))
        cr_skip_test("there is no locale de_DE.UTF-8");
    cr_assert(comma);
    cr_expect_str_eq(dialect_number(&dialect_glsl, &test_memory, 1234.5), "1234.5");
    drive(0, "for language in wgsl glsl; do for locale in C de_DE.UTF-8; do\n"
             "  LC_ALL=$locale voltac \"$ROOT/tests/shader/cases/names.volta\" --emit $language -o $locale || exit\n"
             "done; done; diff -r C de_DE.UTF-8");
}

Test(text, snapshots_are_unchanged) {
    outcome result =
        drive(0, "cd \"$ROOT/tests/shader/snapshots\" && for source in *.volta; do for language in wgsl glsl; do\n"
                 "  ./print.sh voltac $source $language | diff -u ${source%%.volta}.$language.txt - || exit\n"
                 "done; done");
    cr_expect_eq(result.status, 0, "if the change is meant, run: cmake --build build --target bless");
}

Test(text, plan_json_describes_the_folder) {
    json_t *plan =
        drive_json(0, "voltac \"$ROOT/tests/shader/cases/names.volta\" --emit glsl -o out >&2 && cat out/plan.json");
    expect_keys(
        plan,
        "version language firstRow workgroup destinationBinding output tick inputs uniforms planes passes tables");
    cr_assert_gt(json_array_size(at(plan, "passes")), 1);
    for (size_t i = 0; i < json_array_size(at(plan, "passes")); i++) {
        json_t *pass = json_array_get(at(plan, "passes"), i);
        drive(0, "cd out && test -f %s -a -f %s -a -f %s", string_at(pass, "vertex.file"),
              string_at(pass, "fragment.file"), string_at(pass, "compute.file"));
        if (at(pass, "textures.0"))
            drive(0, "grep 'sampler2D %s;' out/%s", string_at(pass, "textures.0.name"),
                  string_at(pass, "compute.file"));
    }
    plan =
        drive_json(0, "voltac \"$ROOT/tests/shader/cases/guards.volta\" --emit wgsl -o out >&2 && cat out/plan.json");
    cr_expect_eq((double)json_array_size(at(plan, "tables.texels")),
                 4 * number_at(plan, "tables.width") * number_at(plan, "tables.height"));
}

Test(text, a_loop_is_left_once_it_settles_unless_it_reads_its_index) {
    static const char *const targets[] = {"wgsl", "glsl", "isf"};
    save("a.volta", "screen = vis.grey (vis.iterate vis.ramp 24 (\\v i -> vis.min (2 * v) 0.9))\n");
    save("b.volta", "screen = vis.grey (vis.iterate vis.ramp 24 (\\v i -> vis.min (i * v) 0.9))\n");
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        outcome shader = drive(0, "voltac a.volta --emit %s -o -", targets[i]);
        expect_out(shader, "if (settled) { break; }");
        expect_out(shader, "settled = next_v == v;");
        cr_expect_null(strstr(drive(0, "voltac b.volta --emit %s -o -", targets[i]).out, "settled"));
    }
    expect_out(drive(0, "voltac a.volta --dump-passes"), "count 24, or until a step changes nothing");
    cr_expect(json_is_true(at(drive_json(0, "voltac a.volta --dump-passes --json"), "loops.0.settles")));
    cr_expect(json_is_false(at(drive_json(0, "voltac b.volta --dump-passes --json"), "loops.0.settles")));
}

Test(text, vectors_and_colours_stay_whole) {
    save("a.volta", "tint = control #ff8040\ncentre = control (0.3, 0.2)\n"
                    "away = vis.abs (vis.uv * centre) - (0.5, 0.25)\n"
                    "shade = vis.dot away (0.6, 0.8) + vis.length (away.x, away.y, vis.ramp)\n"
                    "ink = tint * shade\nscreen = ink\n");
    outcome shader = drive(0, "voltac a.volta --emit wgsl -o out && cat out/*.wgsl out/plan.json");
    expect_out(shader, "centre: vec2f,");
    expect_out(shader, "let away = abs(uv * u.centre) - vec2f(0.5, 0.25);");
    expect_out(shader, "dot(away, vec2f(0.6, 0.8))");
    expect_out(shader, "length(vec3f(away, ");
    expect_out(shader, "let ink = shade * u.tint;");
    expect_out(shader, "{\"name\": \"centre\", \"offset\": 32, \"floats\": 2}");
    expect_out(shader, "{\"name\": \"tint\", \"offset\": 16, \"floats\": 3}");
}

Test(text, a_uniform_with_no_name_is_called_after_its_use) {
    save("a.volta", "speed = control 2\nwave = vis.sin (9 * vis.uv.x + speed * vis.time)\n"
                    "screen = vis.grey wave\n  |> vis.zoom (1 + speed * speed)\n");
    outcome shader = drive(0, "voltac a.volta --emit glsl -o -");
    expect_out(shader, "float wave_sin_offset; // Line 2, from ");
    cr_expect_null(strstr(shader.out, "u.t1"));
}

Test(text, a_temporary_is_called_after_its_binding) {
    save("a.volta", "hump =\n  vis.smoothThreshold vis.ramp 0.2 0.7\nscreen = vis.grey hump\n");
    expect_out(drive(0, "voltac a.volta --emit wgsl -o -"), "let hump = hump_t1 * hump_t1 * (");
}

Test(text, only_a_choice_with_a_costly_side_is_a_branch) {
    save("a.volta", "cloud = vis.noise { scale = 4 }\nscreen = vis.grey (if vis.uv.x < 0.5 then cloud else 0)\n");
    save("b.volta", "screen = vis.grey (if vis.uv.x < 0.5 then vis.uv.y else 0)\n");
    save("c.volta", "screen = vis.grey (vis.noise { scale = 4 }) * vis.aa (vis.sdfCircle 0.5)\n");
    static const char draw[] = "voltac %s.volta --emit wgsl -o - | sed -n '/^fn draw/,/^}/p'";
    for (const char *name = "ac"; *name; name++) {
        const char *code = drive(0, draw, (char[]){*name, 0}).out, *branch = strstr(code, "if (");
        cr_expect(branch && branch < strstr(code, "noise_2d("), "%s", code);
    }
    cr_expect_null(strstr(drive(0, draw, "b").out, "if ("));
}

// Mesa divides exactly, so only the text shows these two. Other GPUs multiply by a reciprocal.
Test(text, a_count_is_divided_exactly_by_what_may_be_whole) {
    save("a.volta", "size = control 41 { min = 1, max = 99 }\n"
                    "screen = vis.grey (vis.floor (vis.column / size) / 8 + 1 / (2 + vis.ramp * vis.ramp))\n");
    outcome shader = drive(0, "voltac a.volta --emit glsl -o -");
    expect_out(shader, "floor(divide_whole(pixel_column, u.size))");
    expect_out(shader, "1.0 / (");
}

// These two change a picture only on NVIDIA's OpenGL, where cases/regrouped.volta shows them.
Test(text, glsl_keeps_a_driver_from_regrouping_arithmetic) {
    outcome shader = drive(0, "voltac \"$ROOT/tests/shader/cases/regrouped.volta\" --emit glsl -o -");
    expect_out(shader, "\n#pragma optionNV(fastmath off)");
    cr_expect_null(strstr(shader.out, "+ vec2(0.7"), "a vector's sums are split between a scalar and a shorter vector");
}

// A GPU would otherwise fuse a product into each of these sums, and leave a rounding error where 0 should be.
Test(text, a_diagonal_and_a_fixed_canvas_centre_stay_exact) {
    outcome shader = drive(0, "voltac \"$ROOT/tests/shader/cases/ties.volta\" --emit wgsl -o -");
    expect_out(shader, "max(uv.x, -3e38) + max(uv.y, -3e38)");
    expect_out(shader, "max(pixel_column + 0.5 - 0.5 * 11.0, -3e38) * ");
}

Test(text, glsl_keeps_a_tiny_factor_out_of_a_sum) {
    static const char emit[] = "voltac \"$ROOT/tests/shader/cases/factors.volta\" --emit %s -o -";
    outcome shader = drive(0, emit, "glsl");
    expect_out(shader, "max(b * 1.5258789e-05, -3e38)");
    expect_out(shader, "max(vec2(a, b) * vec2(1e-05, 2e-05), -3e38)");
    cr_expect_null(strstr(drive(0, emit, "wgsl").out, "3e38"));
}
