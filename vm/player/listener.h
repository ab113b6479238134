// Turns a microphone's samples into the inputs of an effect that reads `audioIn`. docs/microphone.md describes it.
//
//     vvm_microphone_start(&microphone, 16000);
//     vvm_listener_start(&listener, machine);
//     for (;;) {
//         vvm_microphone_hear(&microphone, samples, count);
//         vvm_listener_update(&listener, &microphone, machine, elapsed_microseconds);
//         vvm_advance(machine, elapsed_microseconds);
//     }
//
// The structs are complete only so that a host can hold them without a heap. Their fields are private.
#ifndef VOLTA_VM_PLAYER_LISTENER_H
#define VOLTA_VM_PLAYER_LISTENER_H

#include "../vvm.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VVM_LOWEST_SAMPLE_RATE = 8000,
    VVM_HIGHEST_SAMPLE_RATE = 48000,
    VVM_RECENT_SAMPLES = 2048, // The window of the bands, at the highest rate.
    VVM_RECENT_HOPS = 128,     // The longest window of a level. A hop is a millisecond of sound.
    VVM_MOST_FOLLOWERS = 16,   // With different time constants.
    VVM_ONSET_LOOK_BACK = 10,  // An onset is a rise over the level of this many hops before.
};

// The microphone's DC offset.
typedef struct {
    int32_t mean;  // In 2^-14ths of a sample's unit.
    uint32_t hops; // How many the mean is over.
    int32_t sum;   // Of the `count` samples of the unfinished hop.
    uint32_t count;
    int32_t side; // 1 if the last hop was above the mean, and -1 if it was below.
    uint32_t hops_on_side;
} vvm_offset;

// The share of a gap that a follower closes in one sample is factor / 2^(15 + shift).
typedef struct {
    uint16_t factor, shift;
} vvm_follower_speed;

// Each kind of analysis has a `lease`: the hops for which it will go on running, unless a listener asks for it again.
typedef struct {
    float attack, release;
    vvm_follower_speed rising, falling;
    int32_t level; // In 2^-15ths of a sample's unit.
    uint32_t lease;
} vvm_follower;

typedef struct {
    uint32_t powers[VVM_RECENT_HOPS]; // A 64th of the sum of each hop's squared samples.
    uint16_t peaks[VVM_RECENT_HOPS];
    uint64_t power; // These two are of the unfinished hop.
    uint32_t peak;
    uint32_t lease;
} vvm_levels;

// Each pair is for the sound and for its slope. All but `peaks` are in 256ths of a sample's unit.
typedef struct {
    uint32_t peaks[2]; // Of the unfinished hop.
    uint32_t levels[2], loudest[2], past[VVM_ONSET_LOOK_BACK][2];
    uint32_t oldest;  // The index in `past` that is replaced next.
    uint32_t resting; // The hops until another onset may start.
    uint32_t lease;
} vvm_onsets;

typedef struct {
    int16_t real, imaginary;
} vvm_bin;

// The Fourier transform of the latest `length` samples, padded with zeros to `size`.
typedef struct {
    union { // The transform works in place.
        int16_t samples[VVM_RECENT_SAMPLES];
        uint32_t words[VVM_RECENT_SAMPLES / 2 + 1];
        vvm_bin bins[VVM_RECENT_SAMPLES / 2 + 1];
    };
    int32_t exponent; // A bin is the true sum, in a sample's units, divided by 2 to this power.
    uint32_t length, size, window;
    uint32_t heard; // The microphone's count of samples when the transform was made.
} vvm_transform;

typedef struct {
    float amplitudes[3], loudest[3];
    uint32_t heard; // The microphone's count of samples when the bands were measured.
} vvm_bands;

typedef struct {
    uint32_t rate;                        // Samples a second, or 0 if there is no microphone.
    uint32_t heard, hops;                 // The samples and the hops so far. Both wrap round.
    uint32_t hop_phase;                   // Each sample adds 1000, and a hop ends when this reaches the rate.
    uint32_t onset_count, onset_velocity; // The onsets so far, and the latest one's MIDI velocity.
    vvm_offset offset;
    vvm_onsets onsets;
    vvm_bands bands;
    uint32_t followers_used; // No follower after this many has ever run.
    vvm_follower followers[VVM_MOST_FOLLOWERS];
    vvm_levels levels;
    vvm_transform transform;
    union { // A ring of the latest samples, without their offset.
        int16_t recent[VVM_RECENT_SAMPLES];
        uint32_t recent_pairs[VVM_RECENT_SAMPLES / 2];
    };
} vvm_microphone;

typedef struct {
    const void *measurements; // In the machine's image.
    uint32_t count;
    bool has_updated;
    uint32_t hops, onset_count; // The microphone's, at the last update.
    uint32_t credit;            // Microseconds that have passed and have not yet been spent on a Fourier transform.
    uint32_t since_transform;   // Microseconds.
} vvm_listener;

// A rate outside 8,000 to 48,000, such as 0, means that there is no microphone. Listeners then leave inputs alone.
void vvm_microphone_start(vvm_microphone *microphone, uint32_t samples_a_second);
// Takes any number of mono samples. Call it from the same thread as vvm_listener_update, never from an interrupt.
void vvm_microphone_hear(vvm_microphone *microphone, const int16_t *samples, size_t count);

// Each machine needs its own listener. Any number of listeners may share a microphone.
void vvm_listener_start(vvm_listener *listener, const vvm *machine);
// Sets the machine's sound inputs from what has been heard. Call it before each vvm_advance, with the same time.
void vvm_listener_update(vvm_listener *listener, vvm_microphone *microphone, vvm *machine, uint32_t microseconds);

#ifdef __cplusplus
}
#endif

#endif
