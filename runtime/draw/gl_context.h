// An OpenGL ES 3 context with no window, on the best device that EGL knows.
#pragma once

#include "runtime/draw/executor.h"
#include "runtime/os/threads.h"

#include <epoxy/egl.h>

// A zeroed one is closed.
typedef struct {
    EGLDisplay display;
    EGLContext context;
    os_thread owner;
    EGLContext second; // A context for one other thread, made on demand. It shares programs with the first.
} gl_context;

// Leaves the context current.
bool gl_context_open(gl_context *gl, failure *error);
// Makes it current again, since executors may take turns on one thread.
void gl_context_enter(const gl_context *gl);
// Between these two, whichever thread calls them has a context. What it makes is then usable by the owner.
bool gl_context_borrow(gl_context *gl);
void gl_context_return(const gl_context *gl);
// Also frees all of the context's objects.
void gl_context_close(gl_context *gl);
