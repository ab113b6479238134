// volta-jit VERSION ENGINE: reads a VM image of floats, and writes machine code for its span code; see jit_product.h.
//
// It is a program of its own, so that LLVM's memory goes when it has finished, a caller can drop it at any moment, and
// nothing that happens to it can stop a show.
#include "tools/jit/kernel.h"
#include "tools/jit/link.h"

#include <llvm-c/TargetMachine.h>
#include <stdio.h>
#include <string.h>

// Functions are compiled in batches of about this many instructions, which bounds LLVM's memory.
enum { BATCH = 400 };

static const struct engine {
    const char *name, *features; // No more than the interpreter's engine of that name needs.
    unsigned lanes;
} engines[] = {{"avx512", "+avx512f,+avx512cd,+avx512bw", 16}, {"avx2", "+avx2", 8}, {"neon", "+neon", 4}};

typedef struct {
    arena memory, *scratch; // The second is for one run.
    uint32_t next;          // The first run that has yet to be compiled.
    const struct engine *engine;
    LLVMTargetMachineRef machine;
    char *processor;
    jit_runs runs;
    jit_block *blocks;
    code_words registers;
    text out;
    const char *failure;
} job;

static void set_attributes(const job *self, LLVMValueRef function) {
    LLVMContextRef context = LLVMGetModuleContext(trace.module);
    const char *const settings[][2] = {{"tune-cpu", self->processor}, {"prefer-vector-width", "512"}};
    const LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        LLVMAddAttributeAtIndex(function, whole,
                                LLVMCreateStringAttribute(context, settings[i][0], (unsigned)strlen(settings[i][0]),
                                                          settings[i][1], (unsigned)strlen(settings[i][1])));
    LLVMAddAttributeAtIndex(
        function, whole,
        LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName("nounwind", strlen("nounwind")), 0));
}

static void emit_module(job *self) {
    LLVMMemoryBufferRef file;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(self->machine, trace.module, LLVMObjectFile, &message, &file)) {
        self->failure = "LLVM cannot compile for this processor";
        LLVMDisposeMessage(message);
        return;
    }
    if (!link_object(LLVMGetBufferStart(file), &self->out, self->blocks))
        self->failure = "LLVM made code that cannot be linked";
    LLVMDisposeMemoryBuffer(file);
}

static void add_run(job *self) {
    const jit_run *run = &self->runs.items[self->next];
    jit_block *record = &self->blocks[self->next];
    uint16_t *registers = ARENA_NEW(self->scratch, uint16_t, 2 * (size_t)run->of->register_count);
    set_attributes(self, kernel_build(run, text_format(self->scratch, "b%u", self->next), record, registers));
    record->first_register = self->registers.count;
    for (int i = 0; i < record->inputs + record->outputs; i++)
        VEC_PUSH(&self->memory, self->registers, registers[i]);
}

static void compile_batch(job *self) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    trace = (trace_target){self->scratch, LLVMModuleCreateWithNameInContext("", context),
                           LLVMCreateBuilderInContext(context),
                           LLVMVectorType(LLVMInt32TypeInContext(context), self->engine->lanes),
                           LLVMVectorType(LLVMFloatTypeInContext(context), self->engine->lanes)};
    for (uint32_t length = 0; self->next < self->runs.count && length < BATCH; self->next++) {
        add_run(self);
        arena_release(self->scratch);
        length += self->runs.items[self->next].end - self->runs.items[self->next].first;
    }
    emit_module(self);
    LLVMDisposeBuilder(trace.builder);
    LLVMDisposeModule(trace.module);
    LLVMContextDispose(context);
}

static void write_product(job *self) {
    text *out = &self->out;
    text_append(out, (const char[JIT_ALIGNMENT]){0}, -out->length % JIT_ALIGNMENT);
    jit_header header = {.blocks = self->runs.count, .blocks_start = (uint32_t)out->length};
    text_append(out, self->blocks, header.blocks * sizeof(jit_block));
    text_append(out, self->registers.items, self->registers.count * sizeof(uint16_t));
    header.bytes = (uint32_t)out->length;
    memcpy(out->bytes, &header, sizeof header);
    if (fwrite(out->bytes, 1, out->length, stdout) != out->length || fflush(stdout))
        self->failure = "cannot write the code";
}

// The image comes from the caller's own compiler, and without its pictures, so it is not verified.
static void compile(void *argument) {
    job *self = argument;
    text bytes = {.memory = &self->memory};
    char chunk[1 << 16];
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, stdin));)
        text_append(&bytes, chunk, count);
    vvm_image image;
    if (bytes.length < sizeof(vvm_header) || !vvm_image_open(&image, bytes.bytes) ||
        (const char *)image.data > bytes.bytes + bytes.length) {
        self->failure = "its input is not an image";
        return;
    }
    text_append(&self->out, &(jit_header){0}, sizeof(jit_header));
    self->scratch = arena_scratch(&self->memory);
    self->runs = blocks_find(&self->memory, &image);
    self->blocks = ARENA_NEW(&self->memory, jit_block, self->runs.count);
    while (self->next < self->runs.count && !self->failure)
        compile_batch(self);
    if (!self->failure)
        write_product(self);
}

static LLVMTargetMachineRef open_machine(const struct engine *engine) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    char *triple = LLVMGetDefaultTargetTriple();
    LLVMTargetRef target = NULL;
    LLVMGetTargetFromTriple(triple, &target, NULL);
    LLVMTargetMachineRef machine = target
                                       ? LLVMCreateTargetMachine(target, triple, "generic", engine->features,
                                                                 LLVMCodeGenLevelLess, LLVMRelocPIC, LLVMCodeModelSmall)
                                       : NULL;
    LLVMDisposeMessage(triple);
    return machine;
}

int main(int count, char **arguments) {
    job self = {.out.memory = &self.memory};
    for (size_t i = 0; i < COUNT_OF(engines) && count == 3 && !strcmp(arguments[1], VOLTA_VERSION); i++)
        self.engine = strcmp(arguments[2], engines[i].name) ? self.engine : &engines[i];
    self.machine = self.engine ? open_machine(self.engine) : NULL;
    if (!self.machine) {
        (void)fputs("volta-jit " VOLTA_VERSION " is run by voltac and libvolta of the same version.\n", stderr);
        return 2;
    }
    self.processor = LLVMGetHostCPUName();
    if (!arena_guard(&self.memory, compile, &self))
        self.failure = "there is not enough memory";
    if (self.failure)
        (void)fprintf(stderr, "volta-jit: %s, so the interpreter goes on\n", self.failure);
    LLVMDisposeMessage(self.processor);
    LLVMDisposeTargetMachine(self.machine);
    arena_release(&self.memory);
    return self.failure != NULL;
}
