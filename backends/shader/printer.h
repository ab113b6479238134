// The one printer of a plan's steps, as statements in any dialect. expression.c prints ops, statements.c steps, and
// planes.c the functions that read planes and tables.
#pragma once

#include "backends/shader/dialect.h"
#include "backends/shader/layout.h"

// Operator precedence, from the loosest to the tightest.
typedef enum {
    BINDS_CHOICE,
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARE,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY,
    BINDS_CALL,
    BINDS_ATOM
} binding_power;

typedef struct {
    const char *text;
    binding_power binds; // The precedence of the outermost operator. A BINDS_ATOM costs nothing to repeat.
    bool is_bool;
} expression;

// What is known of a value that the steps work out.
typedef struct {
    expression code;
    uint32_t uses;
    uint32_t block;   // The block that works it out: the body of the function, of an `if` or of a loop.
    uint32_t run;     // The run of steps with one guard that it belongs to, or 0 if it has no guard.
    bool used_afar;   // It is used in another block, so it must not be inlined.
    bool outlives_if; // It is used after its guard's `if`, so it is declared before.
    bool inlined;
} printed_value;

typedef struct printer {
    const shader_layout *layout;
    const ir_plan *plan;
    const dialect *language;
    arena *memory;
    const plan_pass *pass; // This and `bindings` are NULL when printing tick code.
    const shader_pass_layout *bindings;
    // In tick code, returns the code for a clock, an input, a state or a call to the host.
    expression (*tick_source)(struct printer *p, const plan_value *value);
    const void *owner; // For tick_source to use.

    names scope;
    text body;
    int depth;
    text readers; // The WGSL functions that planes.c has made to read planes and tables.
    map reader_numbers;
    VEC(const char *) reader_names;
    map value_numbers;
    VEC(printed_value *) values;
    map quoted_lines;
    volta_span quoted; // The last source line that was looked up.
} printer;

// Returns a printer for one of the plan's passes, or for its tick code if `pass` is NULL.
printer printer_start(const shader_layout *layout, const dialect *language, const plan_pass *pass);

// Returns NULL unless one of the printed steps works the value out.
printed_value *printer_find(const printer *p, plan_ref ref);

// Appends the steps to the body. Afterwards each of `results` can be printed, as often as it is listed there.
void printer_steps(printer *p, const plan_steps *steps, const plan_refs *results);

// Appends all the tick code. Afterwards each export and each state's next value can be printed once.
void printer_tick_steps(printer *p);

// Appends an indented line to the body.
void printer_line(printer *p, const char *format, ...) TEXT_FORMAT(2);

// The code for a value that has been worked out, converted to a Bool or to a number.
expression printer_operand(printer *p, plan_ref ref, bool as_bool);
const char *printer_number(printer *p, plan_ref ref);
// The same number, in parentheses if its operator has a lower precedence than `binds`.
const char *printer_within(printer *p, plan_ref ref, binding_power binds);
expression printer_convert(printer *p, expression code, bool to_bool);

// The code for an op whose operands are ready.
expression printer_op(printer *p, const plan_value *value);

// The code for a step of IR_NOISE, IR_LOOKUP, IR_SAMPLE or IR_LOAD in a shader, if that is a vector; or NULL.
const char *printer_vector(printer *p, const plan_step *step);

// The code that reads the uniform at a place (see layout.h).
const char *printer_uniform(printer *p, uint32_t place);

// These return a call whose result is a vector: the first for IR_SAMPLE or IR_LOAD, and the second for IR_LOOKUP.
const char *printer_read(printer *p, const plan_value *value);
const char *printer_lookup(printer *p, const plan_value *value);
// The name of a function from a stored texel's column and row to its value.
const char *printer_texel(printer *p, uint32_t plane, uint32_t age);
static inline const plan_grid *printer_grid(const printer *p, uint32_t plane) {
    return &p->plan->grids.items[p->plan->planes.items[plane].grid];
}
const char *printer_slices(printer *p, const plan_grid *grid);
// The code for the number of rows in all of a grid's slices together.
const char *printer_stored_rows(printer *p, const plan_grid *grid);

// settling.c

typedef struct {
    const char *flag; // The variable that is true if the last step changed nothing. NULL if the loop does not settle.
    uint32_t stride;  // The steps between two tests of the flag. If more than one, they form an inner loop.
} settling;

// Declares the loop's flag. `opening` is the step of the pass that starts the loop.
settling settling_start(printer *p, const plan_step *opening);
// Prints the test of the flag, at the start of the loop's body.
void settling_test(printer *p, const settling *leaving);
// Sets the flag at the end of a step, before the carries are assigned their `nexts`.
void settling_note(printer *p, const settling *leaving, const plan_loop *loop, const expression *nexts);
