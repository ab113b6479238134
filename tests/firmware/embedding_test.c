// What a firmware's author gets: the VM as a library, an image as C, and a report of what it will cost.
#include "ir/maths.h"
#include "tests/cli/drive.h"

#include <string.h>

DRIVE_SUITE(embedding);

Test(embedding, a_cmake_project_takes_the_vm_and_a_c_array) {
    drive(0, "echo 'screen = vis.rgb 1 0.5 0' | voltac - --emit c-array -o '2 lamps.h' && cp -R \"$ROOT\"/vm .");
    save("CMakeLists.txt", "cmake_minimum_required(VERSION 3.13)\nproject(lamps C)\nadd_subdirectory(vm)\n"
                           "add_executable(lamps main.c)\ntarget_link_libraries(lamps volta_vm)\n");
    save("main.c", "#include \"2 lamps.h\"\n#include <stdio.h>\n#include <vvm.h>\n"
                   "int main(void) {\n    static uint8_t block[4096], sent[6];\n    vvm *vm;\n"
                   "    vvm_config config = {.layer = {.width = 2, .height = 1, .depth = 1, .channels = 3, .order = "
                   "{VVM_GREEN, VVM_RED, VVM_BLUE}}};\n"
                   "    if (vvm_prepare(volta_2_lamps_image, sizeof volta_2_lamps_image, &config, block, sizeof block, "
                   "&vm))\n        return 1;\n"
                   "    vvm_wire wire = vvm_plain_wire(1);\n    wire.dither = VVM_DITHER_NONE;\n"
                   "    vvm_advance(vm, 0);\n    vvm_correct(vvm_layer_of(vm), &wire, 0, sent);\n"
                   "    return printf(\"sent %d %d %d\", sent[3], sent[4], sent[5]) < 0;\n}\n");
    expect_out(drive(0, "cmake -G Ninja -B b -DCMAKE_C_COMPILER='%s' && cmake --build b && b/lamps", C_COMPILER),
               "sent 128 255 0");
}

Test(embedding, the_example_firmware_shows_what_voltac_renders) {
    drive(0,
          "voltac \"$ROOT\"/examples/led/aurora.volta --emit bytecode -o a.vbc && firmware a.vbc a.ppm 32 32 1 16 1");
    drive(0, "voltac render a.vbc -o a.png");
    text frame = load("a.ppm");
    const uint8_t *samples = (const uint8_t *)strchr(frame.bytes, '\n') + 1;
    for (uint32_t i = 0; i < 32 * 32; i += 37) {
        double green = ir_srgb_encode((samples[6 * i + 2] << 8 | samples[6 * i + 3]) / 65535.0);
        cr_expect_float_eq(255 * green, pixel_at("a.png", 32, 32, i % 32, i / 32) >> 8 & 255, 0.6);
    }
    expect_err(drive(1, "firmware a.vbc a.ppm 300 300 1 16 1"), "it needs");
}

Test(embedding, the_report_follows_the_memory) {
    const char *const effects[] = {"plasma", "aurora", "trails"};
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        json_t *report = drive_json(0, "voltac \"$ROOT\"/tests/bench/%s.volta --dump-passes --json", effects[i]);
        drive(0, "voltac \"$ROOT\"/tests/bench/%s.volta --emit bytecode -o a.vbc", effects[i]);
        cr_expect_eq(number_at(report, "device.imageBytes"), (double)load("a.vbc").length);
        cr_expect_leq(number_at(report, "device.imageBytes"), 2048, "%s", effects[i]);
    }
    json_t *roomy = at(drive_json(0, "voltac \"$ROOT\"/tests/bench/plasma.volta --dump-passes --json"), "device");
    json_t *tight =
        at(drive_json(0, "voltac \"$ROOT\"/tests/bench/plasma.volta --dump-passes --ram 16k --json"), "device");
    cr_expect(number_at(roomy, "width") == 16 && number_at(roomy, "layerBytes") == 64 * 64 * 6);
    cr_expect(number_at(tight, "width") == 8 && number_at(tight, "ramBytes") <= 16384);
    cr_expect_gt(number_at(tight, "instructionsPerPixel"), number_at(roomy, "instructionsPerPixel"));
}
