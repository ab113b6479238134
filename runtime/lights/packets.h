// The packets of DDP, Art-Net 4 and sACN (ANSI E1.31). Each function fills one in, and returns its length.
#ifndef VOLTA_RUNTIME_LIGHTS_PACKETS_H
#define VOLTA_RUNTIME_LIGHTS_PACKETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PACKET_MOST_BYTES = 1450, PACKET_DDP_SAMPLES = 1440, PACKET_DMX_SAMPLES = 512, PACKET_SOURCE_BYTES = 16 };

// A run of whole lights.
typedef struct {
    const uint8_t *samples;
    size_t length;
    unsigned channels; // Of each light.
    size_t offset;     // DDP: of the first sample in the frame.
    unsigned universe;
    uint64_t sequence;     // Counts from 0.
    bool last;             // DDP: of its frame. sACN: of its stream.
    const uint8_t *source; // sACN: the sender's UUID.
} packet_content;

size_t packet_ddp(uint8_t *out, const packet_content *content);
size_t packet_artnet(uint8_t *out, const packet_content *content);
size_t packet_sacn(uint8_t *out, const packet_content *content);
size_t packet_artnet_sync(uint8_t *out);
size_t packet_artnet_poll(uint8_t *out);

typedef struct {
    uint8_t address[4];
    char name[19], description[65];
    unsigned universes[4], universe_count; // Those that it sends to lights.
} packet_node;

// Returns false unless the packet is the reply to a poll.
bool packet_read_node(const uint8_t *packet, size_t length, packet_node *out);

#endif
