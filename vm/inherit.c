// Carries what a machine remembers over to its replacement, wherever the two images agree on an identity.
#include "machine.h"

enum { UNWATCHED = UINT16_MAX }; // In place of a note's track.

static void inherit_inputs(vvm *machine, const vvm *previous) {
    const vvm_image *image = &machine->image, *old = &previous->image;
    for (uint32_t slot = 0; slot < VVM_COUNT(image, INPUTS); slot++) {
        const vvm_input_record *input = &image->inputs[slot];
        const char *name = image->names + input->name;
        int first = vvm_find_input(previous, name);
        uint32_t from = (uint32_t)first + slot - (uint32_t)vvm_find_input(machine, name);
        if (first < 0 || from >= VVM_COUNT(old, INPUTS) || old->inputs[from].kind != input->kind)
            continue;
        // A control that the host has left alone takes the new image's first value.
        if (previous->inputs[from] != vvm_image_constant(old, old->inputs[from].initial))
            vvm_set_input(machine, (int)slot, previous->inputs[from]);
    }
}

// A note knows its track by the place of its name, which differs between images.
static void inherit_notes(vvm *machine, const vvm *previous) {
    const vvm_image *image = &machine->image;
    if (!VVM_HAS(NOTES) || !VVM_COUNT(image, WATCHES) || !VVM_COUNT(&previous->image, WATCHES))
        return;
    VVM_COPY(machine->notes, previous->notes, VVM_MOST_NOTES * sizeof(vvm_heard));
    for (vvm_heard *note = machine->notes + VVM_MOST_NOTES; note-- != machine->notes && note->track;) {
        if (note->track == UNWATCHED)
            continue;
        const char *name = previous->image.names + note->track;
        note->track = UNWATCHED;
        for (const vvm_watch *watch = image->watches; watch < image->watches + VVM_COUNT(image, WATCHES); watch++)
            if (vvm_same_name(image->names + watch->track, name))
                note->track = watch->track;
    }
}

// An edit may have changed a number's range, and so its binary point, or whether it is a float.
static void move_point(int32_t *numbers, size_t count, int from, int to) {
    for (size_t i = 0; i < count && from != to; i++)
        numbers[i] = vvm_encode(vvm_decode(numbers[i], from), to);
}

static void inherit_plane(vvm *machine, uint32_t index, const vvm *previous, uint32_t from) {
    const vvm_plane *plane = &machine->image.planes[index];
    vvm_plane_state *state = &machine->planes[index];
    size_t runs = (size_t)plane->frames * plane->channels;
    VVM_COPY(state->texels, previous->planes[from].texels, runs * state->channel_bytes);
    state->newest = previous->planes[from].newest;
    for (size_t run = 0; run < runs && plane->format == VVM_FORMAT_I32; run++)
        move_point((int32_t *)(state->texels + run * state->channel_bytes), state->channel_bytes / sizeof(int32_t),
                   previous->image.planes[from].points[run % plane->channels], plane->points[run % plane->channels]);
}

static bool is_of_a_new_plane(const vvm *machine, uint32_t identity, const vvm *previous) {
    for (uint32_t i = 0; VVM_HAS(PLANES) && i < VVM_COUNT(&machine->image, PLANES); i++)
        if (machine->image.planes[i].frames > 1 && machine->image.planes[i].identity == identity)
            return vvm_matching_plane(machine, i, previous) < 0;
    return false;
}

void vvm_inherit(vvm *machine, const vvm *previous) {
    const vvm_image *image = &machine->image;
    machine->ticks = previous->ticks;
    machine->microseconds = previous->microseconds;
    inherit_inputs(machine, previous);
    inherit_notes(machine, previous);
    for (uint32_t i = 0; VVM_HAS(PLANES) && i < VVM_COUNT(image, PLANES); i++) {
        int from = vvm_matching_plane(machine, i, previous);
        if (from >= 0)
            inherit_plane(machine, i, previous, (uint32_t)from);
    }
    for (uint32_t i = 0; i < VVM_COUNT(image, STATES); i++)
        for (uint32_t k = 0; k < VVM_COUNT(&previous->image, STATES); k++)
            if (previous->image.states[k] == image->states[i] &&
                !is_of_a_new_plane(machine, image->states[i], previous))
                machine->states[i] = previous->states[k];
}
