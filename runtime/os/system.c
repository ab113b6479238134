#include "runtime/os/system.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>

double clock_seconds(void) { return 1e-9 * (double)uv_hrtime(); }

double clock_time_of_day(void) {
    struct timespec now = {0};
    struct tm local = {0};
    (void)timespec_get(&now, TIME_UTC);
    (void)localtime_r(&now.tv_sec, &local);
    return 3600.0 * local.tm_hour + 60.0 * local.tm_min + local.tm_sec + 1e-9 * (double)now.tv_nsec;
}

// uv_sleep counts whole milliseconds, which is too coarse to pace frames.
void clock_sleep(double seconds) {
    (void)nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * (seconds - floor(seconds)))}, NULL);
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double clock_median(double *times, size_t count) {
    qsort(times, count, sizeof *times, by_value);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

unsigned system_cores(void) { return uv_available_parallelism(); }

void system_random(void *bytes, size_t length) { (void)uv_random(NULL, NULL, bytes, length, 0, NULL); }

void system_set_variable(const char *name, const char *value, bool replaces) {
    if (replaces || !getenv(name))
        (void)uv_os_setenv(name, value);
}

void system_reserve_streams(void) {
    for (int stream = 0; stream <= 2; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)open("/dev/null", stream ? O_RDONLY : O_WRONLY);
}

bool system_is_terminal(FILE *stream) { return uv_guess_handle(fileno(stream)) == UV_TTY; }
