// Remembers the controls that have been set, for each effect, by a hash of each control's name.
#include "state.h"

// FNV-1a.
static uint32_t hash_name(const char *name) {
    uint32_t hash = 2166136261U;
    while (*name)
        hash = (hash ^ (uint8_t)*name++) * 16777619U;
    return hash;
}

// Finds a control's slots, which lie in a row. Returns how many there are, and puts the first in `first`.
static unsigned find_slots(const vvm *machine, uint32_t name_hash, uint16_t *first) {
    const vvm_image *image = &machine->image;
    unsigned count = 0;
    for (uint32_t slot = 0; slot < VVM_COUNT(image, INPUTS); slot++) {
        const vvm_input_record *input = &image->inputs[slot];
        const bool matches = input->kind != VVM_INPUT_BRIDGE && hash_name(image->names + input->name) == name_hash;
        if (count && !matches)
            break;
        if (matches && !count++)
            *first = (uint16_t)slot;
    }
    return count;
}

vvm_verdict vvm_settings_change(vvm_player *player, const vvm_deck *deck, const char *control, const double *values,
                                unsigned count) {
    vvm *machine = deck->machine;
    const uint32_t name_hash = hash_name(control);
    const uint8_t id = deck->id;
    vvm_setting *settings = player->catalogue.settings, *const end = settings + VVM_MOST_SETTINGS;
    uint16_t first = 0;
    if (!machine || !count || find_slots(machine, name_hash, &first) != count)
        return VVM_VERDICT(NO_SUCH_CONTROL);
    unsigned room = 0;
    for (const vvm_setting *each = settings; each < end; each++)
        room += !each->id || (each->id == id && each->name_hash == name_hash);
    if (room < count)
        return VVM_VERDICT_OVER(SETTINGS_FULL, VVM_MOST_SETTINGS - room + count, VVM_MOST_SETTINGS);

    unsigned part = 0;
    for (vvm_setting *each = settings; each < end; each++) {
        if (each->id == id && each->name_hash == name_hash)
            each->id = 0;
        if (each->id || part == count)
            continue;
        vvm_set_input(machine, first + (int)part, values[part]);
        *each = (vvm_setting){name_hash, id, (uint8_t)part, .value = machine->inputs[first + part]};
        part++;
    }
    vvm_store_save_soon(player);
    return VVM_VERDICT(DONE);
}

bool vvm_settings_apply(vvm_player *player, unsigned id, vvm *machine) {
    bool forgot = false;
    for (vvm_setting *each = player->catalogue.settings, *end = each + VVM_MOST_SETTINGS; each < end; each++) {
        uint16_t first = 0;
        if (each->id != id)
            continue;
        if (machine && each->part < find_slots(machine, each->name_hash, &first)) {
            vvm_set_input(machine, first + each->part, each->value);
        } else {
            each->id = 0;
            forgot = true;
        }
    }
    return forgot;
}
