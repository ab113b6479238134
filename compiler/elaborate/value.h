// The values of a program while it is being elaborated, and the operators on them. A field is a node of the graph.
// Functions, lists, records and strings exist only here, and leave nothing in the graph.
#pragma once

#include "ir/graph.h"
#include "lang/ast.h"

typedef struct elab elab;
typedef struct elab_module elab_module;
typedef struct elab_value elab_value;
typedef struct elab_scope elab_scope;

// The items of a list, a tuple or a record.
typedef struct {
    elab_value *items;
    const char **names; // The names of a record's items.
    const char *tag;    // What core.tag marked a record as, or NULL. Users cannot tag, so they cannot imitate one.
    uint32_t count;
} elab_list;

// Where names are looked up: the locals, innermost first, and then the module.
typedef struct {
    const elab_scope *locals;
    elab_module *module;
} elab_env;

// A closure.
typedef struct {
    const ast_expr *lambda;
    elab_env env;
    const char *name; // As a user would write it, such as "vis.blur"; or NULL for a lambda.
} elab_function;

// A function that is written in C.
typedef struct elab_primitive {
    const char *name;
    const char *signature; // An annotation for each argument, separated by commas.
    elab_value (*run)(elab *e, const elab_value *args);
    // A function that serves several primitives is given here instead. It tells them apart by their `variant`.
    elab_value (*shared)(elab *e, const struct elab_primitive *self, const elab_value *args);
    uint32_t variant;
} elab_primitive;

typedef enum {
    ELAB_ERROR, // The result of a fault that has been reported. It passes silently through whatever uses it.
    ELAB_FIELD,
    ELAB_PLANE,
    ELAB_TABLE,
    ELAB_STRING,
    ELAB_NOTES,
    ELAB_LIST,
    ELAB_TUPLE,
    ELAB_RECORD,
    ELAB_FUNCTION,
    ELAB_PRIMITIVE,
    ELAB_TRACK,
    ELAB_OUTPUT,
    ELAB_MODULE,
} elab_kind;

// What a plain Float measures, as far as the units that it was worked out from show.
typedef enum {
    ELAB_NUMBER,
    ELAB_TIME,         // In seconds, as `knob * 500ms` is.
    ELAB_ANGLE,        // In radians.
    ELAB_PARTLY_TIME,  // A time was added to a plain number, or is chosen in place of one.
    ELAB_PARTLY_ANGLE, // Likewise for an angle.
    ELAB_RATE,         // A time multiplied by this is a count.
    ELAB_TICK_LENGTH,  // A multiple of `vis.dt`. A time divided by this is a count.
} elab_quantity;

struct elab_value {
    elab_kind kind;
    ast_unit unit;      // A Float's unit. Its node holds the number in that unit: degrees, not radians.
    bool authored;      // The string was written by the user, not by the library.
    bool was_in_cycles; // The number is a rate in hertz that was converted from a period in `c`.
    uint8_t quantity;   // An elab_quantity, for a Float with no unit or a table of them.
    union {
        ir_ref ref;     // A field or a plane.
        uint32_t index; // A table, a track or an output.
        struct {
            const char *string;
            volta_span made_at; // The user's expression that first gave the string. It is zeroed until one has.
            bool is_literal;    // That expression is the string itself, in quotes.
        };
        const struct notes_pattern *pattern;
        elab_list list;
        const elab_function *function;
        const elab_primitive *primitive;
        elab_module *module;
    };
};

// One local name, in a linked list that ends with the outermost.
struct elab_scope {
    const char *name;
    elab_value value;
    const elab_scope *outer;
};

#define ELAB_FAILED ((elab_value){.kind = ELAB_ERROR})

// values.c: adding nodes. Each node gets the place of the user's expression that is being evaluated.
ir_ref elab_node(elab *e, ir_node node);
ir_ref elab_op1(elab *e, ir_op op, ir_ref a);
ir_ref elab_op2(elab *e, ir_op op, ir_ref a, ir_ref b);
ir_ref elab_part(elab *e, ir_ref vector, uint32_t part);
ir_ref elab_pack(elab *e, ir_type type, const ir_ref *parts);
ir_ref elab_clamp(elab *e, ir_ref x, double low, double high);
ir_ref elab_clock(elab *e, ir_clock clock);
ir_ref elab_canvas_size(elab *e);

// values.c: making values.
elab_value elab_new_field(elab *e, ir_node node);
elab_value elab_number(elab *e, double number);
elab_value elab_bool(elab *e, bool truth);
elab_value elab_new_list(elab *e, elab_kind kind, uint32_t count);
// A list, a tuple or a record with the same items, which may then be replaced.
elab_value elab_copy_list(elab *e, elab_value original);
static inline elab_value elab_field(ir_ref ref) { return (elab_value){.kind = ELAB_FIELD, .ref = ref}; }
static inline elab_value elab_plane(ir_ref ref) { return (elab_value){.kind = ELAB_PLANE, .ref = ref}; }
static inline elab_value elab_string(const char *string) { return (elab_value){.kind = ELAB_STRING, .string = string}; }

// values.c: inspecting values.
// Returns NULL unless the value is a record with that field.
const elab_value *elab_record_get(elab_value record, const char *name);
bool elab_has_tag(elab_value value, const char *tag);
bool elab_is(const elab *e, elab_value value, ir_type type);
bool elab_is_const(const elab *e, elab_value value);
double elab_constant(const elab *e, elab_value value);
// The type as an annotation names it, such as "Color"; and as a message describes it, such as "a colour".
const char *elab_type_name(const elab *e, elab_value value);
const char *elab_describe(const elab *e, elab_value value);

// operators.c
elab_value elab_binary(elab *e, ast_operator op, elab_value left, elab_value right);
elab_value elab_negate(elab *e, elab_value value);
// An `if` whose condition is known only while the program runs.
elab_value elab_choose(elab *e, elab_value condition, elab_value then, elab_value otherwise);
// 1 where the condition holds, and 0 elsewhere.
elab_value elab_one_if(elab *e, elab_value condition);
elab_value elab_maths(elab *e, ir_op op, uint32_t index, const elab_value *args);
elab_value elab_swizzle(elab *e, elab_value vector, const char *letters);
