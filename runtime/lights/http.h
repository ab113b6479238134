// One HTTP request to a device on the local network. It uses no proxy and follows no redirect, so it reaches only the
// host that it names. libcurl is loaded when it is first needed.
#pragma once

#include "ir/base/failure.h"

#include <stdatomic.h>

enum { HTTP_MOST_REPLY_BYTES = 4 << 20 };

typedef struct {
    const char *host, *path;
    unsigned port;
    double seconds; // The limit on the whole exchange.
    // With a body the request is a POST: of a form with one file if there is a `file_name`, and otherwise of JSON.
    const void *body;
    size_t body_bytes;
    const char *file_name;
    const atomic_bool *cancel; // Another thread may set this to end the exchange within a second. May be NULL.
} http_request;

typedef struct {
    long status;
    char *bytes; // The caller frees them. NULL if the reply is empty.
    size_t length;
} http_reply;

// Fails if libcurl is missing.
bool http_check(failure *why);
// Fails unless a whole reply arrives, of whatever status. After a failure there is nothing to free.
bool http_exchange(const http_request *request, http_reply *reply, failure *why);
