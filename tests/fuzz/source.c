// Any text compiles or is refused, and what compiles gives a sound graph, plans, shaders and image.
#include "backends/bytecode/bytecode.h"
#include "backends/shader/shader.h"
#include "compiler/compile.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

void fuzz_target(workspace *ws, const text *input) {
    const uint32_t file = source_add(ws, "input.volta", input->bytes, (uint32_t)input->length, false);
    const ir_graph *graph = compile_graph(ws, file, &(compile_options){0});
    const ir_plan *for_gpu = graph ? compile_plan(graph, COMPILE_FOR_GPU + input->length % 2) : NULL;
    const ir_plan *for_vm = for_gpu ? compile_plan(graph, COMPILE_FOR_VM) : NULL;
    if (!for_vm) {
        if (!ws->error_count)
            abort();
        return;
    }
    if (ir_graph_verify(graph) || plan_verify(for_gpu) || plan_verify(for_vm))
        abort();
    shader_emit(for_gpu, input->length % 4 < 2 ? SHADER_WGSL : SHADER_GLSL);
    const bytecode_image image = bytecode_compile(for_vm);
    if (!ws->error_count && vvm_verify(image.bytes, image.size, NULL) != VVM_OK)
        abort();
}
