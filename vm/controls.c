// Reads the notes that follow a control's name in an image, and sets the time of day.
#include "machine.h"
#include "real.h"
#include "vvm_controls.h"

enum { DAY_SECONDS = 86400, MOST_PARTS = 4 };

// Returns the text of the slot's note of that kind which has `earlier` others before it, or NULL. The verifier has
// checked only that the names end with a zero, so a note may hold anything.
static const char *find_note(const vvm_image *image, uint16_t slot, unsigned kind, unsigned earlier) {
    const char *at = image->names + image->inputs[slot].name, *const end = image->names + VVM_COUNT(image, NAMES);
    for (;;) {
        while (*at++)
            continue;
        if (at == end || (uint8_t)*at < VVM_NOTE_CHOICE)
            return NULL;
        if ((uint8_t)*at == kind && !earlier--)
            return at + 1;
    }
}

static double step_of(const vvm_image *image, uint16_t slot) {
    const char *letters = find_note(image, slot, VVM_NOTE_STEP, 0);
    if (!letters)
        return 0;
    uint16_t index = 0;
    for (; *letters; letters++)
        index = (uint16_t)(index * 16 + *letters - 'a');
    return index < VVM_COUNT(image, CONSTANTS) / sizeof(double) ? vvm_image_constant(image, index) : 0;
}

vvm_control vvm_describe_control(const void *image, uint16_t slot) {
    vvm_image opened;
    vvm_image_open(&opened, image);
    const vvm_input_record *input = &opened.inputs[slot], *const end = opened.inputs + VVM_COUNT(&opened, INPUTS);
    const char *name = opened.names + input->name, *label = find_note(&opened, slot, VVM_NOTE_LABEL, 0);
    vvm_control control = {.label = label ? label : name, .step = step_of(&opened, slot)};
    while (control.choice_count <= UINT8_MAX && find_note(&opened, slot, VVM_NOTE_CHOICE, control.choice_count))
        control.choice_count++;
    while (control.part < slot && control.part < MOST_PARTS - 1 && input[-1 - control.part].name == input->name)
        control.part++;
    control.parts = control.part;
    for (const vvm_input_record *next = input; next < end && control.parts < MOST_PARTS && next->name == input->name;
         next++)
        control.parts++;
    control.is_knob = input->kind != VVM_INPUT_BRIDGE && !vvm_same_name(name, VVM_POINTER) &&
                      !vvm_same_name(name, VVM_POINTER_DOWN) && !vvm_same_name(name, VVM_TIME_OF_DAY);
    return control;
}

const char *vvm_choice_name(const void *image, uint16_t slot, unsigned choice) {
    vvm_image opened;
    vvm_image_open(&opened, image);
    return find_note(&opened, slot, VVM_NOTE_CHOICE, choice);
}

double vvm_time(const vvm *machine) { return (double)machine->microseconds / 1e6; }

void vvm_set_time_of_day(vvm *machine, double seconds, double time) {
    const int slot = vvm_find_input(machine, VVM_TIME_OF_DAY);
    if (slot >= 0)
        vvm_set_input(machine, slot, seconds - time - DAY_SECONDS * vvm_floor((seconds - time) / DAY_SECONDS));
}
