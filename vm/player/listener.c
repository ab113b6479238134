// Reads what an image measures of live sound, and sets its inputs from a microphone.
#include "listener_parts.h"

enum {
    LEVEL_HOPS = 21, // The window of a level, unless a frame is longer.
    // Bands and spectra are the costly part, so on average they are measured no more often than this, in microseconds.
    TRANSFORM_PERIOD = 16000,
    LONGEST_FRAME = 1000000,
    MOST_ONSETS = 20,   // That fit in the longest frame.
    NOTE_LENGTH = 3277, // 50 ms, in a note's units.
};
#define QUIETEST_BAND 0.01F // An automatic band takes its loudest to be at least this.

void vvm_listener_start(vvm_listener *listener, const vvm *machine) {
    const vvm_measurement *all = NULL;
    const uint32_t count = vvm_find_measurements(&machine->image, &all);
    *listener = (vvm_listener){.measurements = all, .count = count, .credit = TRANSFORM_PERIOD};
}

// Every measurement is of a magnitude, so the sign of the gain does not matter.
static float gain_of(const vvm_measurement *wanted, const vvm *machine) {
    float gain = wanted->gain;
    if (wanted->control != VVM_NO_SLOT)
        gain *= (float)machine->inputs[wanted->control];
    return vvm_bits_float(vvm_float_bits(gain) & INT32_MAX);
}

static void set_bands(const vvm_measurement *wanted, const vvm_bands *bands, float gain, vvm *machine) {
    for (int i = 0; i < wanted->count; i++) {
        float value = gain * bands->amplitudes[wanted->first + i];
        if (wanted->is_auto) {
            const float loudest = gain * bands->loudest[wanted->first + i];
            value /= loudest > QUIETEST_BAND ? loudest : QUIETEST_BAND;
        }
        vvm_set_input(machine, wanted->slot + i, value);
    }
}

// An onset is a short note with no pitch, so that `onset`, `count`, `held` and `emit` all see it.
static void play_onsets(vvm *machine, const char *track, uint32_t count, uint32_t velocity) {
    for (uint32_t i = 0; i < count && i < MOST_ONSETS; i++)
        if (vvm_note(machine, track, VVM_NO_PITCH, (uint8_t)velocity))
            machine->notes[VVM_MOST_NOTES - 1].length = NOTE_LENGTH;
}

static void measure(const vvm_listener *listener, const vvm_measurement *wanted, vvm_microphone *microphone,
                    vvm *machine) {
    const bool may_transform = listener->credit >= TRANSFORM_PERIOD;
    const float gain = gain_of(wanted, machine);
    const uint32_t hops = microphone->hops - listener->hops;
    switch ((vvm_measurement_kind)wanted->kind) {
    case VVM_MEASURE_FOLLOW:
        if (wanted->count)
            vvm_set_input(machine, wanted->slot,
                          gain * vvm_microphone_follow(microphone, wanted->attack, wanted->release));
        break;
    case VVM_MEASURE_LEVEL:
        for (int i = 0; i < wanted->count; i++)
            vvm_set_input(
                machine, wanted->slot + i,
                gain * vvm_microphone_level(microphone, hops > LEVEL_HOPS ? hops : LEVEL_HOPS, wanted->first + i > 0));
        break;
    case VVM_MEASURE_BANDS:
        if (may_transform)
            set_bands(wanted, vvm_microphone_bands(microphone), gain, machine);
        break;
    case VVM_MEASURE_SPECTRUM:
        if (may_transform)
            vvm_microphone_spectrum(microphone, wanted, gain, listener->since_transform,
                                    machine->inputs + wanted->slot);
        break;
    case VVM_MEASURE_ONSETS:
        vvm_microphone_find_onsets(microphone);
        play_onsets(machine, machine->image.names + wanted->track, microphone->onset_count - listener->onset_count,
                    microphone->onset_velocity);
        break;
    case VVM_MEASURE_KINDS: break;
    }
}

static uint32_t add_up_to(uint32_t sum, uint32_t more, uint32_t most) { return more < most - sum ? sum + more : most; }

static void catch_up(vvm_listener *listener, const vvm_microphone *microphone) {
    listener->hops = microphone->hops;
    listener->onset_count = microphone->onset_count;
    listener->has_updated = true;
}

void vvm_listener_update(vvm_listener *listener, vvm_microphone *microphone, vvm *machine, uint32_t microseconds) {
    if (!microphone->rate)
        return;
    if (!listener->has_updated)
        catch_up(listener, microphone);
    listener->credit = add_up_to(listener->credit, microseconds, 2 * TRANSFORM_PERIOD);
    listener->since_transform = add_up_to(listener->since_transform, microseconds, LONGEST_FRAME);
    const vvm_measurement *all = listener->measurements;
    for (uint32_t i = 0; i < listener->count; i++)
        measure(listener, &all[i], microphone, machine);
    if (listener->credit >= TRANSFORM_PERIOD) {
        listener->credit -= TRANSFORM_PERIOD;
        listener->since_transform = 0;
    }
    catch_up(listener, microphone);
}
