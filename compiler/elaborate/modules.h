// Source files, their imports, and the top-level definition that each name refers to.
#pragma once

#include "compiler/elaborate/value.h"

typedef enum { ELAB_WAITING, ELAB_RUNNING, ELAB_DONE } elab_progress;

// A top-level definition. It is evaluated once.
typedef struct elab_binding {
    const char *name;
    elab_module *module;
    const ast_declaration *declaration; // For a library name, NULL until it is first used.
    volta_span source, doc;             // A library name's definition and its doc comment.
    bool hidden;                        // Only the library may use it.
    bool feeds_back;                    // The definition mentions `vis.feedback`, which changes the hint about a cycle.
    bool names_layout;                  // The definition mentions `vis.layout`.
    bool has_controls;                  // It makes a control, or mentions a binding that has this set.
    bool makes_sound;                   // It makes a track.
    elab_progress progress;
    elab_value value;
    VEC(struct elab_binding *) uses; // The user's bindings that the definition mentions.
} elab_binding;

typedef struct {
    const char *alias; // NULL if the import has no `as`, so that its names need no prefix.
    elab_module *module;
} elab_import;

// One of the user's files, or all the library's files that share a prefix.
struct elab_module {
    const char *prefix; // What a user writes before its names: "vis.", "inks." or "".
    const char *path;   // The prefixes of all the imports that lead to it, as in "porch.inks.".
    // A file that is imported under a second name is a second module, with controls of its own. This is the first.
    const elab_module *original;
    uint32_t file;
    bool library;
    const char *name; // Such as "vis" or "vis-3d". NULL for a file of the user's, and for `core`.
    bool bare_vis;    // It may write `vis.` names without the prefix.
    bool loading;     // Its imports are being loaded, so importing it now would be a cycle.
    bool incomplete;  // One of its imports failed, so an unknown name is not reported.
    map index;        // From a name to its place in `bindings`, plus 1.
    VEC(elab_binding *) bindings;
    VEC(elab_import) imports;
};

// modules.c. Each lookup returns NULL if it finds nothing. `from` is the module in which the name is written.
// Loads the library, then `file` and all that it imports.
void elab_load(elab *e, uint32_t file);
elab_binding *elab_own_binding(const elab_module *module, const char *name);
elab_binding *elab_find_member(const elab_module *from, const elab_module *module, const char *name);
elab_binding *elab_find_global(elab *e, const elab_module *from, const char *name);
elab_module *elab_find_module(elab *e, const elab_module *from, const char *name);
// The module that `name.member` looks in, or NULL if `name` is a global value.
elab_module *elab_find_qualifier(elab *e, const elab_module *from, const char *name, const char *member);
// Parses a library binding's declaration, if this is its first use. Returns NULL for a primitive.
const ast_declaration *elab_declaration(elab *e, elab_binding *binding);
// Returns a binding's value, which it evaluates if this is its first use.
elab_value elab_force(elab *e, elab_binding *binding);

// resolve.c. Checks every name that the user wrote, then evaluates each binding after those that it uses.
// The program's `layout` comes first, so that the rest can name its parts.
void elab_run_modules(elab *e);
// The module whose member the expression `a.b` names, or NULL if `a` is a value.
elab_module *elab_named_module(elab *e, elab_env env, const ast_expr *expr);
// Finds the option of a call that is annotated `Scope` and written as a record, such as the `scenes` of a `song`. The
// names of its fields may be used in the call's other options. Returns NULL if there is none.
const ast_field *elab_find_scope_option(elab *e, elab_env env, const ast_expr *call);

// unknown.c. The first two report an undefined name, with a hint. The third adds a hint to the last error.
void elab_unknown_name(elab *e, elab_env env, ast_name name);
void elab_unknown_member(elab *e, const elab_module *module, ast_name name);
void elab_hint_choices(elab *e, const char *typed, const char *const *choices, uint32_t count);
