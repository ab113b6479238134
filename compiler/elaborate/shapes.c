// Takes shapes apart and puts them together, for loops and states, and for the library.
#include "compiler/elaborate/shapes.h"

#include "compiler/elaborate/annotations.h"
#include "compiler/elaborate/core.h"
#include "compiler/elaborate/elaborate.h"

#include "ir/base/limits.h"

static bool is_vector(const elab *e, elab_value tuple) {
    bool numbers = tuple.list.count <= 4;
    for (uint32_t i = 0; numbers && i < tuple.list.count; i++)
        numbers = elab_is(e, tuple.list.items[i], IR_FLOAT);
    return numbers;
}

// A record with an `image` stands for that image.
static bool has_items(const elab *e, elab_value value, bool keeps_tuple) {
    return value.kind == ELAB_LIST || (value.kind == ELAB_RECORD && !elab_record_get(value, "image")) ||
           (value.kind == ELAB_TUPLE && (keeps_tuple || !is_vector(e, value)));
}

// This bounds a shape's depth and size, and so the work of the functions that take one.
elab_value shape_from(elab *e, elab_value value, bool keeps_tuple, const char *what) {
    if (!has_items(e, value, keeps_tuple))
        return elab_as(e, value, "Field", what);
    if (++e->calls > LIMIT_NESTING)
        diag_limit(e->ws, e->place.site, "lists, tuples and records are nested more than %d deep", LIMIT_NESTING);
    elab_value shape = elab_copy_list(e, value);
    for (uint32_t i = 0; i < value.list.count && shape.kind != ELAB_ERROR; i++) {
        shape.list.items[i] = shape_from(e, value.list.items[i], false, what);
        shape = shape.list.items[i].kind == ELAB_ERROR ? ELAB_FAILED : shape;
    }
    e->calls--;
    return shape;
}

static const char *path_to(elab *e, const char *path, elab_value shape, uint32_t item) {
    return shape.kind == ELAB_RECORD ? text_format(e->memory, "%s.%s", path, shape.list.names[item])
                                     : text_format(e->memory, "%s.%u", path, item);
}

static void add_leaves(elab *e, elab_value shape, const char *path, shape_leaves *leaves) {
    if (shape.kind == ELAB_FIELD)
        VEC_PUSH(e->memory, *leaves, (shape_leaf){shape.ref, path});
    for (uint32_t i = 0; shape.kind != ELAB_FIELD && i < shape.list.count; i++)
        add_leaves(e, shape.list.items[i], path_to(e, path, shape, i), leaves);
}

shape_leaves shape_list_leaves(elab *e, elab_value shape) {
    shape_leaves leaves = {0};
    add_leaves(e, shape, "", &leaves);
    return leaves;
}

static elab_value refill(elab *e, elab_value shape, const ir_ref **next) {
    if (shape.kind == ELAB_FIELD)
        return (elab_value){.kind = ELAB_FIELD, .quantity = shape.quantity, .ref = *(*next)++};
    const elab_value copy = elab_copy_list(e, shape);
    for (uint32_t i = 0; i < shape.list.count; i++)
        copy.list.items[i] = refill(e, shape.list.items[i], next);
    return copy;
}

elab_value shape_refill(elab *e, elab_value shape, const ir_ref *leaves) { return refill(e, shape, &leaves); }

static const char *describe_shape(elab *e, elab_value shape) {
    if (shape.kind != ELAB_RECORD || shape.list.tag)
        return shape.kind == ELAB_LIST ? text_format(e->memory, "a list of %u", shape.list.count)
                                       : elab_describe(e, shape);
    text out = {.memory = e->memory};
    text_put(&out, "a record of");
    for (uint32_t i = 0; i < shape.list.count; i++)
        text_printf(&out, "%s %s", i ? "," : "", shape.list.names[i]);
    return text_string(&out);
}

// `path` leads to the value within the one that `what` names.
static bool match(elab *e, elab_value value, elab_value shape, const char *what, const char *path, ir_refs *leaves) {
    const char *place = *path ? text_format(e->memory, "'%s' of %s", path + 1, what) : what;
    if (shape.kind == ELAB_FIELD || value.kind == ELAB_ERROR) {
        value = value.kind == ELAB_ERROR ? value : elab_as_type(e, value, elab_get(e, shape)->type, place);
        VEC_PUSH(e->memory, *leaves, value.ref);
        return value.kind != ELAB_ERROR;
    }
    value = shape.kind == ELAB_TUPLE ? elab_as_tuple(e, value) : value;
    bool fits = value.kind == shape.kind && value.list.count == shape.list.count;
    for (uint32_t i = 0; fits && shape.kind == ELAB_RECORD && i < shape.list.count; i++)
        fits = elab_record_get(value, shape.list.names[i]);
    if (!fits)
        diag_error(e->ws, e->place.site, "type", "%s must be %s, found %s", place, describe_shape(e, shape),
                   describe_shape(e, value));
    if (!fits && value.kind == ELAB_RECORD && shape.kind == ELAB_RECORD && value.list.count < shape.list.count)
        diag_hint(e->ws, "to change only some fields, write `update old { name = value }`");
    for (uint32_t i = 0; fits && i < shape.list.count; i++) {
        const elab_value *item =
            shape.kind == ELAB_RECORD ? elab_record_get(value, shape.list.names[i]) : &value.list.items[i];
        fits = match(e, *item, shape.list.items[i], what, shape.kind == ELAB_TUPLE ? path : path_to(e, path, shape, i),
                     leaves);
    }
    return fits;
}

const ir_ref *shape_match(elab *e, elab_value value, elab_value shape, const char *what) {
    ir_refs leaves = {0};
    const bool fits = match(e, value, shape, what, "", &leaves);
    VEC_PUSH(e->memory, leaves, (ir_ref){0}); // So that a shape with no leaves does not give NULL.
    return fits ? leaves.items : NULL;
}

static elab_value make_shape(elab *e, const elab_value *args) { return shape_from(e, args[0], false, args[1].string); }

static elab_value leaves_of(elab *e, const elab_primitive *self, const elab_value *args) {
    const shape_leaves leaves = shape_list_leaves(e, args[0]);
    const elab_value list = elab_new_list(e, ELAB_LIST, leaves.count);
    for (uint32_t i = 0; i < leaves.count; i++)
        list.list.items[i] = self->variant ? elab_string(leaves.items[i].path) : elab_field(leaves.items[i].ref);
    return list;
}

static elab_value with_leaves(elab *e, const elab_value *args) {
    ir_ref *leaves = ARENA_NEW(e->memory, ir_ref, args[1].list.count);
    for (uint32_t i = 0; i < args[1].list.count; i++)
        leaves[i] = args[1].list.items[i].ref;
    return shape_refill(e, args[0], leaves);
}

static elab_value like_shape(elab *e, const elab_value *args) {
    const ir_ref *leaves = shape_match(e, args[0], args[1], args[2].string);
    return leaves ? shape_refill(e, args[1], leaves) : ELAB_FAILED;
}

const elab_primitive elab_core_shapes[] = {
    {"shape", "Any, Str", .run = make_shape},          {"leaves", "Any", .shared = leaves_of, false},
    {"leafPaths", "Any", .shared = leaves_of, true},   {"withLeaves", "Any, List", .run = with_leaves},
    {"likeShape", "Any, Any, Str", .run = like_shape}, {0},
};
