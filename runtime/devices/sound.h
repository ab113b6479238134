// Speakers, or an audio input, at 48 kHz.
#ifndef VOLTA_RUNTIME_DEVICES_SOUND_H
#define VOLTA_RUNTIME_DEVICES_SOUND_H

#include "runtime/devices/presence.h"

#include <stddef.h>
#include <stdint.h>

// Called on the device's thread. Returns the number of the first frame.
typedef int64_t sound_player(void *user, float *stereo, size_t frames);

typedef struct {
    const char *name;     // Part of it, in either case; or "default".
    sound_player *player; // NULL for an input.
    void *user;
    int channels; // That an input is asked for.
    device_witness witness;
} sound_options;

typedef struct sound_device sound_device;

// Returns NULL if there is no memory. Nothing is opened yet.
sound_device *sound_device_new(const sound_options *options);
// Opens the device if it is not open. Returns true if it has just done so; it is then paused.
bool sound_device_tend(sound_device *self);
void sound_device_pause(sound_device *self, bool paused);
// When frame 0 is, was or would have been heard, by clock_seconds; or NAN if nothing has been played since last asked.
double sound_device_origin(sound_device *self);
// Takes up to `room` samples that an input has heard, and returns how many frames they are.
size_t sound_device_read(sound_device *self, float *samples, size_t room, int *channels);
// Accepts NULL.
void sound_device_close(sound_device *self);

#endif
