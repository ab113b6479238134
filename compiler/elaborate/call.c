// Calls a function: counts its arguments, fills in its options, and checks each against its annotation.
#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/eval.h"
#include "compiler/elaborate/index.h"
#include "compiler/elaborate/modules.h"

#include "ir/base/limits.h"
#include "lang/build.h"
#include "lang/lexer.h"

#include <assert.h>
#include <string.h>

enum { MOST_PRIMITIVE_ARGUMENTS = 8 };

typedef struct {
    const elab_value *values;
    uint32_t count;
    const ast_expr *written; // The call, if the user wrote it, so that an error can point at one argument.
} arguments;

static elab_value call_primitive(elab *e, const elab_primitive *primitive, arguments given) {
    elab_value args[MOST_PRIMITIVE_ARGUMENTS];
    uint32_t count = 0;
    for (const char *words = primitive->signature; *words; count++) {
        elab_annotation annotation = {0};
        words = elab_parse_annotation(words, &annotation);
        assert(count < MOST_PRIMITIVE_ARGUMENTS);
        if (count >= given.count)
            continue;
        args[count] = elab_coerce(e, given.values[count], annotation,
                                  (elab_subject){.owner = e->place.callee ? e->place.callee : primitive->name});
        if (args[count].kind == ELAB_ERROR)
            return ELAB_FAILED;
    }
    if (count != given.count)
        return ELAB_FAIL(e, "arguments", "'%s' takes %u argument%s, found %u", primitive->name, count,
                         count == 1 ? "" : "s", given.count);
    return primitive->run ? primitive->run(e, args) : primitive->shared(e, primitive, args);
}

const char *elab_usage(elab *e, const elab_function *function) {
    text out = {.memory = e->memory};
    text_put(&out, function->name ? function->name : "f");
    VEC_EACH (parameter, function->lambda->lambda.parameters)
        text_printf(&out, " %s", (*parameter)->name ? (*parameter)->name : "(...)");
    return text_string(&out);
}

// Whether the expression's last token ends `call`, so that a following minus was perhaps meant as a sign.
static bool ends_with(const ast_expr *expr, const ast_expr *call) {
    return expr && call && expr->span.end == call->span.end;
}

// Turns `f(a, b + 1)` into `f a (b + 1)`, unless that would lose a comment.
static void fix_bracketed_arguments(elab *e, const ast_expr *tuple) {
    if (tuple->kind != AST_TUPLE || strstr(span_string(e->ws, tuple->span), "--"))
        return;
    text spaced = {.memory = e->memory};
    VEC_EACH (item, tuple->items) {
        const ast_kind kind = (*item)->kind;
        const bool is_atom = kind != AST_CALL && kind != AST_NEGATE && kind != AST_BINARY && kind != AST_IF &&
                             kind != AST_LET && kind != AST_LAMBDA;
        text_printf(&spaced, is_atom ? " %s" : " (%s)", span_string(e->ws, (*item)->span));
    }
    diag_replace(e->ws, tuple->span, "%s", text_string(&spaced) + (span_bytes(e->ws, tuple->span)[-1] == ' '));
}

// The expression as it is written, for a hint, which is one line.
static const char *on_one_line(elab *e, const ast_expr *expr) {
    text out = {.memory = e->memory};
    for (const char *at = span_string(e->ws, expr->span); *at; at += strspn(at, " \t\r\n")) {
        const size_t length = strcspn(at, " \t\r\n");
        text_printf(&out, "%s%.*s", out.length && *at != '.' ? " " : "", (int)length, at);
        at += length;
    }
    return text_string(&out);
}

// GLSL's `vec3(uv, 1.0)` spreads a vector over several arguments. If that would give `wanted` of them, this returns the
// arguments with each vector's components written out, and otherwise NULL.
static const char *spread_arguments(elab *e, arguments given, uint32_t wanted) {
    text spread = {.memory = e->memory};
    uint32_t total = 0;
    for (uint32_t i = 0; given.written && i < given.count; i++) {
        if (given.values[i].kind != ELAB_FIELD)
            return NULL;
        const ast_expr *argument = given.written->call.arguments.items[i];
        const ir_type type = elab_get(e, given.values[i])->type;
        const char *written = on_one_line(e, argument);
        const uint32_t parts = ir_type_is_vector(type) ? ir_type_width(type) : 0;
        const bool is_named = argument->kind == AST_NAME || argument->kind == AST_MEMBER;
        for (uint32_t part = 0; part < parts; part++)
            text_printf(&spread, " %s.%c", is_named ? written : "v", "xyzw"[part]);
        if (!parts)
            text_printf(&spread, " %s", written);
        total += parts ? parts : 1;
    }
    return total == wanted ? text_string(&spread) : NULL;
}

static bool takes_only_floats(const elab_function *function) {
    VEC_EACH (parameter, function->lambda->lambda.parameters)
        if (!elab_is_annotated_as(*parameter, "Float") && !elab_is_annotated_as(*parameter, "Turns"))
            return false;
    return true;
}

// In Tidal's `every 2 (fast 2)`, the call in parentheses leaves out its subject so that it is a function.
static bool looks_curried(const elab *e, const elab_function *function, arguments given) {
    const ast_patterns parameters = function->lambda->lambda.parameters;
    if (!given.count || given.count + 1 != parameters.count || *span_bytes(e->ws, given.written->span) != '(')
        return false;
    if (elab_is_annotated_as(parameters.items[0], "Pattern"))
        return given.values[0].kind != ELAB_NOTES;
    return (elab_is_annotated_as(parameters.items[0], "Field") || elab_is_annotated_as(parameters.items[0], "Image")) &&
           given.count == 1 && elab_is(e, given.values[0], IR_FLOAT) && elab_is_const(e, given.values[0]);
}

// The function's usage with the names of its options: "vis.erode f { radius = ..., z = ... }".
static const char *usage_with_options(elab *e, const elab_function *function) {
    enum { MOST_LISTED = 4 };
    const ast_fields options = function->lambda->lambda.options;
    text out = {.memory = e->memory};
    text_put(&out, elab_usage(e, function));
    for (uint32_t i = 0; i < options.count && i < MOST_LISTED; i++)
        text_printf(&out, "%s %s = ...", i ? "," : " {", options.items[i].name.text);
    text_put(&out, options.count > MOST_LISTED ? ", ... }" : options.count ? " }" : "");
    return text_string(&out);
}

static elab_value refuse_count(elab *e, const elab_function *function, arguments given) {
    uint32_t wanted = function->lambda->lambda.parameters.count, found = given.count;
    if (found && given.values[found - 1].kind == ELAB_RECORD && function->lambda->lambda.options.count)
        found--;
    const char *plural = wanted == 1 ? "" : "s";
    if (function->name)
        diag_error(e->ws, e->place.site, "arguments", "'%s' takes %u argument%s, found %u", function->name, wanted,
                   plural, found);
    else
        diag_error(e->ws, e->place.site, "arguments", "the function takes %u argument%s, but %s gives it %u", wanted,
                   plural, e->place.callee ? e->place.callee : "this call", found);

    const ast_expr *subtraction = e->place.subtraction;
    const char *spread = function->name && takes_only_floats(function) ? spread_arguments(e, given, wanted) : NULL;
    if (found < wanted && subtraction && ends_with(subtraction->binary.left, given.written)) {
        diag_hint(e->ws, "`f -1` is a subtraction; for a negative argument write `f (-1)`");
        ast_fix_negative(e->ws, subtraction->binary.right->span);
    } else if (found && found < wanted && given.values[found - 1].kind == ELAB_TUPLE) {
        diag_hint(e->ws, "arguments are separated by spaces, with no brackets or commas: `%s`",
                  elab_usage(e, function));
        if (given.written && found - 1 + given.values[found - 1].list.count == wanted)
            fix_bracketed_arguments(e, given.written->call.arguments.items[found - 1]);
    } else if (spread) {
        diag_hint(e->ws, "a vector is one argument; pass its components, as in `%s%s`", function->name, spread);
    } else if (function->name && given.written && looks_curried(e, function, given)) {
        diag_hint(e->ws, "it is called as `%s`; to pass it as a function, write `(\\x -> x |> %s)`",
                  elab_usage(e, function), span_string(e->ws, given.written->call.site));
    } else if (function->name) {
        diag_hint(e->ws, "it is called as `%s`", usage_with_options(e, function));
    }
    return ELAB_FAILED;
}

// The place of option `index` in the user's call, or of the call itself.
static volta_span option_site(const elab *e, arguments given, uint32_t index, bool its_name) {
    const ast_expr *record = given.written ? given.written->call.arguments.items[given.count - 1] : NULL;
    if (!record || record->kind != AST_RECORD)
        return e->place.site;
    return its_name ? record->fields.items[index].name.span : record->fields.items[index].value->span;
}

static bool check_options(elab *e, const elab_function *function, arguments given, elab_list options) {
    const ast_fields *declared = &function->lambda->lambda.options;
    bool known = true;
    for (uint32_t i = 0; i < options.count; i++) {
        bool found = false;
        VEC_EACH (option, *declared)
            found |= !strcmp(option->name.text, options.names[i]);
        if (found)
            continue;
        known = false;
        diag_error(e->ws, option_site(e, given, i, true), "unknown-option", "%s has no option '%s'%s",
                   function->name ? function->name : "this function", options.names[i],
                   declared->count ? "" : ", nor any other");
        VEC(const char *) names = {0};
        VEC_EACH (option, *declared)
            VEC_PUSH(e->memory, names, option->name.text);
        elab_hint_choices(e, options.names[i], names.items, names.count);
    }
    return known;
}

static bool bind_parameters(elab *e, elab_env *env, const elab_function *function, arguments given) {
    volta_span site = e->place.site;
    bool whole = true;
    for (uint32_t i = 0; i < function->lambda->lambda.parameters.count; i++) {
        e->place.site = given.written ? given.written->call.arguments.items[i]->span : site;
        const ast_pattern *parameter = function->lambda->lambda.parameters.items[i];
        whole &= elab_bind_pattern(e, env, parameter, given.values[i]);
    }
    e->place.site = site;
    return whole;
}

static bool bind_options(elab *e, elab_env *env, const elab_function *function, arguments given, elab_value options) {
    volta_span site = e->place.site;
    VEC_EACH (option, function->lambda->lambda.options) {
        const elab_value *supplied = elab_record_get(options, option->name.text);
        elab_value value = supplied ? *supplied : elab_eval(e, *env, option->value);
        if (supplied) {
            const uint32_t place = (uint32_t)(supplied - options.list.items);
            e->place.site = option_site(e, given, place, false);
            index_note_option(e, options.list.names[place], option);
        }
        ast_pattern named = {.span = option->name.span, .name = option->name.text, .annotation = option->annotation};
        bool bound = elab_bind_pattern(e, env, &named, value);
        e->place.site = site;
        if (!bound)
            return false;
    }
    return true;
}

static elab_value call_function(elab *e, const elab_function *function, arguments given) {
    const ast_expr *lambda = function->lambda;
    elab_value options = {.kind = ELAB_RECORD};
    uint32_t wanted = lambda->lambda.parameters.count;
    if (given.count > wanted && given.count - wanted == 1 && given.values[wanted].kind == ELAB_RECORD)
        options = given.values[wanted];
    else if (given.count != wanted)
        return refuse_count(e, function, given);
    if (!check_options(e, function, given, options.list))
        return ELAB_FAILED;
    if (++e->calls > LIMIT_NESTING)
        diag_limit(e->ws, e->place.site, "calls are nested more than %d deep", LIMIT_NESTING);

    elab_place caller = e->place;
    elab_env env = function->env;
    if (!caller.callee || !env.module->library)
        e->place.callee = function->name;
    if (function->name && !env.module->library) {
        e->place.path = text_format(e->memory, "%s/%s", caller.path, function->name);
        elab_spend(e, (double)strlen(e->place.path) / 32);
    }
    elab_value result = ELAB_FAILED;
    if (bind_parameters(e, &env, function, given) && bind_options(e, &env, function, given, options))
        result = elab_eval(e, env, lambda->lambda.body);
    if (!env.module->library)
        elab_outline_result(e, lambda, result);
    e->place = caller;
    e->calls--;
    return result;
}

static elab_value call(elab *e, elab_value callee, arguments given) {
    for (uint32_t i = 0; i < given.count; i++)
        if (given.values[i].kind == ELAB_ERROR)
            return ELAB_FAILED;
    if (callee.kind == ELAB_FUNCTION)
        return call_function(e, callee.function, given);
    if (callee.kind == ELAB_PRIMITIVE)
        return call_primitive(e, callee.primitive, given);
    if (callee.kind != ELAB_ERROR) {
        diag_error(e->ws, e->place.site, "type", "only a function takes arguments, and this is %s",
                   elab_describe(e, callee));
        if (callee.kind == ELAB_FIELD)
            diag_hint(e->ws, "is an operator or a comma missing?");
    }
    return ELAB_FAILED;
}

elab_value elab_apply(elab *e, elab_value callee, const elab_value *args, uint32_t count) {
    return call(e, callee, (arguments){args, count, NULL});
}

elab_value elab_apply_library(elab *e, const char *name, const elab_value *args, uint32_t count) {
    return elab_apply(e, elab_force(e, elab_own_binding(e->vis, name)), args, count);
}

// The subject of a vis.delay in a cycle cannot be evaluated yet. The library gets a record tagged "Late" in its place,
// whose `subject` is a function that evaluates the expression.
static elab_value delay_evaluation(elab *e, elab_env env, ast_expr *expr) {
    static const char *names[] = {"subject"};
    ast_expr *lambda = ARENA_COPY(e->memory, (ast_expr){.kind = AST_LAMBDA, .span = expr->span, .lambda.body = expr});
    VEC_PUSH(e->memory, lambda->lambda.parameters, ARENA_COPY(e->memory, (ast_pattern){.name = ""}));
    const elab_function *function = ARENA_COPY(e->memory, (elab_function){.lambda = lambda, .env = env});
    elab_value *subject = ARENA_COPY(e->memory, (elab_value){.kind = ELAB_FUNCTION, .function = function});
    return (elab_value){.kind = ELAB_RECORD, .list = {subject, names, "Late", 1}};
}

static bool is_value_of(const elab_binding *binding, elab_value function) {
    return binding && binding->value.kind == ELAB_FUNCTION && binding->value.function == function.function;
}

// A bare name such as `every` may be a function on pictures or on patterns, and `count` one on lists or on tracks. The
// subject says which.
static elab_value choose_by_subject(elab *e, const ast_expr *name, elab_value callee, elab_value subject) {
    if (subject.kind == ELAB_TRACK && callee.kind == ELAB_FUNCTION &&
        is_value_of(elab_own_binding(e->prelude, "count"), callee))
        return elab_force(e, elab_own_binding(e->vis, "count"));
    if (name->kind != AST_NAME || callee.kind != ELAB_FUNCTION || subject.kind == ELAB_ERROR ||
        (subject.kind != ELAB_NOTES && callee.function->env.module != e->prelude))
        return callee;
    elab_binding *on_patterns = elab_find_pattern_function(e, name->text);
    if (on_patterns && subject.kind == ELAB_NOTES && is_value_of(elab_own_binding(e->vis, name->text), callee))
        return elab_force(e, on_patterns);
    if (subject.kind != ELAB_FIELD || !is_value_of(on_patterns, callee))
        return callee;
    diag_error(e->ws, e->place.site, "type", "'%s' takes a pattern, found %s", name->text, elab_describe(e, subject));
    diag_hint(e->ws, "for a picture write `vis.%s`, or add `use vis`", name->text);
    diag_replace(e->ws, name->span, "vis.%s", name->text);
    return ELAB_FAILED;
}

elab_value elab_call(elab *e, elab_env env, const ast_expr *expr) {
    elab_value callee = elab_as_callee(e, elab_eval_callee(e, env, expr->call.callee));
    uint32_t count = expr->call.arguments.count;
    elab_value few[4];
    elab_value *args = count <= COUNT_OF(few) ? few : ARENA_NEW(e->memory, elab_value, count);
    const elab_scope_option scope = elab_find_scope_option(e, env, expr);
    for (uint32_t i = 0; i < count; i++) {
        const ast_expr *argument = expr->call.arguments.items[i];
        if (!i && !env.module->library && map_get(&e->cyclic_calls, &expr, sizeof(ast_expr *)))
            args[i] = delay_evaluation(e, env, expr->call.arguments.items[0]);
        else
            args[i] =
                scope.field && i + 1 == count ? elab_eval_record(e, env, argument, scope) : elab_eval(e, env, argument);
    }
    if (count)
        callee = choose_by_subject(e, expr->call.callee, callee, args[0]);
    const elab_value result = call(e, callee, (arguments){args, count, env.module->library ? NULL : expr});
    if (!env.module->library) {
        elab_outline_call(e, expr, result);
        index_note_result(e, expr->call.callee, callee, result);
    }
    return result;
}
