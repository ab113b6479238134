#include "tests/player/effects.h"

test_rig *effects_new_rig(void) {
    test_rig *rig = ARENA_NEW(&test_memory, test_rig, 1);
    rig_open(rig);
    return rig;
}

text effects_compile(const char *declarations, const char *screen) {
    save("effect.volta", text_format(&test_memory, "use vis\n%sscreen = %s\n", declarations, screen));
    drive(0, "voltac effect.volta --size 4x2 --emit bytecode -o effect.vbc");
    return load("effect.vbc");
}

void effects_add(test_rig *rig, const char *name, const char *declarations, const char *screen) {
    const text image = effects_compile(declarations, screen);
    cr_assert_eq(rig_upload(rig, name, image.bytes, image.length, 0), VVM_REFUSAL_DONE);
}

int effects_set(test_rig *rig, const char *control, double value) {
    vvm_message *request = rig_request(rig, VVM_ASK_SET);
    vvm_message_put(request, 1, 1);
    vvm_message_put_double(request, value);
    vvm_message_put_text(request, "");
    return rig_ask_about(rig, control);
}

void effects_schedule(test_rig *rig, const char *name, double seconds, double fade, unsigned from, unsigned until) {
    vvm_message *request = rig_request(rig, VVM_ASK_SCHEDULE);
    vvm_message_put(request, (uint64_t)(1000 * seconds), 4);
    vvm_message_put(request, (uint64_t)(1000 * fade), 4);
    vvm_message_put(request, from, 2);
    vvm_message_put(request, until, 2);
    cr_assert_eq(rig_ask_about(rig, name), VVM_REFUSAL_DONE);
}
