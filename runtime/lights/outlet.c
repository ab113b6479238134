#include "runtime/lights/outlet.h"

#include "runtime/draw/executor.h"

#include <arpa/inet.h>
#include <errno.h>
#include <math.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

enum { RETRY_SECONDS = 2, TERMINATIONS = 3, SEND_BUFFER_BYTES = 1 << 20 };

struct light_outlet {
    light_target target;
    bool multicast;
    atomic_int socket; // -1 until the host has been found.
    pthread_t finder;
    bool searching;
    uint8_t source[PACKET_SOURCE_BYTES];
    uint64_t frames, packets;
    light_frame last; // Its samples are gone.
    const char *fault;
    bool told;
};

static const char *look_up(const light_target *target, int family, struct addrinfo **found) {
    char port[8];
    (void)snprintf(port, sizeof port, "%u", target->port);
    int error =
        getaddrinfo(target->host, port, &(struct addrinfo){.ai_family = family, .ai_socktype = SOCK_DGRAM}, found);
    return error ? gai_strerror(error) : NULL;
}

static int open_socket(int family) {
    int made = socket(family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    (void)setsockopt(made, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int));
    (void)setsockopt(made, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_BYTES}, sizeof(int));
    return made;
}

// Only a connected socket hears that its packets are being refused. Controllers seldom listen on IPv6, so a name's
// IPv4 address comes first.
static const char *find_host(light_outlet *self) {
    struct addrinfo *all;
    const char *fault = look_up(&self->target, AF_UNSPEC, &all);
    if (fault)
        return fault;
    const struct addrinfo *chosen = all;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    int made = open_socket(chosen->ai_family);
    if (made >= 0 && !connect(made, chosen->ai_addr, chosen->ai_addrlen)) {
        self->socket = made;
    } else {
        fault = strerror(errno);
        (void)(made < 0 || close(made));
    }
    freeaddrinfo(all);
    return fault;
}

static void *keep_looking(void *argument) {
    for (light_outlet *self = argument; self->socket < 0;) {
        sleep(RETRY_SECONDS);
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
        find_host(self);
        pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    }
    return NULL;
}

light_outlet *outlet_open(const light_target *target) {
    light_outlet *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->target = *target;
    self->multicast = target->protocol == TARGET_SACN && !strcasecmp(target->host, "multicast");
    self->socket = self->multicast ? open_socket(AF_INET) : -1;
    (void)getentropy(self->source, sizeof self->source);
    self->source[6] = (self->source[6] & 0x0F) | 0x40; // A random UUID's version and variant.
    self->source[8] = (self->source[8] & 0x3F) | 0x80;
    self->fault = self->multicast ? NULL : find_host(self);
    self->searching = self->fault && !pthread_create(&self->finder, NULL, keep_looking, self);
    return self;
}

// A refusal is of an earlier packet, and stops this one, which is therefore tried again.
static void transmit(light_outlet *self, const uint8_t *packet, size_t length, unsigned universe) {
    const struct sockaddr_in group = {.sin_family = AF_INET,
                                      .sin_port = htons((uint16_t)self->target.port),
                                      .sin_addr = {htonl(0xEFFF0000 | universe)}};
    for (int attempt = 0; attempt < 2 && self->socket >= 0; attempt++) {
        if (sendto(self->socket, packet, length, 0, self->multicast ? (const struct sockaddr *)&group : NULL,
                   self->multicast ? sizeof group : 0) >= 0)
            return;
        self->fault = errno == EAGAIN ? "the network cannot take the packets so fast" : strerror(errno);
    }
}

// Every universe has one packet in each frame, so the frame's number is each one's own sequence.
static void send_lights(light_outlet *self, const light_frame *frame, bool terminates) {
    const light_target *target = &self->target;
    const bool ddp = target->protocol == TARGET_DDP;
    const size_t most = (ddp ? PACKET_DDP_SAMPLES : PACKET_DMX_SAMPLES) / frame->channels * frame->channels;
    const size_t start = (size_t)target->first * frame->channels, all = frame->lights * frame->channels;
    const size_t lit = all > start ? all - start : 0,
                 total = target->count ? (size_t)target->count * frame->channels : lit;
    if (!total)
        self->fault = "it starts past the last light";
    uint8_t samples[PACKET_DDP_SAMPLES], packet[PACKET_MOST_BYTES];
    packet_content content = {samples, .channels = frame->channels, .universe = (unsigned)target->universe,
                              .source = self->source};
    for (; content.offset < total; content.offset += content.length, content.universe++) {
        if (!ddp && content.universe > target_last_universe(target->protocol)) {
            self->fault = "its lights run past the last universe";
            break;
        }
        content.length = total - content.offset < most ? total - content.offset : most;
        memset(samples, 0, content.length);
        if (frame->samples && content.offset < lit)
            memcpy(samples, frame->samples + start + content.offset,
                   lit - content.offset < content.length ? lit - content.offset : content.length);
        content.sequence = ddp ? self->packets++ : self->frames;
        content.last = ddp ? content.offset + content.length == total : terminates;
        size_t length = (ddp                               ? packet_ddp
                         : target->protocol == TARGET_SACN ? packet_sacn
                                                           : packet_artnet)(packet, &content);
        transmit(self, packet, length, content.universe);
    }
    self->frames++;
}

void outlet_send(light_outlet *self, const light_frame *frame) {
    send_lights(self, frame, false);
    self->last = (light_frame){NULL, frame->lights, frame->channels};
}

void outlet_sync(light_outlet *self) {
    uint8_t packet[PACKET_MOST_BYTES];
    if (self->target.protocol == TARGET_ARTNET)
        transmit(self, packet, packet_artnet_sync(packet), 0);
}

const char *outlet_new_fault(light_outlet *self) {
    const char *fault = self->told ? NULL : self->fault;
    self->told = self->fault != NULL;
    return fault;
}

void outlet_close(light_outlet *self) {
    if (!self)
        return;
    if (self->searching) {
        pthread_cancel(self->finder);
        pthread_join(self->finder, NULL);
    }
    for (int i = 0; i < TERMINATIONS && self->target.protocol == TARGET_SACN && self->frames; i++)
        send_lights(self, &self->last, true);
    if (self->socket >= 0)
        close(self->socket);
    free(self);
}

// Nodes reply to the protocol's own port, whichever the poll came from.
static const char *send_poll(int listener, const light_target *target) {
    struct addrinfo *to;
    const char *fault = look_up(target, AF_INET, &to);
    if (fault)
        return fault;
    const struct sockaddr_in own = {.sin_family = AF_INET, .sin_port = htons(TARGET_ARTNET_PORT)};
    uint8_t packet[PACKET_MOST_BYTES];
    (void)setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if ((target->port == TARGET_ARTNET_PORT && bind(listener, (const struct sockaddr *)&own, sizeof own)) ||
        sendto(listener, packet, packet_artnet_poll(packet), 0, to->ai_addr, to->ai_addrlen) < 0)
        fault = strerror(errno);
    freeaddrinfo(to);
    return fault;
}

const char *outlet_discover(const light_target *target, double seconds, void (*found)(void *, const packet_node *),
                            void *user) {
    struct pollfd listener = {open_socket(AF_INET), POLLIN, 0};
    if (listener.fd < 0)
        return strerror(errno);
    const char *fault = send_poll(listener.fd, target);
    const double end = exec_seconds() + seconds;
    while (!fault && exec_seconds() < end) {
        const double left = fmin(fmax(end - exec_seconds(), 0), 1);
        uint8_t packet[PACKET_MOST_BYTES];
        packet_node node;
        ssize_t length =
            poll(&listener, 1, 1 + (int)(1000 * left)) > 0 ? recv(listener.fd, packet, sizeof packet, 0) : 0;
        if (length > 0 && packet_read_node(packet, (size_t)length, &node))
            found(user, &node);
    }
    close(listener.fd);
    return fault;
}
