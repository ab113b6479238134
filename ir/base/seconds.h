// Lengths of time and times of day, as people type them. Each reader takes the longest one that `typed` starts with,
// and returns where it ends, or NULL if there is none.
#pragma once

#include <math.h>
#include <stdbool.h>

enum { SECONDS_A_DAY = 86400, MINUTES_A_DAY = 1440 };

static inline double seconds_within_day(double seconds) {
    return seconds - SECONDS_A_DAY * floor(seconds / SECONDS_A_DAY);
}

// "90", "90s", "500ms", "2 minutes", "1m30s", "1:30" or "1:02:30.5".
const char *seconds_read_length(const char *typed, double *out);

typedef struct {
    unsigned minute; // Since midnight, and below MINUTES_A_DAY.
    bool has_suffix; // It was written with am or pm.
    bool is_unclear; // It could be morning or evening to someone who writes am and pm, as "6:30" could.
} time_of_day;

// "18:00", "18.00", "18h30", "1800", "18", "6pm", "6:30 p.m.", "noon" or "midnight".
const char *seconds_read_time_of_day(const char *typed, time_of_day *out);
