// The function takes a few vectors of pixels at a time through the whole run, loops included. A register is read from
// memory only if the run has not written it, and is stored only if something later reads it.
#include "tools/jit/kernel.h"

typedef struct {
    const jit_pass *pass;
    LLVMValueRef function, registers, offset; // The last is in bytes, along each wide register.
    LLVMTypeRef word;
    unsigned vectors;
    lane *values; // By register, if it is `written`.
    bool *written, *read;
    const bool *live; // What follows the run may read it.
} builder;

typedef VEC(uint32_t) register_list;

// A loop's carries where paths meet.
typedef struct {
    LLVMBasicBlockRef block;
    lane *phis;
} junction;

typedef struct {
    register_list carries;
    junction latch;
    LLVMValueRef done;
} open_loop;

static code_register find(const builder *b, uint32_t index) {
    return decode_register(b->pass->image, b->pass->pass, index);
}
static unsigned vectors_of(const builder *b, uint32_t index) {
    return find(b, index).bank >= BANK_WIDE ? b->vectors : 1;
}
static LLVMValueRef number(LLVMTypeRef type, size_t value) { return LLVMConstInt(type, value, false); }

static LLVMBasicBlockRef new_block(const builder *b) {
    return LLVMAppendBasicBlockInContext(LLVMGetTypeContext(b->word), b->function, "");
}

// Uniforms lie side by side, and so do narrow registers, which spares each a pointer of its own.
static LLVMValueRef address_of(const builder *b, uint32_t index, unsigned vector, LLVMTypeRef type) {
    const code_bank bank = find(b, index).bank;
    const uint32_t first = bank >= BANK_WIDE ? index : bank == BANK_NARROW ? b->pass->image->uniforms : 0;
    LLVMTypeRef size = LLVMTypeOf(b->offset), byte = LLVMInt8TypeInContext(LLVMGetTypeContext(size));
    LLVMTypeRef pointer = LLVMPointerType(byte, 0);
    LLVMValueRef which = number(size, first);
    LLVMValueRef at =
        LLVMBuildLoad2(trace.builder, pointer, LLVMBuildGEP2(trace.builder, pointer, b->registers, &which, 1, ""), "");
    LLVMValueRef offset = number(size, (index - first + vector) * sizeof(uint32_t) * LLVMGetVectorSize(trace.ints));
    if (bank >= BANK_WIDE)
        at = LLVMBuildGEP2(trace.builder, byte, at, (LLVMValueRef[]){b->offset}, 1, "");
    return LLVMBuildBitCast(trace.builder, LLVMBuildGEP2(trace.builder, byte, at, &offset, 1, ""),
                            LLVMPointerType(type, 0), "");
}

static lane value_of(builder *b, uint32_t index) {
    const code_register found = find(b, index);
    if (found.bank == BANK_LITERAL)
        return trace_constant((uint32_t)b->pass->image->literals[found.number]);
    if (b->written[index])
        return b->values[index];
    b->read[index] = true;
    lane value = {TRACE_VECTORS, .count = vectors_of(b, index)};
    for (unsigned i = 0; i < value.count; i++) {
        value.of[i] = LLVMBuildLoad2(trace.builder, trace.ints, address_of(b, index, i, trace.ints), "");
        LLVMSetAlignment(value.of[i], sizeof(uint32_t));
    }
    return value;
}

static void set(builder *b, uint32_t index, lane value) {
    b->values[index] = value;
    b->written[index] = true;
}

static junction new_junction(const builder *b, const register_list *carries) {
    const junction made = {new_block(b), ARENA_NEW(trace.memory, lane, carries->count)};
    LLVMBasicBlockRef current = LLVMGetInsertBlock(trace.builder);
    LLVMPositionBuilderAtEnd(trace.builder, made.block);
    for (uint32_t k = 0; k < carries->count; k++) {
        made.phis[k] = (lane){TRACE_VECTORS, .count = vectors_of(b, carries->items[k])};
        for (unsigned i = 0; i < made.phis[k].count; i++)
            made.phis[k].of[i] = LLVMBuildPhi(trace.builder, trace.floats, "");
    }
    LLVMPositionBuilderAtEnd(trace.builder, current);
    return made;
}

// The block in hand is about to branch there.
static void approach(builder *b, const register_list *carries, junction to) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(trace.builder);
    for (uint32_t k = 0; k < carries->count; k++) {
        const lane value = value_of(b, carries->items[k]);
        for (unsigned i = 0; i < to.phis[k].count; i++) {
            LLVMValueRef vector = LLVMBuildBitCast(trace.builder, trace_vector(value, i), trace.floats, "");
            LLVMAddIncoming(to.phis[k].of[i], &vector, &from, 1);
        }
    }
}

static void arrive(builder *b, const register_list *carries, junction at) {
    LLVMMoveBasicBlockAfter(at.block, LLVMGetLastBasicBlock(b->function));
    LLVMPositionBuilderAtEnd(trace.builder, at.block);
    for (uint32_t k = 0; k < carries->count; k++)
        set(b, carries->items[k], at.phis[k]);
}

// Whether a value is other than 0 in all places, or in any.
static LLVMValueRef holds_in(lane value, bool all) {
    LLVMValueRef mask = trace_mask(value, 0);
    for (unsigned i = 1; i < value.count; i++)
        mask = LLVMBuildBinOp(trace.builder, all ? LLVMAnd : LLVMOr, mask, trace_mask(value, i), "");
    return trace_call(all ? "llvm.vector.reduce.and" : "llvm.vector.reduce.or", mask);
}

static register_list carries_of(const builder *b, uint32_t first) {
    bool *live = blocks_live_at(trace.memory, b->pass, first);
    register_list carries = {0};
    for (uint32_t i = first + 1; i < b->pass->loop_ends[first]; i++) {
        const decoded *it = &b->pass->code.items[i];
        if (it->wanted && live[it->results[0]]) {
            live[it->results[0]] = false;
            VEC_PUSH(trace.memory, carries, it->results[0]);
        }
    }
    return carries;
}

static void build_code(builder *b, uint32_t first, uint32_t end, open_loop *around);

static void build_loop(builder *b, uint32_t first) {
    const decoded *it = &b->pass->code.items[first];
    open_loop loop = {carries_of(b, first), .done = LLVMConstNull(LLVMInt1TypeInContext(LLVMGetTypeContext(b->word)))};
    const junction head = new_junction(b, &loop.carries), exit = new_junction(b, &loop.carries);
    loop.latch = new_junction(b, &loop.carries);
    LLVMValueRef zero = number(b->word, 0), limit = number(b->word, it->immediates[0]);
    LLVMValueRef count =
        LLVMBuildExtractElement(trace.builder, trace_vector(value_of(b, it->operands[0]), 0), zero, "");
    count =
        LLVMBuildSelect(trace.builder, LLVMBuildICmp(trace.builder, LLVMIntSLT, count, limit, ""), count, limit, "");
    approach(b, &loop.carries, head);
    approach(b, &loop.carries, exit);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(trace.builder);
    LLVMBuildCondBr(trace.builder, LLVMBuildICmp(trace.builder, LLVMIntSLT, zero, count, ""), head.block, exit.block);

    arrive(b, &loop.carries, head);
    LLVMValueRef index = LLVMBuildPhi(trace.builder, b->word, "");
    set(b, it->results[0], trace_spread(index));
    build_code(b, first + 1, b->pass->loop_ends[first] - 1, &loop);
    // Only a gate needs the latch to be a block of its own, and a loop with a gate ends by its count alone.
    LLVMValueRef done = loop.done;
    if (LLVMGetFirstUse(LLVMBasicBlockAsValue(loop.latch.block))) {
        approach(b, &loop.carries, loop.latch);
        LLVMBuildBr(trace.builder, loop.latch.block);
        arrive(b, &loop.carries, loop.latch);
        done = LLVMConstNull(LLVMTypeOf(done));
    } else {
        LLVMDeleteBasicBlock(loop.latch.block);
    }
    LLVMValueRef next = LLVMBuildAdd(trace.builder, index, number(b->word, 1), "");
    approach(b, &loop.carries, head);
    approach(b, &loop.carries, exit);
    LLVMAddIncoming(index, (LLVMValueRef[]){zero, next},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(trace.builder)}, 2);
    done = LLVMBuildOr(trace.builder, done, LLVMBuildICmp(trace.builder, LLVMIntEQ, next, count, ""), "");
    LLVMBuildCondBr(trace.builder, done, exit.block, head.block);

    for (uint32_t i = first; i < b->pass->loop_ends[first]; i++) // What a step worked out on the way is gone.
        if (b->pass->code.items[i].wanted)
            b->written[b->pass->code.items[i].results[0]] = false;
    arrive(b, &loop.carries, exit);
}

// Pixels that are done keep their carries, so the rest of a step is harmless and an UNTIL can wait for its end.
static void build_jump(builder *b, const decoded *it, open_loop *loop) {
    LLVMValueRef holds = holds_in(value_of(b, it->operands[0]), it->op == VVM_UNTIL);
    if (it->op == VVM_UNTIL) {
        loop->done = LLVMBuildOr(trace.builder, loop->done, holds, "");
        return;
    }
    LLVMBasicBlockRef rest = new_block(b);
    approach(b, &loop->carries, loop->latch);
    LLVMBuildCondBr(trace.builder, holds, rest, loop->latch.block);
    LLVMPositionBuilderAtEnd(trace.builder, rest);
}

// The recursion is as deep as loops are nested.
static void build_code(builder *b, uint32_t first, uint32_t end, open_loop *around) {
    for (uint32_t at = first; at < end; at = b->pass->loop_ends[at] ? b->pass->loop_ends[at] : at + 1) {
        const decoded *it = &b->pass->code.items[at];
        if (it->caches && !around && it->op != VVM_LOOP)
            continue;
        if (it->op == VVM_LOOP) {
            build_loop(b, at);
        } else if (around && it->shape->role == VVM_ROLE_JUMP) {
            build_jump(b, it, around);
        } else {
            lane operands[4] = {0};
            for (unsigned i = 0; i < it->shape->operands; i++)
                operands[i] = value_of(b, it->operands[i]);
            set(b, it->results[0],
                trace_op(it->op, it->p, it->immediates, operands[0], operands[1], operands[2], operands[3]));
        }
    }
}

static void store_results(builder *b, bool wide) {
    for (uint32_t index = 0; index < b->pass->register_count; index++) {
        if (!b->written[index] || !b->live[index] || (find(b, index).bank >= BANK_WIDE) != wide)
            continue;
        for (unsigned i = 0; i < vectors_of(b, index); i++)
            LLVMSetAlignment(
                LLVMBuildStore(trace.builder, trace_vector(b->values[index], i), address_of(b, index, i, trace.ints)),
                sizeof(uint32_t));
    }
}

static void describe(const builder *b, const jit_run *run, jit_block *record, uint16_t *registers) {
    const decoded *code = b->pass->code.items;
    *record = (jit_block){.start = (uint32_t)(code[run->first].start - b->pass->image->code),
                          .words = (uint32_t)(code[run->end - 1].end - code[run->first].start)};
    for (uint32_t i = run->first; i < run->end; i++)
        *(run->is_loop ? &record->caches : &record->skips) |= (uint16_t)code[i].caches;
    for (int writes = 0; writes < 2; writes++) {
        for (uint32_t i = 0; i < b->pass->register_count; i++) {
            if (find(b, i).bank < BANK_WIDE || !(writes ? b->written[i] && b->live[i] : b->read[i]))
                continue;
            *registers++ = (uint16_t)i;
            ++*(writes ? &record->outputs : &record->inputs);
            record->fills_caches |= writes && find(b, i).bank > BANK_WIDE;
        }
    }
}

LLVMValueRef kernel_build(const jit_run *run, const char *name, jit_block *record, uint16_t *registers) {
    const uint32_t count = run->of->register_count;
    LLVMContextRef context = LLVMGetModuleContext(trace.module);
    builder b = {run->of,
                 .word = LLVMInt32TypeInContext(context),
                 .vectors = run->is_loop ? VVM_BLOCK_LANES : 2,
                 ARENA_NEW(trace.memory, lane, count),
                 ARENA_NEW(trace.memory, bool, count),
                 ARENA_NEW(trace.memory, bool, count),
                 blocks_live_at(trace.memory, run->of, run->end)};
    LLVMTypeRef size = LLVMIntTypeInContext(context, 8 * sizeof(size_t));
    LLVMTypeRef parameters[] = {LLVMPointerType(LLVMPointerType(LLVMInt8TypeInContext(context), 0), 0), size, size};
    b.function = LLVMAddFunction(
        trace.module, name, LLVMFunctionType(LLVMVoidTypeInContext(context), parameters, COUNT_OF(parameters), false));
    b.registers = LLVMGetParam(b.function, 0);
    LLVMBasicBlockRef entry = new_block(&b), pixels = new_block(&b);
    LLVMPositionBuilderAtEnd(trace.builder, entry);
    LLVMBuildBr(trace.builder, pixels);
    LLVMPositionBuilderAtEnd(trace.builder, pixels);
    b.offset = LLVMBuildPhi(trace.builder, size, "");

    build_code(&b, run->first, run->end, NULL);
    store_results(&b, true);
    LLVMValueRef next = LLVMBuildAdd(trace.builder, b.offset,
                                     number(size, b.vectors * sizeof(uint32_t) * LLVMGetVectorSize(trace.ints)), "");
    LLVMAddIncoming(b.offset, (LLVMValueRef[]){LLVMGetParam(b.function, 1), next},
                    (LLVMBasicBlockRef[]){entry, LLVMGetInsertBlock(trace.builder)}, 2);
    LLVMBasicBlockRef last = new_block(&b);
    LLVMBuildCondBr(trace.builder, LLVMBuildICmp(trace.builder, LLVMIntULT, next, LLVMGetParam(b.function, 2), ""),
                    pixels, last);
    LLVMPositionBuilderAtEnd(trace.builder, last);
    store_results(&b, false); // Every pixel needed a narrow register as it was before the run.
    LLVMBuildRetVoid(trace.builder);
    describe(&b, run, record, registers);
    return b.function;
}
