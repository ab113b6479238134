// Builds the packets of DDP, Art-Net 4 and sACN (ANSI E1.31). Each builder writes to `out`, and returns the length.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PACKET_MOST_BYTES = 1450, PACKET_DDP_SAMPLES = 1440, PACKET_DMX_SAMPLES = 512, PACKET_SOURCE_BYTES = 16 };

// The payload of one packet: the samples of consecutive lights. A light is never split between packets.
typedef struct {
    const uint8_t *samples;
    size_t length;
    unsigned channels; // The number of channels in one light.
    size_t offset;     // DDP: the position of the first sample within the frame.
    unsigned universe;
    uint64_t sequence;     // Counts from 0.
    bool last;             // DDP: this is the frame's last packet. sACN: this packet terminates the stream.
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
    unsigned universes[4], universe_count; // The universes that this Art-Net node outputs to lights.
} packet_node;

// Parses an ArtPollReply. Returns false for any other packet.
bool packet_read_node(const uint8_t *packet, size_t length, packet_node *out);
