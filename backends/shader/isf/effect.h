// How a plan becomes one effect in the Interactive Shader Format: its inputs, and the buffers that its stages draw.
//
// ISF runs one fragment shader several times a frame and nothing else, so every stage works out the tick code for
// itself. No stage reads the buffer that it draws, since hosts differ on what that gives: what must last is copied
// first.
#ifndef VOLTA_BACKENDS_SHADER_ISF_EFFECT_H
#define VOLTA_BACKENDS_SHADER_ISF_EFFECT_H

#include "backends/shader/layout.h"

typedef enum {
    ISF_CANVAS, // Draws nothing. Its size tells the stages of other sizes what the canvas's is.
    ISF_STATES, // Copies what ISF_NEXT drew in the last frame.
    ISF_NEXT,   // A pixel for each state.
    ISF_TABLES, // A row for each table, since no array may be indexed by a variable.
    ISF_OLDER,  // Copies a memory's frame from the one that is younger by a tick.
    ISF_PASS,   // One of the plan's. With an age, it is an ISF_OLDER while its guard fails.
} isf_role;

typedef struct {
    isf_role role;
    uint32_t pass, plane, age;
    const char *buffer;         // NULL for the last stage, which draws the output.
    const char *width, *height; // For the host to work out; NULL for the canvas's own.
    bool persistent;
} isf_stage;

typedef struct {
    const shader_layout *layout;
    const ir_plan *plan;
    arena *memory;
    names globals;
    VEC(isf_stage) stages;
    const char **slot_names;  // The input that holds each control, by its first slot.
    const char **image_names; // The input that holds each of its media.
} isf_effect;

// Returns false after reporting what ISF cannot do.
bool isf_lay_out(const ir_plan *plan, isf_effect *effect);
// The buffer of the first stage that has this role, or NULL; and the one that holds a plane's frame.
const char *isf_buffer_for(const isf_effect *effect, isf_role role);
const char *isf_frame_buffer(const isf_effect *effect, uint32_t plane, uint32_t age);

// The comment of JSON that an effect starts with.
void isf_print_header(const isf_effect *effect, const char *title, text *out);

#endif
