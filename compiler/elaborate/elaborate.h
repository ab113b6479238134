// Elaboration evaluates a program. Functions, lists, records and strings exist only here; fields become nodes.
// A fault is reported once and yields an error value, which passes silently through whatever uses it.
#ifndef VOLTA_COMPILER_ELABORATE_ELABORATE_H
#define VOLTA_COMPILER_ELABORATE_ELABORATE_H

#include "compiler/compile.h"
#include "lang/ast.h"

typedef struct elab elab;
typedef struct elab_module elab_module;
typedef struct elab_value elab_value;

typedef struct {
    elab_value *items;
    const char **names; // The names of a record's items.
    const char *tag;    // What core.tag marked a record as, or NULL. Users cannot tag, so they cannot imitate one.
    uint32_t count;
} elab_list;

typedef struct elab_scope elab_scope;

// Where names are looked up: the locals, innermost first, and then the module.
typedef struct {
    const elab_scope *locals;
    elab_module *module;
} elab_env;

typedef struct {
    const ast_expr *lambda;
    elab_env env;
    const char *name; // As a user would write it, or NULL for a lambda.
} elab_function;

// A function that is written in C. Its signature is an annotation for each argument, separated by commas.
typedef struct elab_primitive {
    const char *name;
    const char *signature;
    elab_value (*run)(elab *e, const struct elab_primitive *self, const elab_value *args);
    uint32_t variant; // For those that share a `run`.
} elab_primitive;

typedef enum {
    ELAB_ERROR,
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

struct elab_value {
    elab_kind kind;
    ast_unit unit; // Of a Float, whose node holds the number as it was written: degrees, not radians.
    bool authored; // A string that the user wrote.
    union {
        ir_ref ref;     // A field or a plane.
        uint32_t index; // A table, a track or an output.
        const char *string;
        elab_list list;
        const elab_function *function;
        const elab_primitive *primitive;
        elab_module *module;
    };
};

struct elab_scope {
    const char *name;
    elab_value value;
    const elab_scope *outer;
};

typedef enum { ELAB_WAITING, ELAB_RUNNING, ELAB_DONE } elab_progress;

typedef struct elab_binding {
    const char *name;
    elab_module *module;
    const ast_declaration *declaration; // NULL until a library name is first used.
    volta_span source, doc;             // Of a library name.
    bool hidden;                        // From users.
    bool feeds_back;                    // It names `vis.feedback`.
    elab_progress progress;
    elab_value value;
    VEC(struct elab_binding *) uses; // The user's bindings that it names.
} elab_binding;

typedef struct {
    const char *alias; // Or NULL, when the names come bare.
    elab_module *module;
} elab_import;

struct elab_module {
    const char *prefix; // What a user writes before its names: "vis.", "inks." or "".
    uint32_t file;
    bool library, bare_vis, loading;
    bool incomplete; // An import failed, so an unknown name may be one of its names.
    map index;       // From a name to its place in `bindings`, plus 1.
    VEC(elab_binding *) bindings;
    VEC(elab_import) imports;
};

// An output or a canvas, before linking gives it a size.
typedef struct {
    const char *name;
    bool is_canvas;
    ir_ref image;
    ir_size size;        // Zero in a canvas that takes its reader's.
    double sim_rate;     // Likewise.
    const char *profile; // Likewise NULL.
    volta_span span;
    double budget;
} elab_surface;

// Formats that linking resolves by the surface's profile. The second is never as coarse as 8 bits.
enum { ELAB_FORMAT_PROFILE = 16, ELAB_FORMAT_FINE };

// The `part` of an IR_CANVAS. The first three are of a named canvas, and the rest of whatever surface the node ends up
// in. A layer's gain takes the time, and ELAB_WHILE_SHOWN stands for the first of a picture and that gain. The last two
// stand for their operand, unless the surface is a map of lights.
enum {
    ELAB_CANVAS_PLANE,
    ELAB_CANVAS_SIZE,
    ELAB_CANVAS_PITCH,
    ELAB_CANVAS_RATE,
    ELAB_COMPILED_SIZE,
    ELAB_LAYER_GAIN,
    ELAB_WHILE_SHOWN,
    ELAB_LIGHT_INDEX,
    ELAB_LIGHT_COUNT
};

typedef struct {
    volta_span site;
    uint32_t count;
} elab_identity_use;

// What is known of a memory before its store is. Its age is a number only after linking.
typedef struct {
    ir_ref age, size, pitch;
} elab_memory;

// A field that aliases unless something smooths it, and the call that made it.
typedef struct {
    ir_ref field;
    volta_span site;
    const char *callee;
} elab_hard_edge;

// What an arrangement knows of a vis.layer.
typedef struct {
    double fade_in, fade_out; // In seconds.
    ir_stretches scenes;
    bool named;  // It has a binding, so a scene could have named it.
    bool listed; // By an output or a canvas.
} elab_layer;

// Where in the user's program the work is.
typedef struct {
    volta_span site;
    const char *callee;      // The library function that the user called there, or NULL.
    const char *owner;       // The innermost binding's name.
    const char *path;        // The start of an identity: the top-level binding, then the functions called.
    const ast_expr *minuend; // The left operand of the subtraction in hand, for the hint about `f -1`.
    uint32_t loop_depth;
} elab_place;

struct elab {
    workspace *ws;
    arena *memory;
    const compile_options *options;
    ir_graph *graph;
    elab_module *entry, *vis, *prelude, *core;
    VEC(elab_module *) modules; // The user's files, the entry first.
    VEC(elab_module *) bundled;
    VEC(elab_surface) surfaces;
    VEC(const char *) canvas_names; // By the `index` of an IR_CANVAS.
    VEC(elab_memory) memories;      // Beside the graph's.
    VEC(elab_identity_use) identity_uses;
    VEC(elab_hard_edge) hard_edges;
    VEC(elab_layer) layers;
    VEC(const ir_asset *) assets;
    map input_names, identities, tables, band_limited;
    elab_place place;
    uint32_t depth, calls, steps, extern_calls, named_inputs;
};

#define ELAB_FAILED ((elab_value){.kind = ELAB_ERROR})
// Reports an error at the user's call, and yields the error value.
#define ELAB_FAIL(e, code, ...) (diag_error((e)->ws, (e)->place.site, code, __VA_ARGS__), ELAB_FAILED)

// modules.c: files, imports and what a top-level name refers to.
void elab_load(elab *e, uint32_t file);
elab_binding *elab_own_binding(const elab_module *module, const char *name);
elab_binding *elab_find_member(const elab_module *from, const elab_module *module, const char *name);
elab_binding *elab_find_global(elab *e, const elab_module *from, const char *name);
elab_module *elab_find_module(elab *e, const elab_module *from, const char *name);
// Parses a library binding's declaration, if this is its first use. Returns NULL for a primitive.
const ast_declaration *elab_declaration(elab *e, elab_binding *binding);
elab_value elab_force(elab *e, elab_binding *binding);

// resolve.c: checks every name that the user wrote, and evaluates the bindings in order of need.
void elab_run_modules(elab *e);
// Finds the option of a call that is annotated `Scope` and written as a record, such as the `scenes` of a `song`. The
// names of its fields may be used in the call's other options. Returns NULL if there is none.
const ast_field *elab_find_scope_option(elab *e, elab_env env, const ast_expr *call);

// unknown.c: the errors for a name that means nothing.
void elab_unknown_name(elab *e, elab_env env, ast_name name);
void elab_unknown_member(elab *e, const elab_module *module, ast_name name);
void elab_hint_choices(elab *e, const char *typed, const char *const *choices, uint32_t count);

// expr.c. A function with no positional parameters is called wherever it is named, unless as a callee.
elab_value elab_eval(elab *e, elab_env env, const ast_expr *expr);
elab_value elab_eval_callee(elab *e, elab_env env, const ast_expr *expr);
// `scope` is NULL, or the one of the record's fields whose own fields the others may use as names.
elab_value elab_eval_record(elab *e, elab_env env, const ast_expr *expr, const ast_field *scope);
elab_env elab_bind(elab *e, elab_env env, const char *name, elab_value value);
bool elab_bind_pattern(elab *e, elab_env *env, const ast_pattern *pattern, elab_value value);
void elab_name(elab *e, elab_value value, const char *name);
void elab_spend(elab *e, double steps);

// call.c
elab_value elab_call(elab *e, elab_env env, const ast_expr *expr);
elab_value elab_apply(elab *e, elab_value callee, const elab_value *args, uint32_t count);
// Its name and parameters, as a call would have them.
const char *elab_usage(elab *e, const elab_function *function);

// coerce.c: annotations. `what` names the value in an error: "'r' of vis.sdfCircle".
typedef struct {
    uint8_t type, unit, domain;
} elab_annotation;
typedef struct {
    const char *name, *owner;
    const char *phrase; // Or the whole of it.
} elab_subject;
bool elab_read_annotation(elab *e, const ast_names *words, elab_annotation *annotation);
bool elab_annotates_scope(const ast_names *words);
// Reads words up to a comma or the end, and returns what follows.
const char *elab_parse_annotation(const char *words, elab_annotation *annotation);
elab_value elab_coerce(elab *e, elab_value value, elab_annotation annotation, elab_subject what);
elab_value elab_as(elab *e, elab_value value, const char *words, const char *what);
elab_value elab_as_type(elab *e, elab_value value, ir_type type, const char *what);
// A vector comes apart like a tuple; anything else stays as it is.
elab_value elab_as_tuple(elab *e, elab_value value);

// units.c
typedef enum {
    ELAB_UNIT_ANY,
    ELAB_UNIT_RADIANS,
    ELAB_UNIT_TURNS,
    ELAB_UNIT_SECONDS,
    ELAB_UNIT_HERTZ,
    ELAB_UNIT_PER_SECOND,
    ELAB_UNIT_TICKS,
    ELAB_UNIT_GAIN,
} elab_unit;
elab_value elab_plain(elab *e, elab_value value);
elab_value elab_convert(elab *e, elab_value value, elab_unit unit, const char *what);
const char *elab_unit_name(ast_unit unit);
double elab_tempo(elab *e);

// values.c: making values and looking into them.
ir_ref elab_node(elab *e, ir_node node);
ir_ref elab_op1(elab *e, ir_op op, ir_ref a);
ir_ref elab_op2(elab *e, ir_op op, ir_ref a, ir_ref b);
ir_ref elab_part(elab *e, ir_ref vector, uint32_t part);
ir_ref elab_pack(elab *e, ir_type type, const ir_ref *parts);
ir_ref elab_clamp(elab *e, ir_ref x, double low, double high);
ir_ref elab_clock(elab *e, ir_clock clock);
ir_ref elab_canvas_size(elab *e);
elab_value elab_number(elab *e, double number);
elab_value elab_bool(elab *e, bool truth);
elab_value elab_new_list(elab *e, elab_kind kind, uint32_t count);
const elab_value *elab_record_get(elab_value record, const char *name);
bool elab_is(const elab *e, elab_value value, ir_type type);
bool elab_is_const(const elab *e, elab_value value);
double elab_constant(const elab *e, elab_value value);
const char *elab_type_name(const elab *e, elab_value value);
const char *elab_describe(const elab *e, elab_value value);
static inline elab_value elab_field(ir_ref ref) { return (elab_value){.kind = ELAB_FIELD, .ref = ref}; }
static inline elab_value elab_string(const char *string) { return (elab_value){.kind = ELAB_STRING, .string = string}; }
static inline const ir_node *elab_get(const elab *e, elab_value value) { return ir_get(e->graph, value.ref); }

// operators.c
elab_value elab_binary(elab *e, ast_operator op, elab_value left, elab_value right);
elab_value elab_negate(elab *e, elab_value value);
elab_value elab_choose(elab *e, elab_value condition, elab_value then, elab_value otherwise);
elab_value elab_maths(elab *e, ir_op op, uint32_t index, const elab_value *args);
elab_value elab_swizzle(elab *e, elab_value vector, const char *letters);

// core_*.c: what the library sees as `core.NAME`; stdlib/README.md describes each. A table ends at a NULL name.
extern const elab_primitive elab_core_fields[], elab_core_data[], elab_core_loops[], elab_core_planes[],
    elab_core_host[], elab_core_songs[], elab_core_scenes[], elab_core_edges[], elab_core_media[];
void elab_warn_of_aliasing(elab *e);
// A name for a follower or a bridge, from the binding in hand. An input gets its slots when it is linked.
const char *elab_input_name(elab *e);
elab_value elab_add_input(elab *e, ir_input input);
void elab_check_scenes(elab *e);
// A layer's gain at each time, in a linked graph.
ir_ref elab_arranged_gain(ir_graph *graph, const elab_layer *layer, ir_ref time);
// Which of the choices, which end at a NULL, was typed; or -1, after an error.
int elab_pick(elab *e, const char *typed, const char *what, const char *const *choices);
const char *elab_identity(elab *e, elab_value label);
// Whether tick code can work a node out; if not, reports why.
bool elab_is_uniform(elab *e, ir_ref ref, const char *what);
extern const char *const elab_profiles[];

// externs.c: the function that an `extern` declares; or its value, if it has no parameters.
elab_value elab_extern(elab *e, const ast_declaration *declaration);

// lights.c: what the lights of a map have in place of a pixel's leaves, as nodes of a linked graph.
typedef struct {
    ir_size size; // Of the canvas that holds them: a row in each slice of the grid, in wiring order.
    ir_ref index, count, position;
    ir_ref column, row;           // The nearest on the grid.
    ir_ref slice;                 // Not whole, and perhaps beyond the grid.
    ir_ref below, above, between; // The slices that it lies between, and how far from the first.
} elab_lights;
elab_lights elab_place_lights(ir_graph *graph, const compile_map *wiring, ir_size grid);
ir_ref elab_darken_lights(ir_graph *graph, const compile_map *wiring, const elab_lights *lights, ir_ref image);
// Adds an IR_SAMPLE or IR_LOAD, as the lights make it.
ir_ref elab_read_at_lights(ir_graph *graph, const elab_lights *lights, ir_node read);

// link_media.c. The node's operands and the media's signals are already of the linked graph.
ir_ref elab_link_media(ir_graph *graph, ir_media media, ir_node node);

// signals.c
void elab_check_signals(const ir_graph *graph);

// link_sleep.c. `copies` has the linked node for each that the image needs.
void elab_suspend_hidden(elab *e, ir_ref image, ir_graph *linked, const ir_ref *copies);

// link.c: the graph of one surface, with its canvases in place and nothing unused.
ir_graph *elab_link(elab *e, const elab_surface *shown, ir_output output, ir_format format);
const elab_surface *elab_find_surface(const elab *e, const char *name);
// As ir_list_needs, with what it needs from earlier ticks too. Some may be no node.
void elab_list_all_needs(const elab *e, const ir_node *node, ir_refs *needs);

#endif
