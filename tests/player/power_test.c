// The player always restarts into a whole effect, wherever the power failed.
#include "tests/player/effects.h"

#include <string.h>

DRIVE_SUITE(power);

typedef struct {
    uint8_t samples[RIG_SAMPLES];
} first_frame;

static first_frame restarted(test_rig *rig) {
    first_frame frame;
    memset(rig->shown, 0, sizeof rig->shown);
    rig_restart(rig);
    memcpy(frame.samples, rig->shown, sizeof frame.samples);
    return frame;
}

// Cuts the power after every `step`th erasure or byte of an upload, until one gets through. A bystander must survive
// too.
static void cut_upload(const char *name, text image, long step) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "bystander", "", "#00f");
    effects_add(rig, "lamp", "", "#f00");
    effects_add(rig, "lamp", "", "rgb 0 rampY 0"); // Now the free blocks and the older catalogue hold stale things.
    const size_t flash_bytes = RIG_BLOCKS * sizeof *rig->flash;
    const void *before = arena_copy(&test_memory, rig->flash, flash_bytes);
    const first_frame old = restarted(rig);
    cr_assert_eq(rig_upload(rig, name, image.bytes, image.length, 0), VVM_REFUSAL_DONE);
    const first_frame new = restarted(rig);
    cr_assert(memcmp(&old, &new, sizeof old));

    long power = 0;
    for (bool succeeded = false; !succeeded; power += step) {
        memcpy(rig->flash, before, flash_bytes);
        rig_restart(rig);
        rig->power = power;
        succeeded = rig_upload(rig, name, image.bytes, image.length, 0) == VVM_REFUSAL_DONE;
        const first_frame found = restarted(rig);
        cr_assert(!memcmp(&found, &new, sizeof new) || (!succeeded && !memcmp(&found, &old, sizeof old)), "at %ld",
                  power);
        cr_assert(vvm_player_play(rig->player, "bystander"), "at %ld", power);
    }
    cr_expect_gt(power, (long)image.length + VVM_BLOCK_BYTES / 2);
}

Test(power, a_cut_at_every_write_of_an_edit) {
    cut_upload("lamp", effects_compile("", "rgb 1 1 rampR"), is_sample() ? 53 : 1);
}

Test(power, cuts_in_a_new_effect_of_several_blocks) {
    drive(0, "voltac \"$ROOT\"/tests/bench/lights/ocean.volta --size 4x2 --emit bytecode -o ocean.vbc");
    cr_assert_gt(load("ocean.vbc").length, VVM_BLOCK_BYTES);
    cut_upload("ocean", load("ocean.vbc"), is_sample() ? 683 : 17);
}

Test(power, flash_that_is_worn_out_is_reported) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "lamp", "", "#00f");
    effects_add(rig, "lamp", "", "#0f0");
    rig->is_worn = true;
    const text red = effects_compile("", "#f00");
    cr_expect_eq(rig_upload(rig, "lamp", red.bytes, red.length, 0), VVM_REFUSAL_STORAGE_FAILED);
    rig_request(rig, VVM_ASK_REMOVE);
    cr_expect_eq(rig_ask_about(rig, "lamp"), VVM_REFUSAL_STORAGE_FAILED);
    rig_run(rig, 4);
    EXPECT_LIGHT(rig, 0, 255, 0, 0);
}

Test(power, an_effect_that_has_decayed_gives_way_to_another) {
    test_rig *rig = effects_new_rig();
    effects_add(rig, "blue", "", "#00f");
    effects_add(rig, "red", "", "#f00");
    rig->flash[3][100] ^= 4;
    rig_restart(rig);
    EXPECT_LIGHT(rig, 0, 0, 255, 0);
}

// The sample has a red effect with a setting and a turn of two seconds, and then a blue one.
Test(power, what_version_1_stored_still_plays) {
    test_rig *rig = effects_new_rig();
    const text stored = load(VOLTA_ROOT "/tests/trust/stored/2/player.flash");
    memcpy(rig->flash, stored.bytes, stored.length);
    rig_restart(rig);
    EXPECT_LIGHT(rig, 153, 0, 0, 0);
    rig_run(rig, 2.1);
    EXPECT_LIGHT(rig, 0, 0, 255, 0);
}
