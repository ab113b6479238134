// Sends frames to one LED controller over UDP. Sending never blocks.
#pragma once

#include "runtime/lights/packets.h"
#include "runtime/lights/target.h"

typedef struct light_outlet light_outlet;

// The bytes of one target's lights.
typedef struct {
    const uint8_t *samples;
    size_t lit;        // The number of lights in `samples`.
    size_t lights;     // The number to send. Those past `lit` are sent as zeros.
    unsigned channels; // The bytes of one light.
} light_frame;

// If the host name does not resolve, a background thread keeps retrying. Returns NULL if memory runs out.
light_outlet *outlet_open(const light_target *target);
// Whether the target must share this outlet. A packet replaces a whole universe, so all that goes to one node is sent
// together.
bool outlet_serves(const light_outlet *self, const light_target *target);
// Adds a target's lights to the next frame. Returns NULL, or why some of them are left out.
const char *outlet_put(light_outlet *self, const light_target *target, const light_frame *frame);
// Sends what has been put since the last call.
void outlet_send(light_outlet *self);
// Sends an ArtSync, which makes an Art-Net node show its frame. Call this after outlet_send on every outlet.
void outlet_sync(light_outlet *self);
// Returns an error message on the first call after the outlet has failed. Every other call returns NULL.
const char *outlet_new_fault(light_outlet *self);
// For sACN, this first repeats the last frame to tell the receiver that the stream has ended. Accepts NULL.
void outlet_close(light_outlet *self);

// Polls an Art-Net address, which may be broadcast, and calls `found` for each reply. Returns NULL or an error message.
const char *outlet_discover(const light_target *target, double seconds, void (*found)(void *, const packet_node *),
                            void *user);
