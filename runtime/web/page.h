// A program as one HTML file, which draws with WebGPU or else WebGL2. docs/web.md describes it.
#ifndef VOLTA_RUNTIME_WEB_PAGE_H
#define VOLTA_RUNTIME_WEB_PAGE_H

#include "runtime/engine/program.h"

// The plan must be for a GPU. Runs inside a guard on the program's workspace, where it reports what a page cannot do.
text web_page(play_program *program, const ir_plan *plan);

#endif
