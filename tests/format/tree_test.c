// Formatting changes no program in the project, even once its white space has been scrambled.
#include "grammar.h"
#include "ir/dump.h"
#include "lang/lexer.h"
#include "runtime/engine/load.h"
#include "tests/cli/drive.h"

#include <string.h>

DRIVE_SUITE(tree);

typedef struct {
    const char *path;
    compiled_program program;
    asset_set assets;
} loading;

// Leaves out the number after each "line ".
static void put_without_lines(text *out, const char *words) {
    for (const char *next; (next = strstr(words, "line ")); words = next + 5 + strspn(next + 5, "0123456789"))
        text_append(out, words, (size_t)(next - words));
    text_put(out, words);
}

static void load_source(void *argument) {
    loading *job = argument;
    assets_attach(&job->assets, &job->program);
    load_program(&job->assets, job->path, NULL, (compile_options){.placeholders = true});
}

// The source's hash, its field graph and its diagnostics, with no places in them.
static const char *describe(const char *path) {
    loading job = {.path = path};
    workspace *ws = &job.program.ws;
    arena_guard(&ws->memory, load_source, &job);
    text all = {.memory = &ws->memory}, out = {.memory = &test_memory};
    text_printf(&all, "%llx\n", (unsigned long long)job.program.source_hash);
    if (job.program.graph)
        dump_graph(job.program.graph, &all);
    VEC_EACH (entry, ws->diagnostics)
        text_printf(&all, "%s: %s; %s\n", entry->code, entry->message, entry->hint ? entry->hint : "");
    put_without_lines(&out, all.bytes);
    arena_release(&ws->memory);
    return out.bytes;
}

// Whether two tokens stay two when nothing is between them.
static bool may_touch(char last, char first) {
    return strchr("()[]{},", last) || strchr("()[]{},*%|", first) || strchr("*%\\", last);
}

// Changes the space between every two tokens, unless it holds a comment or starts a declaration.
static void scramble(const char *path, uint32_t *seed) {
    static const char *const gaps[] = {"", "", "", " ", " ", "  ", "     ", "\t", "\n ", "\r\n\n        "};
    const text source = load(path);
    workspace ws = {0};
    const uint32_t length = (uint32_t)source.length, file = source_add(&ws, path, source.bytes, length, false);
    lexer in = lexer_open(&ws, (volta_span){file, 0, length});
    text out = {.memory = &test_memory};
    uint32_t done = 0;
    for (token next = lexer_next(&in); next.kind != TOKEN_END; next = lexer_next(&in)) {
        const char *start = source.bytes + next.span.start;
        *seed = *seed * 1664525 + 1013904223;
        const char *gap = gaps[(*seed >> 16) % COUNT_OF(gaps)];
        if (!done || next.margin || memchr(source.bytes + done, '-', next.span.start - done))
            text_append(&out, source.bytes + done, next.span.start - done);
        else
            text_put(&out, *gap || may_touch(source.bytes[done - 1], *start) ? gap : " ");
        text_append(&out, start, next.span.end - next.span.start);
        done = next.span.end;
    }
    text_put(&out, source.bytes + done);
    save(path, out.bytes);
    arena_release(&ws.memory);
}

typedef struct {
    const char *path, *description;
} sample;

static void expect_unchanged(const sample *original) {
    const char *before = original->description, *after = describe(original->path);
    size_t same = 0;
    while (before[same] && before[same] == after[same])
        same++;
    cr_expect(before[same] == after[same], "%s has changed from\n%.200s\nto\n%.200s", original->path, before + same,
              after + same);
}

Test(tree, every_program_keeps_its_field_graph) {
    drive(0, "for folder in %s; do cp -r \"$ROOT/$folder\" .; done",
          is_sample() ? "examples/led examples/songs" : "examples stdlib tests tools/voltac vm");
    VEC(sample) samples = {0};
    char *paths = text_format(&test_memory, "%s", drive(0, "find . -name '*.volta' | sort").out);
    for (const char *path = strtok(paths, "\n"); path; path = strtok(NULL, "\n"))
        VEC_PUSH(&test_memory, samples, (sample){path, describe(path)});
    cr_assert_gt(samples.count, is_sample() ? 10 : 300);

    const char *changed = drive(0, "voltac fmt . && voltac fmt --check .").out;
    VEC_EACH (each, samples)
        if (strstr(changed, each->path + strlen("./")))
            expect_unchanged(each);

    uint32_t seed = 1;
    VEC_EACH (each, samples)
        scramble(each->path, &seed);
    drive(0, "voltac fmt . && voltac fmt --check .");
    VEC_EACH (each, samples)
        expect_unchanged(each);
}
