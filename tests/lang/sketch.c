#include "tests/lang/sketch.h"

#include <string.h>

static arena results;

static void put_expr(text *out, const ast_expr *node);

static void put_words(text *out, ast_names words) {
    VEC_EACH (word, words)
        text_printf(out, ":%s", word->text);
}

static void put_pattern(text *out, const ast_pattern *pattern) {
    text_put(out, pattern->name ? pattern->name : "<");
    put_words(out, pattern->annotation.words);
    for (uint32_t i = 0; i < pattern->parts.count; i++) {
        put_pattern(out, pattern->parts.items[i]);
        text_put(out, i + 1 < pattern->parts.count ? " " : ">");
    }
}

static void put_fields(text *out, ast_fields fields) {
    text_put(out, "{");
    VEC_EACH (field, fields) {
        text_printf(out, "%s%s", field == fields.items ? "" : " ", field->name.text);
        put_words(out, field->annotation.words);
        text_put(out, "=");
        put_expr(out, field->value);
    }
    text_put(out, "}");
}

// Ends a form that the caller has opened.
static void put_operands(text *out, ast_expr *const *operands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text_put(out, " ");
        put_expr(out, operands[i]);
    }
    text_put(out, ")");
}

static void put_let(text *out, const ast_expr *node) {
    text_put(out, "(let");
    VEC_EACH (binding, node->let.bindings) {
        text_put(out, " ");
        put_pattern(out, binding->pattern);
        text_put(out, "=");
        put_expr(out, binding->value);
    }
    put_operands(out, &node->let.body, 1);
}

static void put_lambda(text *out, const ast_expr *node) {
    text_put(out, "(fn ");
    VEC_EACH (parameter, node->lambda.parameters) {
        put_pattern(out, *parameter);
        text_put(out, " ");
    }
    put_fields(out, node->lambda.options);
    put_operands(out, &node->lambda.body, 1);
}

static void put_expr(text *out, const ast_expr *node) {
    static const char *const operators[] = {"+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"};
    static const char *const units[] = {"", "s", "Hz", "bpm", "deg", "dB", "c"};
    switch (node->kind) {
    case AST_INVALID: text_put(out, "?"); break;
    case AST_NUMBER:
        text_double(out, node->number.value);
        text_put(out, units[node->number.unit]);
        break;
    case AST_BOOL: text_put(out, node->truth ? "#t" : "#f"); break;
    case AST_COLOUR:
        text_printf(out, "#%02x%02x%02x%02x", node->colour[0], node->colour[1], node->colour[2], node->colour[3]);
        break;
    case AST_STRING: text_printf(out, "'%s'", node->text); break;
    case AST_NOTES: text_printf(out, "!'%s'", node->text); break;
    case AST_NAME: text_put(out, node->text); break;
    case AST_LIST:
    case AST_TUPLE:
        text_put(out, node->kind == AST_LIST ? "(list" : "(tuple");
        put_operands(out, node->items.items, node->items.count);
        break;
    case AST_RECORD: put_fields(out, node->fields); break;
    case AST_MEMBER:
        put_expr(out, node->member.subject);
        text_printf(out, ".%s", node->member.name.text);
        break;
    case AST_CALL:
        text_put(out, "(");
        put_expr(out, node->call.callee);
        put_operands(out, node->call.arguments.items, node->call.arguments.count);
        break;
    case AST_NEGATE:
        text_put(out, "(neg");
        put_operands(out, &node->negated, 1);
        break;
    case AST_BINARY:
        text_printf(out, "(%s", operators[node->binary.op]);
        put_operands(out, (ast_expr *[]){node->binary.left, node->binary.right}, 2);
        break;
    case AST_IF:
        text_put(out, "(if");
        put_operands(out, (ast_expr *[]){node->choice.condition, node->choice.then, node->choice.otherwise}, 3);
        break;
    case AST_LET: put_let(out, node); break;
    case AST_LAMBDA: put_lambda(out, node); break;
    case AST_ANNOTATED:
        put_expr(out, node->annotated.value);
        put_words(out, node->annotated.annotation.words);
        break;
    }
}

static void put_declaration(text *out, const ast_declaration *declaration) {
    const char *name = declaration->name.text ? declaration->name.text : "-";
    if (declaration->shared)
        text_put(out, "@shared ");
    if (declaration->identity)
        text_printf(out, "@%s ", declaration->identity);
    switch (declaration->kind) {
    case AST_DEFINE:
        text_printf(out, "%s = ", name);
        put_expr(out, declaration->value);
        break;
    case AST_IMPORT: text_printf(out, "import %s %s", declaration->path.text, name); break;
    case AST_USE: text_printf(out, "use %s", name); break;
    case AST_EXTERN:
        text_printf(out, "extern %s", name);
        put_words(out, declaration->signature);
        break;
    }
}

const char *sketch_reports(workspace *ws) {
    text out = {.memory = &results};
    VEC_EACH (entry, ws->diagnostics) {
        source_place place = source_locate(ws, entry->span);
        text_printf(&out, "%s%u:%u %s: %s", out.length ? "; " : "", place.line, place.column, entry->code,
                    entry->message);
        if (entry->hint)
            text_printf(&out, " [%s]", entry->hint);
    }
    return text_string(&out);
}

typedef struct {
    workspace ws;
    volta_span whole;
    text tree;
} job;

static void write_tree(void *argument) {
    job *work = argument;
    ast_declarations declarations = parse_declarations(&work->ws, work->whole);
    VEC_EACH (declaration, declarations) {
        text_put(&work->tree, work->tree.length ? "; " : "");
        put_declaration(&work->tree, declaration);
    }
}

sketch sketch_bytes(const char *source, size_t length) {
    job work = {.tree.memory = &results};
    work.whole = (volta_span){source_add(&work.ws, "test.volta", source, (uint32_t)length, false), 0, (uint32_t)length};
    const bool finished = arena_guard(&work.ws.memory, write_tree, &work);
    const sketch result = {text_string(&work.tree), sketch_reports(&work.ws), finished};
    arena_release(&work.ws.memory);
    return result;
}

sketch sketch_source(const char *source) { return sketch_bytes(source, strlen(source)); }

const char *sketch_nest(const char *head, const char *open, const char *middle, const char *close, size_t count) {
    text source = {.memory = &results};
    text_put(&source, head);
    for (size_t i = 0; i < count; i++)
        text_put(&source, open);
    text_put(&source, middle);
    for (size_t i = 0; i < count; i++)
        text_put(&source, close);
    return source.bytes;
}
