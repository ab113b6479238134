// What the OpenGL ES and WebGPU executors share. gpu.c decides what to draw and when, and a gpu_api makes the calls.
#ifndef VOLTA_RUNTIME_EXEC_GPU_H
#define VOLTA_RUNTIME_EXEC_GPU_H

#include "backends/shader/files.h"
#include "runtime/exec/executor.h"
#include "vm/tick.h"

typedef struct {
    uint32_t side;          // Of a texture.
    uint32_t pass_textures; // That one pass may read.
    uint64_t uniform_bytes;
    bool compute; // It can run compute shaders.
    bool blends;  // It can blend into 32-bit floats.
} gpu_limits;

typedef struct {
    shader_format format;
    uint32_t width, height;
    bool written; // By the host, and by no pass. All start as zeros.
    bool blended; // A splat draws to it.
} gpu_texture;

// One run of a pass, over the top left of its target. Textures are indices into the executor's.
typedef struct {
    uint32_t pass, width, height;
    uint32_t target;
    const uint32_t *sources; // One for each of the pass's bindings.
    uint32_t capsules;       // Of a splat; otherwise 0.
} gpu_draw;

typedef struct gpu_executor gpu_executor;

typedef struct {
    const exec_backend *backend;
    size_t state_bytes; // Of the API's own state, which starts with a gpu_executor.
    // These two run inside an arena_guard. The first finds a device, and fills in `limits` and the adapter's name;
    // the second makes the uniform buffer, the textures and a pipeline for each pass.
    bool (*connect)(gpu_executor *gpu, exec_error *error);
    bool (*prepare)(gpu_executor *gpu, exec_error *error);
    void (*upload_uniforms)(gpu_executor *gpu);
    void (*write)(gpu_executor *gpu, uint32_t texture, const void *texels);
    void (*draw)(gpu_executor *gpu, const gpu_draw *draw);
    // Starts all that has been drawn, and may wait for it.
    bool (*submit)(gpu_executor *gpu, bool wait, exec_error *error);
    bool (*read)(gpu_executor *gpu, uint32_t texture, uint32_t width, uint32_t height, uint8_t *rgba,
                 exec_error *error);
    // Releases whatever has been made, however far opening got.
    void (*disconnect)(gpu_executor *gpu);
} gpu_api;

struct gpu_executor {
    executor base;
    const gpu_api *api;
    arena *memory;
    const shader_layout *layout;
    gpu_limits limits;
    shader_stage stage; // SHADER_FRAGMENT or SHADER_COMPUTE.
    VEC(gpu_texture) textures;
    float *uniforms;

    // The rest is gpu.c's alone.
    ir_size size;
    bool time_passes;
    uint64_t *turns;         // For each plane, how often its frames have aged.
    uint64_t *serials;       // For each plane, of the feed that it holds.
    uint32_t *first_texture; // For each plane; a memory's frames follow it.
    uint32_t table_texture;
    uint32_t *sources;
    vvm_tick_program tick;
    const vvm_extern *externs;
    double *inputs, *registers, *states;
};

// An exec_backend's functions, for any API.
executor *gpu_open(const gpu_api *api, const exec_options *options, exec_error *error);
bool gpu_step(executor *self, const ir_tick *tick, exec_error *error);
bool gpu_finish(executor *self, exec_error *error);
bool gpu_read(executor *self, uint8_t *rgba, exec_error *error);
void gpu_close(executor *self);

// The device draws with the processor. Good once the adapter has its name.
bool gpu_is_software(const gpu_executor *gpu);

static inline bool gpu_is_splat(const gpu_executor *gpu, uint32_t pass) {
    return gpu->layout->plan->passes.items[pass].kind == PLAN_PASS_SPLAT;
}

static inline shader_stage gpu_stage_of(const gpu_executor *gpu, uint32_t pass) {
    return gpu_is_splat(gpu, pass) ? SHADER_FRAGMENT : gpu->stage;
}

enum { GPU_CAPSULE_CORNERS = 6 };

// How many workgroups cover a side.
static inline uint32_t gpu_groups(uint32_t pixels, uint32_t group) { return (pixels + group - 1) / group; }

#endif
