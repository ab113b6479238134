// Gives vm/span/floats.h the functions that float_lanes.h gives it in the interpreter.
#include "tools/jit/trace.h"

#include <assert.h>
#include <string.h>

trace_target trace;

lane trace_constant(uint32_t bits) { return (lane){TRACE_CONSTANT, bits, .count = 1}; }

lane trace_spread(LLVMValueRef number) {
    LLVMValueRef first =
        LLVMBuildInsertElement(trace.builder, LLVMGetUndef(trace.ints), number, LLVMConstNull(LLVMTypeOf(number)), "");
    return (lane){
        TRACE_VECTORS,
        0,
        1,
        {LLVMBuildShuffleVector(trace.builder, first, LLVMGetUndef(trace.ints), LLVMConstNull(trace.ints), "")}};
}

static LLVMValueRef constant(uint32_t bits) {
    return trace_spread(LLVMConstInt(LLVMGetElementType(trace.ints), bits, false)).of[0];
}

static LLVMValueRef part_of(lane a, unsigned i) { return a.of[a.count > 1 ? i : 0]; }

LLVMValueRef trace_vector(lane a, unsigned i) {
    if (a.kind == TRACE_CONSTANT)
        return constant(a.bits);
    if (a.kind == TRACE_MASKS)
        return LLVMBuildZExt(trace.builder, part_of(a, i), trace.ints, "");
    return LLVMBuildBitCast(trace.builder, part_of(a, i), trace.ints, "");
}

LLVMValueRef trace_mask(lane a, unsigned i) {
    return a.kind == TRACE_MASKS ? part_of(a, i)
                                 : LLVMBuildICmp(trace.builder, LLVMIntNE, trace_vector(a, i), constant(0), "");
}

LLVMValueRef trace_call(const char *intrinsic, LLVMValueRef operand) {
    LLVMTypeRef type = LLVMTypeOf(operand);
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(trace.module, LLVMLookupIntrinsicID(intrinsic, strlen(intrinsic)), &type, 1);
    return LLVMBuildCall2(trace.builder, LLVMGlobalGetValueType(function), function, &operand, 1, "");
}

static LLVMValueRef as_floats(lane a, unsigned i) {
    LLVMValueRef vector = a.kind == TRACE_VECTORS ? part_of(a, i) : trace_vector(a, i);
    return LLVMBuildBitCast(trace.builder, vector, trace.floats, "");
}

static unsigned wider(unsigned a, unsigned b) { return a > b ? a : b; }
static bool is(lane a, uint32_t bits) { return a.kind == TRACE_CONSTANT && a.bits == bits; }

// Returns a lane with `expression` for each vector `i`.
#define RETURN_EACH(kind, vectors, expression) \
    lane out = {kind, .count = (vectors)};     \
    for (unsigned i = 0; i < out.count; i++)   \
        out.of[i] = (expression);              \
    return out
#define BINARY(name, build, as)                                                                            \
    static lane name(lane a, lane b) {                                                                     \
        RETURN_EACH(TRACE_VECTORS, wider(a.count, b.count), build(trace.builder, as(a, i), as(b, i), "")); \
    }
#define UNARY(name, expression) \
    static lane name(lane a) { RETURN_EACH(TRACE_VECTORS, a.count, expression); }

BINARY(float_add, LLVMBuildFAdd, as_floats)
BINARY(float_sub, LLVMBuildFSub, as_floats)
BINARY(float_mul, LLVMBuildFMul, as_floats)
BINARY(float_div, LLVMBuildFDiv, as_floats)
BINARY(bits_add, LLVMBuildAdd, trace_vector)
BINARY(bits_sub, LLVMBuildSub, trace_vector)
BINARY(bits_mul, LLVMBuildMul, trace_vector)
BINARY(bits_and, LLVMBuildAnd, trace_vector)
BINARY(bits_xor, LLVMBuildXor, trace_vector)
UNARY(float_sqrt, trace_call("llvm.sqrt", as_floats(a, i)))
UNARY(float_floor, trace_call("llvm.floor", as_floats(a, i)))
UNARY(float_from_int, LLVMBuildSIToFP(trace.builder, trace_vector(a, i), trace.floats, ""))
UNARY(float_to_int, LLVMBuildFPToSI(trace.builder, as_floats(a, i), trace.ints, ""))

static lane lane_of(int32_t x) { return trace_constant((uint32_t)x); }
static lane float_of(float x) { return trace_constant(vvm_float_bits(x)); }

static lane shifted(LLVMOpcode op, lane a, unsigned n) {
    RETURN_EACH(TRACE_VECTORS, a.count, LLVMBuildBinOp(trace.builder, op, trace_vector(a, i), constant(n), ""));
}

static lane bits_shl(lane a, unsigned n) { return shifted(LLVMShl, a, n); }
static lane bits_shr(lane a, unsigned n) { return shifted(LLVMLShr, a, n); }
static lane lane_sar(lane a, unsigned n) { return shifted(LLVMAShr, a, n); }

// Choosing among floats, and not integers, lets LLVM find a minimum or a maximum.
static lane choose(lane holds, lane x, lane y) {
    if (holds.kind == TRACE_MASKS && is(x, 1) && is(y, 0))
        return holds;
    RETURN_EACH(TRACE_VECTORS, wider(holds.count, wider(x.count, y.count)),
                LLVMBuildSelect(trace.builder, trace_mask(holds, i), as_floats(x, i), as_floats(y, i), ""));
}

static lane compare(LLVMRealPredicate relation, lane a, lane b) {
    RETURN_EACH(TRACE_MASKS, wider(a.count, b.count),
                LLVMBuildFCmp(trace.builder, relation, as_floats(a, i), as_floats(b, i), ""));
}

static lane compare_bits(LLVMIntPredicate relation, lane a, lane b) {
    RETURN_EACH(TRACE_MASKS, wider(a.count, b.count),
                LLVMBuildICmp(trace.builder, relation, trace_vector(a, i), trace_vector(b, i), ""));
}

static lane combine(LLVMOpcode op, lane a, lane b) {
    RETURN_EACH(TRACE_MASKS, wider(a.count, b.count),
                LLVMBuildBinOp(trace.builder, op, trace_mask(a, i), trace_mask(b, i), ""));
}

static lane inverse(lane a) { RETURN_EACH(TRACE_MASKS, a.count, LLVMBuildNot(trace.builder, trace_mask(a, i), "")); }

static lane float_if_less(lane a, lane b, lane x, lane y) { return choose(compare(LLVMRealOLT, a, b), x, y); }
static lane float_if_less_equal(lane a, lane b, lane x, lane y) { return choose(compare(LLVMRealOLE, a, b), x, y); }
static lane float_if_equal(lane a, lane b, lane x, lane y) { return choose(compare(LLVMRealOEQ, a, b), x, y); }

static lane float_min(lane a, lane b) { return float_if_less(b, a, b, a); }
static lane float_max(lane a, lane b) { return float_if_less(a, b, b, a); }

#define LANE_FUNCTION static __attribute__((unused))
#define LANE_SHARED static
#include "vm/span/floats.h"

static lane integer_extreme(bool least, lane a, lane b) {
    if (a.kind == TRACE_MASKS && b.kind == TRACE_MASKS)
        return combine(least ? LLVMAnd : LLVMOr, a, b);
    return choose(compare_bits(least ? LLVMIntSLT : LLVMIntSGT, a, b), a, b);
}

// The ops that the JIT compiles: those of floats, and the integer ones that an image of floats uses for its Bools, its
// moves and its indices. The interpreter runs any other.
// clang-format off
#define TRACED_OPS(X)                                                                                        \
    FLOAT_PURE_OPS(X)                                                                                        \
    X(FRANDOM,    frandom,    4, float_random(a, b, c, d, UINT32_MAX, vvm_salt(in)))                         \
    X(SELECT,     select,     3, choose(a, b, c))                                                            \
    X(EQUAL,      equal,      2, compare_bits(LLVMIntEQ, a, b))                                              \
    X(SUB,        sub,        2, is(a, 1) && b.kind == TRACE_MASKS ? inverse(b) : bits_sub(a, b))            \
    X(SHIFT_DOWN, shift_down, 1, p ? bits_add(lane_sar(a, p), bits_and(lane_sar(a, p - 1), lane_of(1))) : a) \
    X(MIN,        min,        2, integer_extreme(true, a, b))                                                \
    X(MAX,        max,        2, integer_extreme(false, a, b))
// clang-format on

bool trace_knows(vvm_op op) {
#define AS_KNOWN(id, ...) [VVM_##id] = true,
    static const bool known[VVM_OP_COUNT] = {TRACED_OPS(AS_KNOWN)};
    return known[op];
}

lane trace_op(vvm_op op, unsigned p, const uint16_t *in, lane a, lane b, lane c, lane d) {
#define AS_BRANCH(id, name, operands, expression) \
    if (op == VVM_##id)                           \
        return expression;
    TRACED_OPS(AS_BRANCH)
    assert(!"the JIT does not know this op");
    return a;
}
