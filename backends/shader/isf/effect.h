// How a plan becomes one effect in the Interactive Shader Format: its inputs, and the buffers that its stages draw.
//
// ISF runs one fragment shader several times a frame and nothing else, so every stage works out the tick code for
// itself. No stage reads the buffer that it draws, since hosts differ on what that gives. A buffer whose contents are
// needed while it is redrawn is copied first.
#pragma once

#include "backends/shader/layout.h"

typedef enum {
    ISF_CANVAS, // Draws nothing. Its size tells the stages of other sizes what the canvas's is.
    ISF_STATES, // Copies what ISF_NEXT drew in the last frame.
    ISF_NEXT,   // Draws each state's next value as one pixel.
    ISF_TABLES, // Draws each table as one row, since ISF cannot index an array by a variable.
    ISF_OLDER,  // Ages one frame of a memory, by copying the frame that is one tick younger.
    ISF_PASS,   // A pass of the plan. One that draws a past frame acts as an ISF_OLDER while its guard is false.
} isf_role;

typedef struct {
    isf_role role;
    uint32_t pass, plane, age;
    const char *buffer;         // NULL for the last stage, which draws the output.
    const char *width, *height; // Expressions that the host evaluates, or NULL for the canvas's size.
    bool persistent;
} isf_stage;

typedef struct {
    const shader_layout *layout;
    const ir_plan *plan;
    arena *memory;
    names globals;
    VEC(isf_stage) stages;
    const char **slot_names;  // The input that holds each control, by its first slot.
    const char **image_names; // The input that holds each of the plan's media.
} isf_effect;

// Returns false after reporting what ISF cannot do.
bool isf_lay_out(const ir_plan *plan, isf_effect *effect);
// The buffer of the first stage that has this role, or NULL; and the one that holds a plane's frame.
const char *isf_buffer_for(const isf_effect *effect, isf_role role);
const char *isf_frame_buffer(const isf_effect *effect, uint32_t plane, uint32_t age);

// Appends the comment that an effect starts with, which describes it in JSON.
void isf_print_header(const isf_effect *effect, const char *title, text *out);
