#include "tests/wled/mock.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROOM = 5 << 20 };

static int listener = -1;
static pthread_t server;
static char request[1 << 16], content[ROOM];

static FILE *open_file(const char *path, const char *suffix, const char *mode) {
    char name[300];
    (void)snprintf(name, sizeof name, "wled%s%s", path, suffix);
    return fopen(name, mode);
}

// Returns -1 if there is no such file.
static long read_file(const char *path, const char *suffix, char *out, size_t room) {
    FILE *file = open_file(path, suffix, "rb");
    if (!file)
        return -1;
    const size_t length = fread(out, 1, room - 1, file);
    out[length] = '\0';
    (void)fclose(file);
    return (long)length;
}

static void write_file(const char *path, const char *suffix, const char *bytes, size_t length) {
    FILE *file = open_file(path, suffix, "wb");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file))
        abort();
}

// The form has one part, which is followed by a line end, the boundary's line again, and two more hyphens.
static void store_upload(const char *body, size_t length) {
    char name[64];
    const char *named = strstr(body, "filename=\""), *start = strstr(body, "\r\n\r\n");
    if (!named || !start || sscanf(named, "filename=\"%63[^\"]", name) != 1)
        abort();
    start += 4;
    const size_t bytes = (size_t)(body + length - start) - (strcspn(body, "\r") + 6);
    write_file(name, "", start, access("wled/full", F_OK) ? bytes : bytes / 2);
}

// Returns the body, or NULL if the client has gone.
static const char *read_request(int client, size_t *length) {
    for (size_t got = 0;;) {
        const ssize_t more = read(client, request + got, sizeof request - 1 - got);
        if (more <= 0)
            return NULL;
        request[got += (size_t)more] = '\0';
        const char *end = strstr(request, "\r\n\r\n"), *declared = strstr(request, "Content-Length:");
        *length = declared ? strtoul(declared + strlen("Content-Length:"), NULL, 10) : 0;
        if (end && request + got >= end + 4 + *length)
            return end + 4;
    }
}

static void answer(int client) {
    char path[200], status[200] = "200 OK", head[400];
    size_t length;
    const char *body = read_request(client, &length);
    if (!body || sscanf(request, "%*s %199s", path) != 1)
        return;
    const bool is_special = read_file(path, ".status", status, sizeof status) >= 0, posts = *request == 'P';
    if (!strcmp(status, "hang")) {
        (void)read_request(client, &length);
        return;
    }
    (void)snprintf(head, sizeof head, "wled%s.status", path);
    if (!strncmp(status, "503", 3))
        unlink(head);
    if (posts && !is_special)
        write_file(path, ".posted", body, length);
    if (!is_special && !strcmp(path, "/upload"))
        store_upload(body, length);
    const long bytes = posts || is_special ? 0 : read_file(path, "", content, sizeof content);
    const int head_bytes =
        snprintf(head, sizeof head, "HTTP/1.1 %s\r\nContent-Length: %ld\r\nConnection: close\r\n\r\n",
                 bytes < 0 ? "404 Not Found" : status, bytes < 0 ? 0 : bytes);
    if (send(client, head, (size_t)head_bytes, MSG_NOSIGNAL) > 0 && bytes > 0)
        (void)send(client, content, (size_t)bytes, MSG_NOSIGNAL);
}

static void *serve(void *unused) {
    for (int client; (client = accept(listener, NULL, NULL)) >= 0; close(client))
        if (access("wled/off", F_OK))
            answer(client);
    return unused;
}

unsigned mock_start(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 8) ||
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) ||
        pthread_create(&server, NULL, serve, NULL))
        abort();
    return ntohs(address.sin_port);
}

void mock_stop(void) {
    shutdown(listener, SHUT_RDWR);
    pthread_join(server, NULL);
    close(listener);
}
