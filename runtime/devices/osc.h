// Receives Open Sound Control over UDP.
#pragma once

#include "ir/base/failure.h"

// `where` is PORT, which listens on loopback alone, or ADDRESS:PORT. Returns a socket, or -1.
int osc_open(const char *where, failure *error);

// `typed` is the arguments as a person would type them: a number, a word, or for three or four numbers a colour. Of
// two numbers it has the first, and `pair` has both. Otherwise `pair` is the same.
typedef void osc_handler(void *user, const char *address, const char *typed, const char *pair);

// Passes on the messages that have arrived, ignoring any time tags. A packet that is not OSC is dropped.
void osc_poll(int listener, osc_handler *handler, void *user);
