// Runs the real voltac as a user would: from a shell, in a folder of the test's own.
#pragma once

#include "ir/base/text.h"
#include "ir/base/vec.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <stdint.h>

typedef struct {
    const char *command;
    int status;
    const char *out, *err;
} outcome;

// A suite's .init and .fini. Whatever the functions below return lasts until drive_end, and so does test_memory.
extern arena test_memory;
void drive_start(void);
void drive_end(void);
#define DRIVE_SUITE(name) TestSuite(name, .init = drive_start, .fini = drive_end)

// Runs a shell command with voltac on its PATH and the project's folder in $ROOT, and expects that exit status.
outcome drive(int status, const char *format, ...) TEXT_FORMAT(2);
// The same for a command that prints one JSON document and nothing else.
json_t *drive_json(int status, const char *format, ...) TEXT_FORMAT(2);

// Saves the source as refused.volta, and expects `voltac refused.volta FLAGS` to exit with 1 and say the words.
void expect_refused(const char *source, const char *flags, const char *words);

// Expects the words on standard output, or on standard error.
void expect_out(outcome result, const char *words);
void expect_err(outcome result, const char *words);
// Expects a JSON object with each of these keys, which are separated by spaces.
void expect_keys(const json_t *object, const char *keys);

void save(const char *path, const char *content);
void save_bytes(const char *path, const void *bytes, size_t length);
text load(const char *path);

// The value at a path such as "results.0.max", or NULL.
json_t *at(json_t *root, const char *path);
double number_at(json_t *root, const char *path);
const char *string_at(json_t *root, const char *path);

// The red, green and blue of a PNG file's pixel, as 0xRRGGBB, with its alpha above them.
uint32_t pixel_at(const char *path, uint32_t width, uint32_t height, uint32_t x, uint32_t y);

// Declares one test for each back end but the reference. Each passes the back end's name to `check`.
#define TEST_EACH_BACKEND(suite, name, check)      \
    Test(suite, name##_on_cpu) { check("cpu"); }   \
    Test(suite, name##_on_the_vm) { check("vm"); } \
    Test(suite, name##_on_gl) { check("gl"); }     \
    Test(suite, name##_on_wgpu) { check("wgpu"); }

// Starts a command that may write only so many blocks to each file. A build for coverage puts that command's
// counts aside in `.counts`, since a file of them that is cut short spoils every later run.
#define WITH_FILE_LIMIT(blocks) "ulimit -f " #blocks "; GCOV_PREFIX=.counts GCOV_ERROR_FILE=/dev/null "

// True in the sampled run that the sanitizers get. A test that sweeps many programs or ticks then takes fewer.
bool is_sample(void);

// Skips the test if this machine lacks a back end in a list such as "gl,wgpu". With VOLTA_FULL set that is a failure.
void need_backend(const char *names);

// The same for programs on the PATH, whose names are separated by spaces.
void need_tools(const char *names);
#define BROWSER_TOOLS "node chromium \"$ROOT\"/.deps/browser/node_modules/.bin/playwright-core"

// Lets the test and its commands find the locale de_DE.UTF-8 that `./run test` builds. Other tests go without this,
// since glibc's newlocale leaks under LOCPATH, and a library of FFmpeg's calls that.
static inline void drive_offer_locales(void) { setenv("LOCPATH", VOLTA_ROOT "/.deps/locale", 1); }
