// Sends frames to one LED controller over UDP. Sending never blocks.
#pragma once

#include "runtime/lights/packets.h"
#include "runtime/lights/target.h"

typedef struct light_outlet light_outlet;

typedef struct {
    const uint8_t *samples; // As vvm_correct writes them.
    size_t lights;
    unsigned channels;
} light_frame;

// If the host name does not resolve, a background thread keeps retrying. Returns NULL if memory runs out.
light_outlet *outlet_open(const light_target *target);
// Sends the target's range of lights. Any part of the range that lies past the end of the frame is sent as black.
void outlet_send(light_outlet *self, const light_frame *frame);
// Sends an ArtSync, which makes an Art-Net node show its frame. Call this after outlet_send on every outlet.
void outlet_sync(light_outlet *self);
// Returns an error message on the first call after the outlet has failed. Every other call returns NULL.
const char *outlet_new_fault(light_outlet *self);
// For sACN, this first tells the receiver that the stream has ended. Accepts NULL.
void outlet_close(light_outlet *self);

// Polls an Art-Net address, which may be broadcast, and calls `found` for each reply. Returns NULL or an error message.
const char *outlet_discover(const light_target *target, double seconds, void (*found)(void *, const packet_node *),
                            void *user);
