// One interface to the five ways of drawing a program.
#ifndef VOLTA_RUNTIME_DRAW_EXECUTOR_H
#define VOLTA_RUNTIME_DRAW_EXECUTOR_H

#include "backends/reference/reference.h"
#include "runtime/draw/cost.h"
#include "vm/vvm.h"

typedef enum {
    EXEC_OK,
    EXEC_REFUSED,     // The program, its image or its size is wrong for this back end.
    EXEC_UNAVAILABLE, // This machine or this build lacks the back end, or the device or memory failed.
} exec_status;

// Set by whatever fails. An empty message means that the workspace's diagnostics say why.
typedef struct {
    exec_status status;
    char message[512];
} exec_error;

// When the cpu back end compiles: beside the drawing, once there is enough of that to repay it; before drawing; or
// never.
typedef enum { EXEC_JIT_AUTO, EXEC_JIT_FIRST, EXEC_JIT_OFF } exec_jit;

// A GPU that several executors share, with the shaders that they have compiled.
typedef struct exec_device exec_device;

typedef struct {
    const ir_graph *graph; // Or NULL, when the VM is given an image instead.
    const uint8_t *image;
    size_t image_bytes;
    ir_size size;
    unsigned threads;        // At least 1. Software GPU drivers are held to it too.
    size_t most_plane_bytes; // Past it, opening is refused.
    bool time_passes;        // Fill in exec_pass.seconds, even if that slows a tick.
    // One for each of the program's, in its order. They must outlive the executor.
    const vvm_extern *externs;
    unsigned extern_count;
    // A GPU alone.
    bool live; // Keeps the author's numbers out of the shaders.
    // Or NULL, for one of the executor's own. With one, opening may be on a second thread, and `begin` must follow on
    // the thread that connected, where all else is done.
    exec_device *device;
    exec_jit jit;     // The cpu back end alone.
    const char *simd; // For that and the VM: "off", "avx2", "avx512" or "neon"; NULL for the best that there is.
    // The VM alone.
    const char *channels; // Such as "grb"; NULL for "rgb", or "rgba" if the output keeps alpha.
    unsigned bits;        // 8 or 16; 0 for 16 if `ram` allows.
    size_t ram;           // 0 for no limit.
} exec_options;

typedef struct {
    const char *name;
    double seconds; // Summed over all ticks so far.
} exec_pass;

// One frame of a memory (a feedback, a delay or a simulation), as it stands between two ticks.
typedef struct {
    const char *identity;
    uint32_t age; // 0 for the frame that the last tick drew.
    ir_size size;
    uint32_t channels;   // Of the stored value's type, whether or not a plan keeps them all.
    const float *values; // As a load gives them: channels side by side, then columns, rows and slices, with no gaps.
} exec_memory;

typedef struct executor executor;

typedef struct {
    const char *name;
    // Returns NULL on failure. The graph's workspace must outlive the executor, and opening may add to it.
    executor *(*open)(const exec_options *options, exec_error *error);
    // Starts drawing the next tick.
    bool (*step)(executor *self, const ir_tick *tick, exec_error *error);
    // Waits until all that was started has been drawn.
    bool (*finish)(executor *self, exec_error *error);
    // The last tick as 8-bit sRGB with alpha, top row first, slices stacked: 4 * width * height * depth bytes.
    bool (*read)(executor *self, uint8_t *rgba, exec_error *error);
    void (*close)(executor *self);
    // Between ticks, replaces a frame of one of the executor's memories, so that the next tick can be judged by itself.
    // A memory that the executor does not have is ignored. The reference has no such function.
    bool (*adopt)(executor *self, const exec_memory *frame, exec_error *error);

    // The rest is for live play, and the reference has none of it.

    // Only a GPU has these two. The device must outlive its executors.
    exec_device *(*connect)(unsigned threads, exec_error *error);
    void (*disconnect)(exec_device *device);
    // Before the first step: takes each memory and state that `previous` has too, and marks it in `kept`. That may be
    // NULL, and otherwise can only be closed afterward.
    bool (*begin)(executor *self, executor *previous, exec_error *error);
    // Each memory and state that `kept` does not mark starts again.
    void (*forget)(executor *self);
} exec_backend;

// The first member of each back end's own state.
struct executor {
    const exec_backend *backend;
    char adapter[160];
    exec_pass *passes;
    uint32_t pass_count;
    uint32_t shaders_compiled; // Those that its device did not have already.
    unsigned threads;          // Those of cpu or vm, which may be fewer than were asked for; otherwise 0.
    bool compiled;             // The cpu back end has moved from its interpreter to compiled code.
    const vvm_layer *layer;    // The VM's.
    // The reference and an image have no plan, and none of what follows it.
    const ir_plan *plan;
    cost_estimate estimate;
    struct {
        bool *planes, *states;
    } kept;
};

struct exec_device {
    char adapter[160];
    bool software; // It draws with the processor.
};

// "ref", "cpu", "vm", "gl" and "wgpu". One that was left out of the build still exists, and fails to open.
extern const exec_backend exec_reference, exec_cpu, exec_vm, exec_gl, exec_wgpu;

// A clock that never goes back, for timing.
double exec_seconds(void);

// Fills in the error, and returns false.
bool exec_fail(exec_error *error, exec_status status, const char *format, ...) TEXT_FORMAT(3);

#endif
