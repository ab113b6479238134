// Maps of lights: where a program is worked out, and the files that say so.
#include "tests/cli/drive.h"

static void start(void) {
    drive_start();
    // On a 3x3 grid the outer pixels' centres are at 2/3.
    save("place.volta", "use vis\np = 0.4 + 0.6 * xyz\nscreen = output [srgb p.x p.y p.z] { width = 3, height = 3 }\n");
    save("order.volta", "screen = vis.srgb (vis.index / 255) (vis.pixelCount / 255) 0\n");
    save("clean.csv", "10,5\n12.5,5\n15,7.5\n15,10\n");
}

TestSuite(maps, .init = start, .fini = drive_end);

static void expect_four_lights(const char *file) {
    save("map.txt", file);
    drive(0, "voltac render place.volta --map map.txt -o a.png");
    const uint32_t wanted[] = {0xFF000066, 0xFF660066, 0xFFCC6666, 0xFFCCCC66};
    for (uint32_t i = 0; i < COUNT_OF(wanted); i++)
        cr_expect_eq(pixel_at("a.png", 4, 1, i, 0), wanted[i], "light %u of:\n%s", i, file);
}

Test(maps, points_are_centred_and_scaled_alike_however_they_were_saved) {
    expect_four_lights("10,5\n12.5,5\n15,7.5\n15,10\n");
    expect_four_lights(
        "\xEF\xBB\xBFTree 2;;\r\n;;\r\nY (cm);LED;X (cm)\r\n5;2;12,5\r\n5;1;10\r\n\r\n7,5;3;15\r\n10;4;15\r\n");
    expect_four_lights("# the porch\n  10  5 0\n12.5  5 0\n\n15 7.5 0\n15 10 0");
    expect_four_lights("x\ty\r10\t5\r12,5\t5\r15\t7,5\r15\t10\r");
    expect_four_lights("\"10\",\"5\"\n\"12,5\",\"5\"\n\"15\",\"7,5\"\n\"15\",\"10\"\n");
    expect_four_lights("[[0, 0], [1, 0], [2, 1], [2, 2]]");
    expect_four_lights("[{\"x\": 0, \"y\": 0}, {\"Y\": 0, \"X\": 1}, {\"x\": 2, \"y\": 1}, {\"x\": 2, \"y\": 2}]");
    expect_four_lights("{\"n\": \"hook\", \"width\": 3.0, \"height\": 3, \"map\": [-1, -1, 3, -1, -1, 2, 0, 1, -1]}");
    expect_four_lights(
        "[{\"point\": [0, 0, 0]}, {\"point\": [1, 0, 0]}, {\"point\": [2, 0, 1]}, {\"point\": [2, 0, 2]}]");
    expect_four_lights("\xEF\xBB\xBF<?xml version='1.0'?>\r\n<custommodel parm1='3' CustomModel=',,4;,,3;1,2,'/>\r\n");
    expect_four_lights("<models><model CustomModelCompressed='1,2,0;2,2,1;4,0,2;3,1,2,0;'/></models>");
}

Test(maps, a_node_in_several_cells_is_reported_and_placed_among_them) {
    expect_four_lights("<custommodel CustomModel=',,4;,,3;1,2,'/>");
    save("twice.xmodel", "<custommodel CustomModel=',2,4;,,3;1,2,'/>");
    expect_err(drive(0, "voltac render place.volta --map twice.xmodel -o a.png"), "more than once, the first being 2");
    cr_expect_eq(pixel_at("a.png", 4, 1, 1, 0), 0xFF666666);
}

Test(maps, a_models_layers_go_from_front_to_back) {
    save("deep.xmodel", "<custommodel CustomModel='1,,;,,;,,|,,;,,;,,|,,;,,;,,2'/>");
    drive(0, "voltac render place.volta --map deep.xmodel -o a.png");
    cr_expect_eq(pixel_at("a.png", 2, 1, 0, 0), 0xFF00CCCC);
    cr_expect_eq(pixel_at("a.png", 2, 1, 1, 0), 0xFFCC0000);
}

static void expect_refusal(const char *file, const char *words) {
    save("bad.txt", file);
    expect_err(drive(1, "voltac render place.volta --map bad.txt -o a.png"), words);
}

Test(maps, a_file_that_could_be_misread_is_refused_with_the_reason) {
    expect_refusal("", "no lights");
    expect_refusal("1,oops\n2,3\n", "line 1 has 'oops'");
    expect_refusal("n/a,1\n2,3\n", "line 1 has 'n/a'");
    expect_refusal("1,2\n#REF!,3\n", "line 2 has '#REF!'");
    expect_refusal("1,2\n2,3,4\n", "line 2 has 3 values");
    expect_refusal("0,1,2,3\n", "name the columns");
    expect_refusal("1,2\nnan,3\n", "line 2 has 'nan'");
    expect_refusal("{\"map\": [0, 0]}", "two lights have the number 0");
    expect_refusal("{\"map\": [0, 262144]}", "262144 lights");
    expect_refusal("<model name='arch'/>", "does not know this kind of model");
    expect_refusal("<custommodel CustomModel='1,x'/>", "has 'x'");
    expect_refusal("<custommodel CustomModelCompressed='1,0'/>", "node 1");
    expect_refusal("<a>\n<custommodel CustomModel='1", "line 2");
    expect_refusal("[[1, 2], [3]]", "point 2");
    expect_refusal("[[1, 2],\n[3", "line 2");
}

Test(maps, a_map_may_have_262144_lights) {
    drive(0, "seq 262144 | sed 's/$/,1/' >long.csv");
    expect_out(drive(0, "voltac place.volta --map long.csv"), "512x512");
    expect_err(drive(1, "echo 0,0 >>long.csv && voltac place.volta --map long.csv"), "limit of 262144 lights");
}

// A serpentine wall of that many rows of 512 lights, which on a grid of its own size has a light at each pixel.
static void save_wall(unsigned rows) {
    save("wall.xmodel",
         text_format(&test_memory, "<matrixmodel parm1='1' parm2='%u' parm3='%u' StartSide='T'/>", 512 * rows, rows));
}

// The colour is a light's column and row, and the index that the grid finds there.
static void expect_wall_is_drawn(const char *backend) {
    need_backend(backend);
    save_wall(130); // This takes two tables.
    save("wall.volta", "use vis\nnear = canvas \"near\" [grey (floor (index / 512) / 255)]\n"
                       "screen = output [srgb (column % 256 / 255) (row / 255) (red (canvasImage \"near\"))]\n");
    drive(0, "voltac render wall.volta --map wall.xmodel --size 512x130 --backend %s -o a.png", backend);
    for (uint32_t row = 126; row < 130; row++)
        for (uint32_t nth = 510; nth < 512; nth++)
            cr_expect_eq(pixel_at("a.png", 512, 130, nth, row),
                         0xFF000000 | (row % 2 ? 511 - nth : nth % 256) << 16 | row << 8 | row, "light %u of row %u",
                         nth, row);
}

TEST_EACH_BACKEND(maps, a_large_map_is_drawn, expect_wall_is_drawn)
Test(maps, a_large_map_is_drawn_by_the_reference) { expect_wall_is_drawn("ref"); }

Test(maps, past_4096_lights_the_frame_has_rows_and_ends_in_black) {
    drive(0, "seq 4096 | sed 's/$/,1/' >long.csv");
    expect_out(drive(0, "voltac place.volta --map long.csv"), "4096x1 ");
    save("next.volta", "use vis\nscreen = srgb (red (atIndex (trails #fff) (index + 1))) 1 0\n");
    drive(0, "echo 0,0 >>long.csv && voltac render next.volta --map long.csv -o a.png");
    cr_expect_eq(pixel_at("a.png", 128, 33, 127, 31), 0xFFFFFF00);
    cr_expect_eq(pixel_at("a.png", 128, 33, 0, 32), 0xFF00FF00);
    cr_expect_eq(pixel_at("a.png", 128, 33, 1, 32), 0xFF000000);
}

Test(maps, up_z_stands_a_model_upright) {
    save("corner.csv", "0,0,0\n0,0,2\n0,2,0\n2,0,0\n");
    drive(0, "voltac render place.volta --map corner.csv --up Z -o a.png");
    cr_expect_eq(pixel_at("a.png", 4, 1, 1, 0), 0xFF00CCCC);
    cr_expect_eq(pixel_at("a.png", 4, 1, 2, 0), 0xFF000000);
}

Test(maps, the_index_follows_the_wire) {
    drive(0, "voltac render order.volta --map clean.csv -o a.png");
    cr_expect_eq(pixel_at("a.png", 4, 1, 2, 0), 0xFF020400);
    drive(0, "voltac render order.volta --map serpentine --size 3x2 -o a.png");
    cr_expect_eq(pixel_at("a.png", 3, 2, 0, 1), 0xFF050600);
    save("shift.volta", "use vis\nscreen = srgb (atIndex index (index - 1) / 255) 0 0\n");
    drive(0, "voltac render shift.volta --map serpentine --size 3x2 -o a.png");
    cr_expect_eq(pixel_at("a.png", 3, 2, 2, 1), 0xFF020000);
    cr_expect_eq(pixel_at("a.png", 3, 2, 0, 1), 0xFF040000);
}

// Edges, loops, a feedback, a reduction and a canvas.
static const char busy[] =
    "use vis\n"
    "spot = disc (0.5 * sin (9 * time), 0.1, 0.4 * cos (7 * time)) 0.4\n"
    "tail = feedback \"t\" (\\prev -> over (#f80 * spot) (prev |> advect (0.3, 1, -1) |> halfLife 100ms))\n"
    "rim = aa (sdfCircle 0.55) * iterate 0 3 (\\v i -> v + 0.2 * noise { scale = 1, z = i })\n"
    "under = canvas \"under\" [#00f * ramp * mean spot]\n"
    "screen = output [canvasImage \"under\", #0f0 * rim, tail] { width = 6, height = 6, depth = 6 }\n";

Test(maps, lights_on_the_grids_own_points_show_the_grid) {
    save("busy.volta", busy);
    drive(0, "for z in 0 1 2 3 4 5; do for y in 5 4 3 2 1 0; do seq -f \"%%g,$y,$z\" 0 5; done; done >lattice.csv");
    drive(0, "voltac render busy.volta --ticks 20 --backend ref -o grid.png");
    drive(0, "voltac render busy.volta --ticks 20 --backend ref --map lattice.csv -o lights.png");
    for (uint32_t i = 0; i < 216; i++)
        if (pixel_at("grid.png", 6, 36, i % 6, i / 6) != pixel_at("lights.png", 36, 6, i % 36, i / 36))
            cr_assert_fail("light %u differs", i);
}

static void expect_helix_passes(const char *backend) {
    need_backend(backend);
    save("busy.volta", busy);
    drive(0, "seq 200 | LC_ALL=C awk '{ print cos($1 / 3), $1 / 100, sin($1 / 3) }' >helix.txt");
    drive(0, "voltac diff busy.volta --map helix.txt --backend %s", backend);
    drive(0, "voltac diff busy.volta \"$ROOT\"/examples/led/*.volta --size 24x16 --map helix.txt --backend %s",
          backend);
}

TEST_EACH_BACKEND(maps, a_helix_passes, expect_helix_passes)
