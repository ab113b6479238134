// bench_live VOLTAC FILE: measures `voltac stream` from outside, as an editor and a controller see it. FILE is scratch.
#include "runtime/os/system.h"
#include "tests/live/receiver.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RELOADS = 1000, SETTLED = 100, STREAMED_SECONDS = 10, FRAMES = 60 * STREAMED_SECONDS };

static const char *voltac, *path;

// The first light shows the number, and the rest an aurora with trails.
static void save(int number) {
    char swap[4096];
    (void)snprintf(swap, sizeof swap, "%s~", path);
    FILE *file = fopen(swap, "w");
    if (!file ||
        fprintf(file,
                "use vis\nveil = colorize (noise { scale = 2, octaves = 3, z = time / 4 } |> swirl 1) \"aurora\"\n"
                "screen = if index == 0 then grey (%d / 255) else trails veil\n",
                number) < 0 ||
        fclose(file) || rename(swap, path))
        abort();
}

static pid_t start(const receiver *lights) {
    char url[64];
    (void)snprintf(url, sizeof url, "ddp://127.0.0.1:%u", lights->port);
    save(0);
    pid_t child = fork();
    if (child)
        return child;
    if (freopen("/dev/null", "w", stdout))
        execl(voltac, voltac, "stream", path, "--size", "128x128", "--fps", "60", "--to", url, (char *)NULL);
    _exit(1);
}

static void stop(pid_t child) {
    kill(child, SIGTERM);
    waitpid(child, NULL, 0);
}

// Waits for the first packet of a frame, and returns its first light.
static int next_frame(receiver *lights) {
    for (;;) {
        datagram got = receiver_next(lights, 5000);
        if (!got.length)
            abort();
        if (!memcmp(got.bytes + 4, "\0\0\0", 4))
            return got.bytes[10];
    }
}

static double resident_kilobytes(pid_t child) {
    char name[64], line[256] = "";
    (void)snprintf(name, sizeof name, "/proc/%d/statm", child);
    FILE *file = fopen(name, "r");
    if (!file || !fgets(line, sizeof line, file) || fclose(file))
        abort();
    return strtod(strchr(line, ' '), NULL) * (double)sysconf(_SC_PAGESIZE) / 1024;
}

static double processor_seconds(pid_t child) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(child, &clock) || clock_gettime(clock, &used))
        abort();
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static void print_spread(const char *what, double *ms, size_t count) {
    const double median = clock_median(ms, count);
    printf("%s: median %.1f ms, 99%% within %.1f, the longest %.1f\n", what, median, ms[count * 99 / 100],
           ms[count - 1]);
}

static void measure_reloads(void) {
    static double ms[RELOADS];
    receiver lights = receiver_open();
    pid_t child = start(&lights);
    double settled = 0;
    next_frame(&lights);
    for (int i = 0; i < RELOADS; i++) {
        nanosleep(&(struct timespec){.tv_nsec = i % 17 * 1000000L}, NULL); // So that saves fall all through a frame.
        const double saved = clock_seconds();
        const int number = i % 2 ? 0 : 255;
        save(number);
        while (next_frame(&lights) != number)
            continue;
        ms[i] = 1000 * (clock_seconds() - saved);
        settled = i == SETTLED ? resident_kilobytes(child) : settled;
    }
    print_spread("from a save to the wire", ms, RELOADS);
    printf("resident: %.0f KiB after %d reloads, %.0f after %d\n", settled, SETTLED, resident_kilobytes(child),
           RELOADS);
    stop(child);
}

static void measure_stream(void) {
    static double ms[FRAMES];
    receiver lights = receiver_open();
    pid_t child = start(&lights);
    next_frame(&lights);
    const double began = clock_seconds(), used = processor_seconds(child);
    double last = began;
    for (int i = 0; i < FRAMES; i++) {
        next_frame(&lights);
        ms[i] = 1000 * (clock_seconds() - last);
        last += ms[i] / 1000;
    }
    printf("16,384 lights: %.1f frames a second on %.3f of a core\n", FRAMES / (last - began),
           (processor_seconds(child) - used) / (last - began));
    print_spread("between frames", ms, FRAMES);
    stop(child);
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    voltac = arguments[1];
    path = arguments[2];
    measure_stream();
    measure_reloads();
    return 0;
}
