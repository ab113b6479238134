// Reads a playlist file: the programs of a show, each with its length, its controls and its times of day.
// docs/shows.md describes the format.
#pragma once

#include "ir/base/workspace.h"

typedef struct {
    const char *path;     // Joined to the playlist's folder.
    double seconds, fade; // How long it plays, and how long it takes to fade in. Each is negative if it was not given.
    // The minutes of the day in which it plays. They may run past midnight, and are equal if it plays all day.
    unsigned from, until;
    VEC(const char *) settings; // Each is NAME=VALUE, as --set takes it.
    volta_span span;            // Its line.
} playlist_entry;
typedef VEC(playlist_entry) playlist;

// Whether the path ends in .playlist.
bool playlist_is_named(const char *path);
// Call this inside an arena_guard on the workspace's memory. On failure it adds diagnostics, and returns false.
// `out` then still has the entries of the lines that are right.
bool playlist_load(workspace *ws, const char *path, playlist *out);
