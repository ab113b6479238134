// libvolta: compiles a Volta program from memory, describes it, emits its code and draws its frames.
//
//     volta_program *program;
//     if (volta_compile(source, strlen(source), NULL, &program) == VOLTA_OK)
//         volta_render(program, tick, rgba, bytes);
//     volta_free(program);
//
// The library has no globals, prints nothing and never exits. A program is for one thread at a time, and different
// programs may be used on different threads at once. Whatever a call returns belongs to the program and lasts until
// volta_free, unless the call says otherwise. Later releases add fields only at the ends of these structures.
#ifndef VOLTA_H
#define VOLTA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    VOLTA_OK,
    VOLTA_BAD_PROGRAM, // It is wrong, or the target cannot do what it asks. The diagnostics say why.
    VOLTA_BAD_ARGUMENT,
    VOLTA_OUT_OF_MEMORY, // The program can then only be freed.
} volta_status;

typedef struct volta_program volta_program;

// Start one as `volta_options options = {sizeof options}`. Zeros ask for the usual.
typedef struct {
    size_t size;
    const char *name;              // For messages; and the files that it names are looked for beside this path.
    uint32_t width, height, depth; // In place of the output's.
    const char *output, *profile;
    bool alpha;       // Keeps transparency.
    bool reads_files; // Otherwise imports but the bundled ones, pictures, fonts and sounds are errors.
    unsigned threads; // That volta_render may use, the caller's among them.
} volta_options;

// Copies all that it is given; `options` may be NULL. Unless memory has run out, `*program` is set even if the source
// is wrong, so that its diagnostics can be read.
volta_status volta_compile(const char *source, size_t length, const volta_options *options, volta_program **program);
// Accepts NULL.
void volta_free(volta_program *program);

typedef struct {
    const char *code, *message;
    const char *hint, *file; // Either may be NULL.
    uint32_t line, column;   // From 1, or 0.
    bool is_error;
} volta_diagnostic;

// NULL past the last. Emitting and rendering may add more.
const volta_diagnostic *volta_get_diagnostic(const volta_program *program, size_t index);

typedef struct {
    uint32_t width, height, depth;
    double sim_rate; // Ticks a second.
} volta_info;

// NULL if the source is wrong.
const volta_info *volta_get_info(const volta_program *program);

typedef enum { VOLTA_FLOAT, VOLTA_BOOL, VOLTA_COLOUR } volta_type;

// A colour has four numbers, which are premultiplied linear red, green, blue and alpha. The others have one.
typedef struct {
    const char *name;
    volta_type type;
    double initial[4], min, max;
    int cc; // Its MIDI controller, or -1.
} volta_control;

// NULL past the last.
const volta_control *volta_get_control(const volta_program *program, size_t index);
// From the next tick on. Numbers outside the control's range are held within it.
volta_status volta_set_control(volta_program *program, const char *name, const double *numbers, size_t count);

typedef enum { VOLTA_WGSL, VOLTA_GLSL, VOLTA_BYTECODE } volta_target;

typedef struct {
    const char *name;
    const void *bytes; // Text is followed by a zero byte.
    size_t length;
} volta_file;

// The files that `voltac --emit` would write. Bytecode is one, and is aligned for the VM.
volta_status volta_emit(volta_program *program, volta_target target, const volta_file **files, size_t *count);

// Draws a tick on the cpu back end, as 4 * width * height * depth bytes of sRGB and straight alpha, top row first and
// slices stacked. A program that remembers has the ticks since the last one drawn too, and from 0 if this one is
// earlier. After a tenth of a second of drawing, it runs volta-jit as a child process to draw the same pixels faster.
volta_status volta_render(volta_program *program, uint64_t tick, uint8_t *rgba, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
