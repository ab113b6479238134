// A test for each row of the op table on each back end. One whose op has no cases or scenes fails.
#include "tests/ops/agree.h"

#include <criterion/criterion.h>

static void check(const exec_backend *backend, ir_op op) {
    (ir_op_is_maths(op) ? check_maths : check_structure)(backend, op);
}

#define ON_BACKEND(backend, test, op) \
    Test(backend, test, .fini = graph_end) { check(&exec_##backend, op); }

#define AS_TESTS(id, ...)             \
    ON_BACKEND(cpu, op_##id, IR_##id) \
    ON_BACKEND(vm, op_##id, IR_##id)  \
    ON_BACKEND(gl, op_##id, IR_##id)  \
    ON_BACKEND(wgpu, op_##id, IR_##id)

IR_OPS(AS_TESTS)
