// An image as a C file: its bytes, and an engine whose jumps are C's own. native_block.c writes what lies between them.
#include "backends/bytecode/native.h"

#include "backends/bytecode/bytecode.h"

#include <string.h>

enum { WORDS_A_LINE = 8 };

typedef struct {
    native_pass pass;
    text *blocks, run;
    uint32_t block_count;
} translation;

void bytecode_put_words(bytecode_image compiled, text *out) {
    text_put(out, "{");
    for (size_t i = 0; i < compiled.size / sizeof(uint32_t); i++) {
        uint32_t word;
        memcpy(&word, compiled.bytes + i * sizeof word, sizeof word);
        text_printf(out, "%s0x%08x,", i % WORDS_A_LINE ? " " : "\n    ", word);
    }
    text_put(out, "\n}");
}

// A block ends at a jump, or where a skip lands.
static const uint16_t *block_end(const uint16_t *at, const uint16_t *end) {
    while (at < end && decode_instruction(at).shape->role != VVM_ROLE_JUMP)
        at = decode_instruction(at).end;
    return at;
}

// Where what a skip or a loop encloses ends; or else the next instruction.
static const uint16_t *jump_end(const decoded *jump) {
    return jump->end + (jump->op == VVM_SKIP || jump->op == VVM_LOOP ? jump->end[-1] : 0);
}

static void find_crossings(translation *t, const uint16_t *at, const uint16_t *end) {
    while (at < end) {
        const decoded first = decode_instruction(at);
        const uint16_t *after = first.shape->role != VVM_ROLE_JUMP ? block_end(at, end) : first.end;
        native_find_inputs(t->run.memory, &t->pass, at, after, t->pass.crosses);
        at = first.shape->role != VVM_ROLE_JUMP ? after : jump_end(&first);
        find_crossings(t, after, at);
    }
}

// Jumps and shows read their operands from memory.
static void find_columns(translation *t, const uint16_t *at, const uint16_t *end) {
    bool *is_stored = ARENA_NEW(t->run.memory, bool, native_register_count(&t->pass));
    while (at < end) {
        const decoded it = decode_instruction(at);
        for (unsigned i = 0; i < it.shape->operands; i++)
            is_stored[it.operands[i]] |= it.shape->role == VVM_ROLE_JUMP || it.op == VVM_SHOW;
        for (unsigned i = 0; i < it.shape->results; i++)
            if (it.wanted >> i & 1)
                (it.op == VVM_COLUMN ? t->pass.is_column : is_stored)[it.results[i]] = true;
        at = it.end;
    }
    for (uint32_t i = 0; i < native_register_count(&t->pass); i++)
        t->pass.is_column[i] &= !is_stored[i];
}

static void put_code(translation *t, const uint16_t *at, const uint16_t *end, int depth);

static void put_jump(translation *t, const decoded *jump, int depth) {
    text *out = &t->run;
    if (jump->op == VVM_NEXT)
        return;
    text_printf(out, "%*s", 4 * depth, "");
    if (jump->op == VVM_GATE || jump->op == VVM_UNTIL) {
        text_printf(out, "if (all_are(span, %u, %d)) %s;\n", jump->operands[0], jump->op == VVM_UNTIL,
                    jump->op == VVM_UNTIL ? "break" : "continue");
        return;
    }
    if (jump->caches)
        text_printf(out, "if (EMPTY(%u)) ", jump->caches);
    if (jump->op == VVM_SKIP)
        text_printf(out, "if (*span->registers[%u]) {\n", jump->operands[0]);
    else
        text_printf(out,
                    "for (lane i%d = 0, n%d = native_count(*span->registers[%u], %u); i%d < n%d && RUNNING; i%d++) {\n"
                    "%*s*span->registers[%u] = i%d;\n",
                    depth, depth, jump->operands[0], jump->immediates[0], depth, depth, depth, 4 * depth + 4, "",
                    jump->results[0], depth);
    put_code(t, jump->end, jump_end(jump), depth + 1);
    text_printf(out, "%*s}\n", 4 * depth, "");
}

static void put_code(translation *t, const uint16_t *at, const uint16_t *end, int depth) {
    while (at < end) {
        const decoded first = decode_instruction(at);
        if (first.shape->role == VVM_ROLE_JUMP) {
            put_jump(t, &first, depth);
            at = jump_end(&first);
            continue;
        }
        const uint16_t *after = block_end(at, end);
        text_printf(t->blocks, "\nNATIVE_BLOCK(block_%u) {\n", t->block_count);
        native_put_block(&t->pass, at, after, t->blocks);
        text_put(t->blocks, "}\n");
        text_printf(&t->run, "%*sblock_%u(span);\n", 4 * depth, "", t->block_count++);
        at = after;
    }
}

static void put_pass(translation *t, uint32_t index) {
    const vvm_image *image = t->pass.image;
    const vvm_pass *pass = t->pass.pass = &image->passes[index];
    const uint16_t *row = image->code + pass->start, *span = row + pass->row_words, *end = span + pass->span_words;
    t->pass.crosses = ARENA_NEW(t->run.memory, bool, native_register_count(&t->pass));
    t->pass.is_column = ARENA_NEW(t->run.memory, bool, native_register_count(&t->pass));
    find_crossings(t, span, end);
    find_columns(t, row, end);
    text_printf(&t->run, "    case %u: // ", index);
    text_quoted(&t->run, image->names + pass->name);
    text_printf(&t->run, "\n        if (start < %td) {\n", span - image->code);
    put_code(t, row, span, 3);
    text_put(&t->run, "            break;\n        }\n");
    put_code(t, span, end, 2);
    text_put(&t->run, "        break;\n");
}

static void put_layer(const vvm_layer *usual, text *out) {
    static const char *const names[] = {"VVM_RED", "VVM_GREEN", "VVM_BLUE", "VVM_ALPHA", "VVM_WHITE"};
    text_printf(out, "static const vvm_layer usual = {.bytes = %u, .srgb = %s, .channels = %u, .order = {",
                usual->bytes, usual->srgb ? "true" : "false", usual->channels);
    for (unsigned i = 0; i < usual->channels; i++)
        text_printf(out, "%s%s", i ? ", " : "", names[usual->order[i]]);
    text_put(out, "}};\n");
}

void bytecode_to_c(bytecode_image compiled, const char *name, const vvm_layer *usual, text *out) {
    vvm_image image;
    vvm_image_open(&image, compiled.bytes);
    text_printf(out,
                "// A Volta effect as C, written by voltac. Compile it beside the VM of the same Volta, with that "
                "folder among\n"
                "// the include paths. VVM_NATIVE(%s) declares %s_measure and %s_prepare.\n"
                "#include \"span/native.h\"\n\nstatic const union {\n    uint32_t words[%zu];\n    uint16_t "
                "codes[%zu];\n} image = {",
                name, name, name, compiled.size / sizeof(uint32_t), compiled.size / sizeof(uint16_t));
    bytecode_put_words(compiled, out);
    text_put(out, "};\n");
    put_layer(usual, out);
    // A strip has only a first row, which is the one that fills the column caches.
    text_printf(out, "enum { USUALLY_EMPTY = %d };\n", image.header->height == 1 ? VVM_COLUMN_CACHES : 0);

    translation t = {.pass.image = &image, .blocks = out, .run.memory = out->memory};
    bool has_splats = false;
    for (uint32_t i = 0; i < VVM_COUNT(&image, PASSES); i++) {
        has_splats |= image.passes[i].kind == VVM_PASS_SPLAT;
        if (image.passes[i].span_words)
            put_pass(&t, i);
    }
    text_printf(
        out,
        "\nstatic void run(const vvm_span *span, const uint16_t *code, uint32_t words) {\n"
        "    const ptrdiff_t start = code - span->machine->image.code;\n"
        "    if (!words)\n        return;\n    switch (span->machine->pass) {\n%s    default: break;\n    }\n}\n"
        "\nenum { HAS_SPLATS = %d };\nNATIVE_EFFECT(%s)\n",
        text_string(&t.run), has_splats, name);
}
