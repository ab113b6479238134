// Turns the notes that a host plays into the inputs that watch them, as a desktop's song engine would.
#include "machine.h"

enum { SECOND = 1 << 16, LONGEST_AGE = 4096 * SECOND, HELD = INT32_MAX };

// A full list loses its oldest note that has ended, or else its oldest.
static vvm_heard *make_room(vvm *machine) {
    vvm_heard *last = machine->notes + VVM_MOST_NOTES - 1, *gone = machine->notes;
    while (gone < last && gone->length == HELD)
        gone++;
    for (gone = gone->length == HELD ? machine->notes : gone; gone < last; gone++)
        gone[0] = gone[1];
    return last;
}

bool vvm_note(vvm *machine, const char *track, uint8_t midi, uint8_t velocity) {
    if (!VVM_HAS(NOTES))
        return false;
    uint16_t found = 0; // No track has the first name, which is the output's.
    const vvm_watch *watch = machine->image.watches;
    for (uint32_t left = VVM_COUNT(&machine->image, WATCHES); left; left--, watch++) {
        if (!vvm_same_name(machine->image.names + watch->track, track))
            continue;
        found = watch->track;
        if (velocity && watch->role <= VVM_WATCH_SINCE && (watch->rank == midi || watch->rank > UINT8_MAX))
            machine->inputs[watch->slot] = watch->role == VVM_WATCH_SINCE ? -1 : machine->inputs[watch->slot] + 1;
    }
    for (vvm_heard *note = machine->notes; found && note < machine->notes + VVM_MOST_NOTES; note++)
        if (note->track == found && note->midi == midi && note->length == HELD)
            note->length = note->age;
    if (found && velocity) {
        // Seeds step round by the golden ratio.
        uint16_t seed = (uint16_t)(machine->notes[VVM_MOST_NOTES - 1].seed + 40503);
        *make_room(machine) = (vvm_heard){0, HELD, found, seed, midi, velocity};
    }
    return found;
}

// Lists the notes that a watch sees, oldest first or in order of pitch, and returns how many there are.
static uint32_t list_notes(const vvm *machine, const vvm_watch *watch, const vvm_heard **list) {
    const int way = (watch->role == VVM_WATCH_LOW) - (watch->role == VVM_WATCH_HIGH);
    uint32_t count = 0;
    for (const vvm_heard *note = machine->notes; note < machine->notes + VVM_MOST_NOTES; note++) {
        if (note->track != watch->track || note->age - note->length >= watch->linger * (SECOND / VVM_LINGER_RATE))
            continue;
        uint32_t place = count++;
        for (; place && way * (list[place - 1]->midi - note->midi) > 0; place--)
            list[place] = list[place - 1];
        list[place] = note;
    }
    return count;
}

static int32_t field_of(const vvm_heard *note, unsigned role) {
    return role == VVM_WATCH_VELOCITY   ? note->velocity * SECOND / 127
           : role == VVM_WATCH_AGE      ? note->age
           : role == VVM_WATCH_DURATION ? (note->length == HELD ? note->age : note->length)
           : role == VVM_WATCH_SEED     ? note->seed
                                        : (note->midi == VVM_NO_PITCH ? -1 : note->midi) * SECOND;
}

void vvm_hear_notes(vvm *machine, double dt) {
    const vvm_watch *watch = machine->image.watches;
    // Until the first note, the host may be setting these inputs itself.
    if (!VVM_COUNT(&machine->image, WATCHES) || !machine->notes[VVM_MOST_NOTES - 1].track)
        return;
    for (uint32_t left = VVM_COUNT(&machine->image, WATCHES); left; left--, watch++) {
        const vvm_heard *list[VVM_MOST_NOTES];
        uint32_t count = list_notes(machine, watch, list), stolen = count > watch->most ? count - watch->most : 0;
        double *input = &machine->inputs[watch->slot];
        if (watch->role == VVM_WATCH_SINCE)
            vvm_set_input(machine, watch->slot, *input < 0 ? 0 : *input + dt);
        else if (watch->role == VVM_WATCH_LIVE)
            *input = count - stolen;
        else if (watch->role > VVM_WATCH_LIVE && stolen + watch->rank < count)
            *input = field_of(list[stolen + watch->rank], watch->role) * (1.0 / SECOND);
    }
    const int32_t step = (int32_t)(dt * SECOND);
    for (vvm_heard *note = machine->notes; note < machine->notes + VVM_MOST_NOTES; note++)
        note->age += step < LONGEST_AGE - note->age ? step : 0;
}
