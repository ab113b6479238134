// Compiled images: that they draw what their source draws, that a damaged one is refused, and that diff catches a
// wrong one.
#include "tests/cli/drive.h"
#include "vm/image.h"
#include "vm/ops.h"

static void start_with_an_image(void) {
    drive_start();
    save("a.volta", "line = play \"bass\" !\"c2 g2\"\n"
                    "loud = tapLive \"line\" |> follow { attack = 5ms, release = 100ms }\n"
                    "tint = control #48c\non = control true\n"
                    "wave = 0.5 + 0.4 * vis.sin (3 * vis.length vis.uv + 4 * loud)\n"
                    "screen = vis.output [if on then vis.gain tint wave else #f00] { width = 24, height = 16 }\n");
    drive(0, "voltac a.volta --emit bytecode -o a.vbc");
}

TestSuite(image, .init = start_with_an_image, .fini = drive_end);

Test(image, draws_what_its_source_draws) {
    drive(0, "voltac render a.volta --backend vm --ticks 0,9 --set tint=#f80 -o source &&\n"
             "voltac render a.vbc --source a.volta --ticks 0,9 --set tint=#f80 -o image && diff -r source image");
    drive(0, "voltac a.volta --emit bytecode -o - | voltac render - --set tint=#f80 -o - | cmp - source/tick-0000.png");
    drive(0, "voltac diff a.vbc --golden source --ticks 0 --set tint=#f80");
    drive(0, "voltac diff a.vbc --source a.volta --size 50x20");
    drive(0, "voltac bench a.vbc --frames 1");
    cr_expect_str_eq(drive(0, "voltac a.vbc --dump-bytecode").out, drive(0, "voltac a.volta --dump-bytecode").out);
}

Test(image, has_its_controls_and_lets_a_follower_be_set) {
    drive(0, "voltac render a.vbc --set on=false -o off.png");
    cr_expect_eq(pixel_at("off.png", 24, 16, 3, 3), 0xFFFF0000);
    drive(0, "voltac render a.vbc -o quiet.png && voltac render a.vbc --set loud=0.5 -o loud.png");
    cr_expect_neq(pixel_at("quiet.png", 24, 16, 3, 3), pixel_at("loud.png", 24, 16, 3, 3));
}

Test(image, says_what_needs_a_source) {
    expect_err(drive(2, "voltac diff a.vbc"), "--source FILE.volta");
    expect_err(drive(2, "voltac render a.vbc --backend gl -o out"), "VM image");
    expect_err(drive(2, "voltac a.vbc --emit wgsl -o out"), "needs a source");
    expect_err(drive(0, "echo '-- edited' >>a.volta; voltac diff a.vbc --source a.volta"), "warning[other-source]");
    expect_err(drive(1, "echo 'screen = #fff' | voltac diff a.vbc --source -"), "error[other-source]");
}

Test(image, is_refused_when_cut_short_or_damaged) {
    text image = load("a.vbc");
    for (size_t at = 0; at < image.length; at += 1 + at / 3) {
        save_bytes("bad.vbc", image.bytes, at);
        expect_err(drive(1, "voltac render bad.vbc -o out"), "error[bad-image]: cannot load 'bad.vbc'");
        image.bytes[at] ^= 0x10;
        save_bytes("bad.vbc", image.bytes, image.length);
        expect_err(drive(1, "voltac render bad.vbc -o out"), "error[bad-image]");
        image.bytes[at] ^= 0x10;
    }
    drive(0, "test ! -e out");
}

Test(image, the_layer_is_fitted_to_the_memory) {
    drive(0, "voltac a.volta --ram 1MiB");
    drive(1, "voltac a.volta --ram 64");
    drive(0, "voltac diff a.volta --backend vm --width 8 --channels GRB");
}

// Changes the first `right` in the span code to `wrong`, an op of the same shape, which the verifier cannot notice.
static void plant(const char *from, const char *to, vvm_op right, vvm_op wrong) {
    text file = load(from);
    vvm_image image;
    cr_assert(vvm_image_open(&image, file.bytes));
    uint16_t *word = (uint16_t *)image.code, *end = word + VVM_COUNT(&image, CODE);
    while (word < end && (*word & 0xFF) != right)
        word += vvm_shape_of(*word & 0xFF)->words;
    cr_assert(word < end, "the image has no op %d", right);
    *word = (uint16_t)((*word & 0xFF00) | wrong);
    ((vvm_header *)image.header)->checksum = vvm_checksum(file.bytes, file.length);
    save_bytes(to, file.bytes, file.length);
}

Test(image, diff_catches_a_wrong_op_against_the_source) {
    drive(0, "voltac a.volta --families noise,planes --emit bytecode -o a.vbc"); // So that its sine is a plain one.
    plant("a.vbc", "wrong.vbc", VVM_SIN, VVM_COS);
    drive(0, "voltac diff a.vbc --source a.volta");
    expect_err(drive(4, "voltac diff wrong.vbc --source a.volta"), "on vm differs from the reference, first at tick 0");
}

Test(image, diff_catches_a_wrong_op_against_golden_frames) {
    static const vvm_op swaps[][2] = {{VVM_SIN, VVM_COS}, {VVM_MIN, VVM_MAX}, {VVM_SQRT, VVM_CBRT}};
    save("waves.volta", "use vis\nscreen = grey (sqrt (min (0.5 + 0.4 * sin (3 * uv.x * uv.y + time)) rampY))\n");
    drive(0, "voltac render waves.volta --backend ref --size 32x32 -o gold");
    drive(0, "voltac waves.volta --families core --emit bytecode -o right.vbc");
    drive(0, "voltac diff right.vbc --size 32x32 --ticks 0 --golden gold");
    for (size_t i = 0; i < COUNT_OF(swaps); i++) {
        plant("right.vbc", "wrong.vbc", swaps[i][0], swaps[i][1]);
        drive(4, "voltac diff wrong.vbc --size 32x32 --ticks 0 --golden gold");
    }
}
