// Says which of an image's inputs follow a track's notes, so that firmware can play the notes and not set the inputs.
#include "backends/bytecode/lower.h"

#include "ir/base/limits.h"

#include <math.h>
#include <string.h>

const char *watch_track_name(arena *memory, const ir_graph *graph, const ir_track *track) {
    VEC_EACH (other, graph->tracks)
        if (track->origin == IR_TRACK_AUDIO_IN && other->origin != IR_TRACK_AUDIO_IN &&
            !strcmp(other->name, track->name))
            return text_format(memory, "%s.audioIn", track->name);
    return track->name;
}

bool watch_of_input(const ir_graph *graph, const ir_input *input, vvm_watch *out) {
    static const vvm_watch_role fields[] = {[IR_NOTE_VELOCITY] = VVM_WATCH_VELOCITY,
                                            [IR_NOTE_MIDI] = VVM_WATCH_MIDI,
                                            [IR_NOTE_AGE] = VVM_WATCH_AGE,
                                            [IR_NOTE_DURATION] = VVM_WATCH_DURATION,
                                            [IR_NOTE_SEED] = VVM_WATCH_SEED};
    const ir_bridge *bridge = input->kind == IR_INPUT_BRIDGE ? &graph->bridges.items[input->bridge] : NULL;
    if (!bridge || !ir_bridge_reads_notes(bridge->kind))
        return false;
    const double *settings = bridge->settings;
    *out = (vvm_watch){.slot = (uint16_t)input->slot, .role = VVM_WATCH_LIVE, .most = LIMIT_INSTANCES};
    if (bridge->kind == IR_BRIDGE_COUNT) {
        out->role = input->element ? VVM_WATCH_SINCE : VVM_WATCH_COUNT;
        out->rank = (uint16_t)(settings[0] < 0 ? UINT16_MAX : fmin(settings[0], UINT8_MAX));
    } else if (bridge->kind == IR_BRIDGE_VOICE) {
        out->role = settings[1] > 0 ? VVM_WATCH_HIGH : VVM_WATCH_LOW;
        out->rank = (uint16_t)settings[0];
    } else if (bridge->kind == IR_BRIDGE_NOTES) {
        out->most = (uint16_t)settings[0];
        out->linger = (uint16_t)lround(settings[1] * VVM_LINGER_RATE);
        out->role = input->element ? (uint16_t)fields[(input->element - 1) / out->most] : out->role;
        out->rank = (uint16_t)(input->element ? (input->element - 1) % out->most : 0);
    }
    return true;
}
