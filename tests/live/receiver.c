#include "tests/live/receiver.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

static struct sockaddr_in loopback(unsigned port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

receiver receiver_open(void) {
    struct sockaddr_in address = loopback(0);
    int made = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (made < 0 || bind(made, (struct sockaddr *)&address, sizeof address) ||
        getsockname(made, (struct sockaddr *)&address, &(socklen_t){sizeof address}))
        abort();
    return (receiver){made, ntohs(address.sin_port), 0};
}

datagram receiver_next(receiver *self, int milliseconds) {
    datagram got = {0};
    struct sockaddr_in sender = {0};
    if (poll(&(struct pollfd){self->socket, POLLIN, 0}, 1, milliseconds) > 0)
        got.length = (size_t)recvfrom(self->socket, got.bytes, sizeof got.bytes, 0, (struct sockaddr *)&sender,
                                      &(socklen_t){sizeof sender});
    self->last_sender = ntohs(sender.sin_port);
    return got;
}

void receiver_drain(receiver *self) {
    while (receiver_next(self, 0).length)
        continue;
}

void receiver_send(const receiver *self, unsigned port, const void *bytes, size_t length) {
    const struct sockaddr_in address = loopback(port);
    if (sendto(self->socket, bytes, length, 0, (const struct sockaddr *)&address, sizeof address) < 0)
        abort();
}

unsigned receiver_closed_port(void) {
    receiver passing = receiver_open();
    close(passing.socket);
    return passing.port;
}
