// libuv's sockets need an event loop. These are polled once a frame by the thread that draws, so they are plain ones.
#include "runtime/os/ports.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEND_BUFFER_BYTES = 1 << 20 };

static udp_address wrap(const void *address, size_t length) {
    udp_address out = {.length = (unsigned)length};
    memcpy(out.bytes, address, length);
    return out;
}

const char *udp_find(const char *host, unsigned number, bool only_ipv4, udp_address *out) {
    char service[8];
    (void)snprintf(service, sizeof service, "%u", number);
    struct addrinfo wanted = {.ai_family = only_ipv4 ? AF_INET : AF_UNSPEC, .ai_socktype = SOCK_DGRAM}, *all;
    const int error = getaddrinfo(host, service, &wanted, &all);
    if (error)
        return gai_strerror(error);
    const struct addrinfo *chosen = all;
    while (chosen->ai_family != AF_INET && chosen->ai_next)
        chosen = chosen->ai_next;
    *out = wrap(chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(all);
    return NULL;
}

udp_address udp_ipv4(uint32_t host, unsigned number) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)number), .sin_addr = {htonl(host)}};
    return wrap(&address, sizeof address);
}

bool udp_parse(const char *ipv4, unsigned number, udp_address *out) {
    struct in_addr host = {0};
    const bool parsed = inet_pton(AF_INET, ipv4, &host) == 1;
    *out = udp_ipv4(ntohl(host.s_addr), number);
    return parsed;
}

const char *udp_open(const udp_address *address, udp_role role, int *port) {
    const struct sockaddr *raw = (const struct sockaddr *)address->bytes;
    *port = socket(raw->sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (*port < 0)
        return strerror(errno);
    (void)setsockopt(*port, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int));
    (void)setsockopt(*port, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_BYTES}, sizeof(int));
    (void)setsockopt(*port, SOL_SOCKET, SO_REUSEADDR, &(int){role == UDP_SHARE}, sizeof(int));
    if (!(role == UDP_CONNECT ? connect(*port, raw, address->length) : bind(*port, raw, address->length)))
        return NULL;
    const char *reason = strerror(errno);
    port_close(*port);
    *port = -1;
    return reason;
}

const char *udp_send(int port, const udp_address *to, const void *bytes, size_t length) {
    if (sendto(port, bytes, length, 0, to ? (const struct sockaddr *)to->bytes : NULL, to ? to->length : 0) >= 0)
        return NULL;
    return errno == EAGAIN ? "the network cannot take the packets so fast" : strerror(errno);
}

const char *port_open(const char *path, int *port) {
    *port = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    return *port < 0 ? strerror(errno) : NULL;
}

bool port_is_at(int port, const char *path) {
    struct stat named, held;
    return !stat(path, &named) && !fstat(port, &held) && named.st_ino == held.st_ino;
}

long port_read(int port, void *bytes, size_t room, double seconds) {
    if (seconds > 0)
        (void)poll(&(struct pollfd){port, POLLIN, 0}, 1, (int)ceil(1000 * seconds));
    return read(port, bytes, room);
}

void port_close(int port) { (void)(port < 0 || close(port)); }
