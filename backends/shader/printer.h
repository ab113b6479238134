// The one printer of a plan's steps, as statements in any dialect. expression.c prints ops, statements.c steps, and
// planes.c the functions that read planes and tables.
#ifndef VOLTA_BACKENDS_SHADER_PRINTER_H
#define VOLTA_BACKENDS_SHADER_PRINTER_H

#include "backends/shader/dialect.h"
#include "backends/shader/layout.h"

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
    binding_power binds; // BINDS_ATOM costs nothing to repeat.
    bool is_bool;
} expression;

// What is known of a value that the steps work out.
typedef struct {
    expression code;
    uint32_t uses;
    uint32_t block;   // The body of the function, an `if` or a loop.
    uint32_t run;     // Of steps with the same guard; 0 for steps with none.
    bool used_afar;   // In another block, so it must not be inlined.
    bool outlives_if; // It is used after its guard's `if`, so it is declared before.
    bool inlined;
} printed_value;

typedef struct printer {
    const shader_layout *layout;
    const ir_plan *plan;
    const dialect *language;
    arena *memory;
    const plan_pass *pass; // NULL for tick code, as is the next.
    const shader_pass_layout *bindings;
    // In tick code: the code for a clock, an input, a state or a call to the host.
    expression (*tick_source)(struct printer *p, const plan_value *value);
    const void *owner; // For that function.

    names scope;
    text body;
    int depth;
    text readers; // A library, in WGSL, of the functions that planes.c has made.
    map reader_numbers;
    VEC(const char *) reader_names;
    map value_numbers;
    VEC(printed_value *) values;
    map quoted_lines;
    volta_span quoted; // The last source line that was looked up.
} printer;

// For one of the plan's passes, or for its tick code if `pass` is NULL.
printer printer_start(const shader_layout *layout, const dialect *language, const plan_pass *pass);

// NULL unless a step works the value out.
printed_value *printer_find(const printer *p, plan_ref ref);

// Appends the steps to the body. Afterwards each of `results` can be printed, as often as it is listed there.
void printer_steps(printer *p, const plan_steps *steps, const plan_refs *results);

// The same for all the tick code. Afterwards each export and each state's next can be printed once.
void printer_tick_steps(printer *p);

// Appends an indented line to the body.
void printer_line(printer *p, const char *format, ...) TEXT_FORMAT(2);

// A value that is ready, as a Bool or as a number.
expression printer_operand(printer *p, plan_ref ref, bool as_bool);
const char *printer_number(printer *p, plan_ref ref);
// The same, as an operand of something that binds so tightly.
const char *printer_within(printer *p, plan_ref ref, binding_power binds);
expression printer_convert(printer *p, expression code, bool to_bool);

// The code for an op whose operands are ready.
expression printer_op(printer *p, const plan_value *value);

// The code for a step of IR_NOISE, IR_LOOKUP, IR_SAMPLE or IR_LOAD in a shader, if that is a vector; or NULL.
const char *printer_vector(printer *p, const plan_step *step);

// The float at a place in the uniform block.
const char *printer_uniform(printer *p, uint32_t place);

// Calls that give a vector: of IR_SAMPLE or IR_LOAD, and of IR_LOOKUP.
const char *printer_read(printer *p, const plan_value *value);
const char *printer_lookup(printer *p, const plan_value *value);
// The name of a function from a stored texel's column and row to its value.
const char *printer_texel(printer *p, uint32_t plane, uint32_t age);
// It has one slice, as every plane has in a program that was compiled with no depth.
bool printer_is_flat(const printer *p, const plan_grid *grid);
// The rows of all a grid's slices.
const char *printer_stored_rows(printer *p, const plan_grid *grid);

#endif
