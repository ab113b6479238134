// A UDP port on loopback, which stands in for a lighting controller.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int socket;
    unsigned port, last_sender; // last_sender is the port that the latest datagram came from.
} receiver;

typedef struct {
    uint8_t bytes[1500];
    size_t length; // 0 if no datagram came in time.
} datagram;

receiver receiver_open(void);
datagram receiver_next(receiver *self, int milliseconds);
// Discards the datagrams that have come, such as the dark frames at the end of an earlier stream.
void receiver_drain(receiver *self);
void receiver_send(const receiver *self, unsigned port, const void *bytes, size_t length);
// A port that nothing listens on.
unsigned receiver_closed_port(void);
