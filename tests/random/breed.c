#include "tests/random/breed.h"

#include "ir/maths.h"
#include "stdlib/library.h"

#include <ctype.h>
#include <string.h>

enum { DEPTH = 3 };

typedef enum { NO_HOLE, FRACTION, QUANTITY, WHOLE, FIELD, COLOUR, TIME, SUBJECT } hole_kind;

// What the examples leave out: the operators, and maths on values that are less tame than theirs.
static const char *const fields[] = {
    "vis.ramp * vis.rampY",
    "vis.ramp + 0.5 * vis.rampR - 0.3",
    "vis.ramp / (0.3 + vis.rampR)",
    "(3.0 * vis.ramp) % (0.4 + vis.rampY)",
    "if vis.ramp < vis.noise then vis.rampR else 1 - vis.rampY",
    "if vis.ramp > 0.3 && not (vis.rampY >= 0.6) || vis.rampR <= 0.2 then vis.noise else 0.2",
    "if vis.sin (40.0 * vis.time) > 0 then vis.ramp else vis.noise",
    "0.5 + 0.5 * vis.sin (9.0 * vis.ramp + vis.time)",
    "0.5 + 0.5 * vis.cos (30.0 * vis.ramp * vis.rampY)",
    "vis.pow vis.rampR (0.5 + vis.ramp)",
    "vis.exp (-3.0 * vis.rampR)",
    "-0.3 * vis.log (0.02 + vis.abs vis.ramp)",
    "vis.sqrt (vis.ramp - 0.2)",
    "0.5 + vis.atan2 (vis.rampY - 0.4) (vis.ramp - 0.6) / vis.tau",
    "vis.length (vis.ramp - 0.5, vis.rampY - 0.3)",
    "vis.aa (vis.noise - 0.5)",
    "0.5 + 4.0 * vis.ddx vis.rampR",
    "vis.noiseAt (4.0 * vis.ramp, 3.0 * vis.rampY, vis.time)",
    "vis.iterate vis.ramp 3 (\\v i -> vis.mix v (vis.sin (v + i + vis.rampY)) 0.4)",
    "vis.mean vis.noise * vis.ramp",
    "vis.ramp |> vis.warp (\\p -> (p.x + vis.noise, p.y * vis.rampR))",
    "vis.luma (vis.feedback \"f\" (\\last -> vis.mix (last |> vis.zoom 1.1) (vis.grey vis.ramp) 0.4))",
};

static const struct {
    const char *words;
    hole_kind kind;
} leaves[] = {{"vis.ramp", FIELD},  {"vis.rampY", FIELD}, {"vis.rampR", FIELD},
              {"vis.rampA", FIELD}, {"vis.noise", FIELD}, {"vis.checker", FIELD},
              {"vis.uv.x", FIELD},  {"vis.uv.y", FIELD},  {"vis.time", TIME}};

typedef struct {
    arena *memory;
    const breed_stock *rules;
    uint64_t state;
} grower;

static uint32_t below(grower *g, size_t limit) { return phrase_roll(&g->state, limit); }

breed_stock breed_read(arena *memory) {
    breed_stock rules = {.imports.memory = memory};
    for (const library_file *file = library_files; file < library_files + library_file_count; file++) {
        if (library_is_bundled(file) && (file == library_files || strcmp(file->module, file[-1].module) != 0))
            text_printf(&rules.imports, "import \"%s\"\n", file->module);
        for (library_declaration at = {0}; library_next(file, &at);) {
            const char *example = at.doc == at.start ? "" : library_doc_part(memory, file->text + at.doc, "Example:");
            if (*example && !strstr(example, "vis.camera")) // It runs only live.
                VEC_PUSH(memory, rules.examples, example);
        }
    }
    return rules;
}

// The token at `at`, with a name's dots and a number's unit.
static hole_kind scan(const char *at, size_t *length) {
    static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.";
    *length = *at == '"' ? 2 + strcspn(at + 1, "\"") : *at == '#' || strchr(word, *at) ? 1 + strspn(at + 1, word) : 1;
    if (isdigit((unsigned char)*at))
        return strspn(at, "0123456789.") < *length ? QUANTITY : memchr(at, '.', *length) ? FRACTION : WHOLE;
    for (size_t i = 0; i < COUNT_OF(leaves); i++)
        if (strlen(leaves[i].words) == *length && !strncmp(at, leaves[i].words, *length))
            return strncmp(at + *length, " {", 2) ? leaves[i].kind : NO_HOLE;
    return *at == '#' ? COLOUR : NO_HOLE;
}

// How much of the text comes before one of its outermost pipes; or 0.
static size_t choose_subject(grower *g, const char *words) {
    size_t chosen = 0, pipes = 0;
    int depth = 0;
    for (const char *at = words; *at && strncmp(words, "let ", 4) != 0; at++) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (!depth && !strncmp(at, " |>", 3) && !below(g, ++pipes))
            chosen = (size_t)(at - words);
    }
    return chosen;
}

static phrase *verbatim(grower *g, const char *words) {
    phrase *it = ARENA_NEW(g->memory, phrase, 1);
    it->words = words;
    return it;
}

static phrase *grow(grower *g, const char *words, int depth);

static const char *any_example(grower *g) { return g->rules->examples.items[below(g, g->rules->examples.count)]; }

static phrase *grow_field(grower *g, int depth) {
    if (below(g, 2))
        return grow(g, fields[below(g, COUNT_OF(fields))], depth);
    phrase *it = verbatim(g, "vis.luma vis.ramp");
    VEC_PUSH(g->memory, it->holes, (hole){strlen("vis.luma "), strlen(it->words), grow(g, any_example(g), depth)});
    return it;
}

static phrase *grow_number(grower *g, hole_kind kind, const char *at, size_t length, int depth) {
    char *unit;
    const double value = text_to_double(at, &unit), scaled = value * (600 + below(g, 800)) / 1000;
    const uint32_t choice = below(g, 16);
    if (kind == WHOLE)
        return choice < 2 && value > 1 ? verbatim(g, text_format(g->memory, "%.0f", scaled + 0.5)) : NULL;
    if (kind == FRACTION && choice == 0)
        return verbatim(g, text_format(g->memory, "%.3g * (1 + 0.2 * vis.sin (7 * vis.time))", scaled));
    if (kind == FRACTION && choice == 1 && depth >= 0)
        return grow(g, text_format(g->memory, "%.3g * (0.6 + 0.8 * vis.noise)", scaled), depth);
    return choice < 10 ? verbatim(g, text_format(g->memory, "%.3g%.*s", scaled, (int)(at + length - unit), unit))
                       : NULL;
}

static phrase *fill(grower *g, hole_kind kind, const char *at, size_t length, int depth) {
    const bool nests = depth >= 0 && below(g, DEPTH + 2) <= (uint32_t)depth;
    switch (kind) {
    case FRACTION:
    case QUANTITY:
    case WHOLE: return grow_number(g, kind, at, length, depth);
    case FIELD: return nests ? grow_field(g, depth) : NULL;
    case COLOUR: return nests ? grow(g, any_example(g), depth) : NULL;
    case TIME:
        return below(g, 2) ? verbatim(g, text_format(g->memory, "%u * vis.time + 0.37", 2 + below(g, 20))) : NULL;
    case SUBJECT: return below(g, 3) ? grow(g, any_example(g), depth) : grow_field(g, depth);
    case NO_HOLE: break;
    }
    return NULL;
}

// The recursion ends when `depth` falls below 0.
static phrase *grow(grower *g, const char *words, int depth) {
    phrase *it = verbatim(g, words);
    size_t at = depth > 0 && below(g, 3) ? choose_subject(g, words) : 0;
    if (at)
        VEC_PUSH(g->memory, it->holes, (hole){0, at, fill(g, SUBJECT, words, at, depth - 1)});
    for (size_t length; words[at]; at += length) {
        const hole_kind kind = scan(words + at, &length);
        phrase *filling = fill(g, kind, words + at, length, depth - 1);
        if (filling)
            VEC_PUSH(g->memory, it->holes, (hole){at, at + length, filling});
    }
    return it;
}

phrase *breed_grow(arena *memory, const breed_stock *rules, uint32_t seed, uint32_t attempt) {
    grower g = {memory, rules, (uint64_t)seed << 32 | attempt};
    return grow(&g, rules->examples.items[seed % rules->examples.count], DEPTH);
}

text breed_print(arena *memory, const breed_stock *rules, const phrase *root) {
    text out = {.memory = memory};
    text_printf(&out, "%sscreen = ", text_string(&rules->imports));
    phrase_print(root, &out);
    text_put(&out, "\n");
    return out;
}
