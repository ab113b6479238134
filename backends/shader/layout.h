// Where a plan's data lies on a device: the uniform block, the textures, and what each pass binds. The printer,
// plan.json and the GPU executors all work from this.
#ifndef VOLTA_BACKENDS_SHADER_LAYOUT_H
#define VOLTA_BACKENDS_SHADER_LAYOUT_H

#include "backends/shader/names.h"
#include "backends/shader/packing.h"

// Each can be drawn to by a fragment shader and stored to by a compute shader, in both APIs.
typedef enum { SHADER_R32F, SHADER_RGBA32F, SHADER_RGBA16UI, SHADER_RGBA8UI, SHADER_RGBA8 } shader_format;

typedef struct {
    const char *glsl, *wgsl;
    uint32_t bytes;
    bool integer;
} shader_format_info;

enum {
    SHADER_GROUP_WIDTH = 16, // A compute shader's workgroup is the largest that OpenGL ES 3.1 promises.
    SHADER_GROUP_HEIGHT = 8,
    SHADER_UNIFORM_BINDING = 0,
    SHADER_TARGET_BINDING = 1,
    SHADER_FIRST_TEXTURE_BINDING = 2,
    SHADER_DEPTH_PLACE = 0,     // The canvas's depth, which the host fills in.
    SHADER_UNIFORM_WIDTH = 256, // Of the uniform texture, in texels of four floats.
    SHADER_MOST_MEMBERS = 1000  // A WGSL struct may have 1023.
};

#define SHADER_TABLES UINT32_MAX
#define SHADER_UNIFORMS (UINT32_MAX - 1)

typedef struct {
    uint32_t plane; // Or SHADER_TABLES, or SHADER_UNIFORMS.
    uint32_t age;
    shader_format format;
    const char *name;
    const shader_frame *packed; // NULL for a texture.
} shader_binding;

typedef struct {
    const char *name; // An identifier, and the stem of its files' names.
    VEC(shader_binding) textures;
    VEC(shader_binding) packed; // The frames that it finds within those.
    shader_frames gathered;     // As in shader_pass_packing.
} shader_pass_layout;

typedef struct {
    const char *name;
    uint32_t line; // Of the source that it comes from, or 0.
} shader_member;

// The block is an array of floats, and a place is an index into it. Shaders see the first as named members, and
// the rest as `rows`, an array of vectors. Floats that are too many for a block are all in a texture too, and the
// block then holds only the first.
typedef struct {
    const ir_plan *plan; // The packing's, which may have more planes and passes than the one that was laid out.
    shader_packing packing;
    names globals;

    uint32_t floats; // A multiple of 4, and of a row of the uniform texture.
    uint32_t block_floats;
    const char *uniform_texture; // Its name, or NULL if the block holds every float.
    VEC(shader_member) members;
    const char *declarations[2]; // Of the members and the rows, in GLSL and in WGSL. Every pass repeats them.
    plan_refs exports;           // All that tick code works out for the device: uniforms, sizes and guards.
    VEC(uint32_t) places;        // Of each export.
    uint32_t *place_of;          // For each value of the plan; 0 if it has none.

    // For each table, its first texel in the table texture if it is constant, and otherwise the place of its first
    // entry. An entry is four floats in either.
    uint32_t *table_start;
    bool *table_used; // By a pass. The others have no start.
    VEC(uint32_t) constant_tables;
    uint32_t table_width, table_height;
    bool tables_folded; // They follow each other from row to row. Otherwise each has a row.

    shader_pass_layout *passes;
} shader_layout;

// Both run inside an arena_guard on the plan's workspace. The first stays within what every GPU allows. The second is
// for a host that makes the textures itself, and has no uniform block: it packs nothing.
const shader_layout *shader_lay_out(const ir_plan *plan);
const shader_layout *shader_lay_out_unpacked(const ir_plan *plan);

const shader_format_info *shader_format_describe(shader_format format);
shader_format shader_plane_format(const plan_plane *plane);

// The place where `rows` starts.
uint32_t shader_first_row(const shader_layout *layout);

// The rows of the uniform texture, which is SHADER_RGBA32F; or 0.
uint32_t shader_uniform_height(const shader_layout *layout);

// All that tick code must work out: the exports, and then each state's next.
plan_refs shader_tick_roots(const shader_layout *layout);

// The table texture: SHADER_RGBA32F, table_width by table_height.
const float *shader_table_texels(const shader_layout *layout);

// The pass's binding for a texture or a packed frame, or NULL.
const shader_binding *shader_find_binding(const shader_pass_layout *pass, uint32_t plane, uint32_t age);

#endif
