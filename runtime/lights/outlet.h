// Sends frames to one controller over UDP, and never waits for it.
#ifndef VOLTA_RUNTIME_LIGHTS_OUTLET_H
#define VOLTA_RUNTIME_LIGHTS_OUTLET_H

#include "runtime/lights/packets.h"
#include "runtime/lights/target.h"

typedef struct light_outlet light_outlet;

typedef struct {
    const uint8_t *samples; // As vvm_correct writes them.
    size_t lights;
    unsigned channels;
} light_frame;

// A host that cannot be found is looked for again, until it is. Returns NULL if there is no memory.
light_outlet *outlet_open(const light_target *target);
// Lights that the target asks for and the frame lacks are sent dark.
void outlet_send(light_outlet *self, const light_frame *frame);
// Has an Art-Net node show what it was sent, once every outlet has sent its part.
void outlet_sync(light_outlet *self);
// What has gone wrong, the first time that this is called after anything has; otherwise NULL.
const char *outlet_new_fault(light_outlet *self);
// Ends an sACN stream. Accepts NULL.
void outlet_close(light_outlet *self);

// Polls an Art-Net address, which may be a broadcast one, and passes on each reply. Returns NULL, or why it cannot.
const char *outlet_discover(const light_target *target, double seconds, void (*found)(void *, const packet_node *),
                            void *user);

#endif
