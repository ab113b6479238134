#include "runtime/lights/outlet.h"

#include "runtime/os/ports.h"
#include "runtime/os/system.h"
#include "runtime/os/threads.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RETRY_SECONDS = 2, TERMINATIONS = 3 };
#define SACN_GROUPS 0xEFFF0000 // 239.255.0.0, to which a universe's number is added.

struct light_outlet {
    light_target target;
    bool multicast;
    atomic_int socket; // -1 until the host has been found.
    os_thread finder;
    monitor lock; // Guards `closing`.
    bool closing;
    uint8_t source[PACKET_SOURCE_BYTES];
    uint64_t frames, packets;
    light_frame last; // Its samples are gone.
    const char *fault;
    bool told;
};

static const char *find_host(light_outlet *self) {
    udp_address address = udp_ipv4(0, 0);
    int socket = -1;
    const char *fault = self->multicast ? NULL : udp_find(self->target.host, self->target.port, false, &address);
    fault = fault ? fault : udp_open(&address, self->multicast ? UDP_BIND : UDP_CONNECT, &socket);
    self->socket = socket;
    return fault;
}

static void keep_looking(void *argument) {
    light_outlet *self = argument;
    for (bool closing = false; !closing && self->socket < 0;) {
        monitor_enter(&self->lock);
        if (!self->closing)
            monitor_wait_for(&self->lock, RETRY_SECONDS);
        closing = self->closing;
        monitor_leave(&self->lock);
        if (!closing)
            find_host(self);
    }
}

light_outlet *outlet_open(const light_target *target) {
    light_outlet *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->target = *target;
    self->multicast = target->protocol == TARGET_SACN && !strcasecmp(target->host, "multicast");
    system_random(self->source, sizeof self->source);
    self->source[6] = (self->source[6] & 0x0F) | 0x40; // A random UUID's version and variant.
    self->source[8] = (self->source[8] & 0x3F) | 0x80;
    monitor_open(&self->lock);
    self->fault = find_host(self);
    if (self->fault)
        thread_start(&self->finder, keep_looking, self);
    return self;
}

// A refusal is of an earlier packet, and stops this one, which is therefore tried again.
static void transmit(light_outlet *self, const uint8_t *packet, size_t length, unsigned universe) {
    const udp_address group = udp_ipv4(SACN_GROUPS | universe, self->target.port);
    for (int attempt = 0; attempt < 2 && self->socket >= 0; attempt++) {
        const char *fault = udp_send(self->socket, self->multicast ? &group : NULL, packet, length);
        if (!fault)
            return;
        self->fault = fault;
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
    monitor_enter(&self->lock);
    self->closing = true;
    monitor_notify(&self->lock);
    monitor_leave(&self->lock);
    thread_join(&self->finder);
    monitor_close(&self->lock);
    for (int i = 0; i < TERMINATIONS && self->target.protocol == TARGET_SACN && self->frames; i++)
        send_lights(self, &self->last, true);
    port_close(self->socket);
    free(self);
}

// Nodes reply to the protocol's own port, whichever port the poll came from.
const char *outlet_discover(const light_target *target, double seconds, void (*found)(void *, const packet_node *),
                            void *user) {
    udp_address to, own = udp_ipv4(0, target->port == TARGET_ARTNET_PORT ? TARGET_ARTNET_PORT : 0);
    uint8_t packet[PACKET_MOST_BYTES];
    int listener = -1;
    const char *fault = udp_find(target->host, target->port, true, &to);
    fault = fault ? fault : udp_open(&own, UDP_SHARE, &listener);
    fault = fault ? fault : udp_send(listener, &to, packet, packet_artnet_poll(packet));
    for (const double end = clock_seconds() + seconds; !fault && clock_seconds() < end;) {
        packet_node node;
        const long length = port_read(listener, packet, sizeof packet, fmin(end - clock_seconds(), 1));
        if (length > 0 && packet_read_node(packet, (size_t)length, &node))
            found(user, &node);
    }
    port_close(listener);
    return fault;
}
