// Records the type and domain of each binding and call that the user wrote, for --dump-field-graph.
#include "compiler/elaborate/elaborate.h"
#include "compiler/elaborate/eval.h"

#include <string.h>

enum { MOST_TUPLE_ITEMS = 16 }; // Looking at no more keeps each evaluation's cost constant.

// A call's key is its site. A binding's is its value's span, or an extern's own.
typedef struct {
    volta_span span;
    uint32_t is_call;
} outline_key;

static ir_outline_entry *find_or_add(elab *e, outline_key key, ir_outline_entry entry) {
    uint32_t *place = map_slot(e->memory, &e->outlined, &key, sizeof key);
    if (!*place)
        *place = VEC_PUSH(e->memory, e->graph->outline, entry) + 1;
    return &e->graph->outline.items[*place - 1];
}

// A tuple has the domain of the item that varies most.
static uint8_t domain_bit(const elab *e, elab_value value) {
    const elab_list parts = value.kind == ELAB_TUPLE ? value.list : (elab_list){.items = &value, .count = 1};
    unsigned most = 0;
    for (uint32_t i = 0; i < parts.count && i < MOST_TUPLE_ITEMS; i++) {
        const unsigned bit = parts.items[i].kind == ELAB_FIELD ? 1U << ir_domain_of(elab_get(e, parts.items[i])) : 0;
        most = bit > most ? bit : most;
    }
    return (uint8_t)most;
}

static void note(elab *e, ir_outline_entry *entry, elab_value value) {
    const char *type = value.kind == ELAB_RECORD && value.list.tag ? value.list.tag : elab_type_name(e, value);
    entry->domains |= domain_bit(e, value);
    VEC_EACH (known, entry->types)
        if (!strcmp(*known, type))
            return;
    VEC_PUSH(e->memory, entry->types, type);
}

void elab_outline_binding(elab *e, volta_span name, const ast_expr *expr, elab_value value) {
    const volta_span end = expr ? expr->span : name;
    const ir_outline_entry binding = {.span = span_join(name, end), .is_function = expr && expr->kind == AST_LAMBDA};
    ir_outline_entry *entry = find_or_add(e, (outline_key){end, false}, binding);
    if (!entry->is_function)
        note(e, entry, value);
}

void elab_outline_call(elab *e, const ast_expr *call, elab_value result) {
    const volta_span site = call->call.site;
    const ir_outline_entry entry = {
        .span = site, .is_call = true, .is_piped = call->call.arguments.items[0]->span.start < site.start};
    note(e, find_or_add(e, (outline_key){site, true}, entry), result);
}

void elab_outline_result(elab *e, const ast_expr *lambda, elab_value result) {
    const uint32_t place = map_get(&e->outlined, &(outline_key){lambda->span, false}, sizeof(outline_key));
    if (place)
        note(e, &e->graph->outline.items[place - 1], result);
}
