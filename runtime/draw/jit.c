// A thread waits for the compiler's output, so that a machine changes over even in the middle of a long tick.
#define _GNU_SOURCE // For dladdr, memfd_create and pipe2.
#include "runtime/draw/jit.h"

#include "tools/jit/product.h"
#include "vm/machine.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct jit {
    vvm *machine;
    char path[PATH_MAX];
    bool started, listening;
    pid_t compiler;
    FILE *output;
    pthread_t listener;
    atomic_bool heard; // All of the output, or all that there will be.
    uint8_t *product;
    size_t product_bytes;
    vvm_block *blocks;
    const vvm_block **by_word;
};

static bool try_folder(jit *self, const char *beside, const char *way) {
    const char *slash = strrchr(beside, '/');
    const int length =
        slash ? snprintf(self->path, sizeof self->path, "%.*s/%s/volta-jit", (int)(slash - beside), beside, way) : 0;
    return length > 0 && length < (int)sizeof self->path && !access(self->path, X_OK);
}

// It lies beside voltac, which libvolta finds from where it was installed itself.
static bool find_compiler(jit *self) {
    const char *named = getenv("VOLTA_JIT");
    if (named)
        return snprintf(self->path, sizeof self->path, "%s", named) > 0 && !access(self->path, X_OK);
    static const char anchor;
    Dl_info own, program;
    char file[PATH_MAX];
    if (!dladdr(&anchor, &own) ||
        !dladdr((const void *)getauxval(AT_PHDR), &program)) // NOLINT(performance-no-int-to-ptr)
        return false;
    const bool is_library = own.dli_fbase != program.dli_fbase;
    return realpath(is_library ? own.dli_fname : "/proc/self/exe", file) &&
           try_folder(self, file, is_library ? VOLTA_LIBRARY_TO_PROGRAMS : ".");
}

jit *jit_open(vvm *machine) {
    const uint32_t lanes = machine->config.engine->lanes;
    jit *self = lanes > 1 && machine->span >= VVM_BLOCK_LANES * lanes ? calloc(1, sizeof *self) : NULL;
    if (self && find_compiler(self)) {
        self->machine = machine;
        return self;
    }
    free(self);
    return NULL;
}

// The memory is never both writable and executable.
static bool read_product(jit *self) {
    jit_header header;
    if (fread(&header, sizeof header, 1, self->output) != 1 || header.bytes < sizeof header)
        return false;
    uint8_t *product = mmap(NULL, header.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (product == MAP_FAILED)
        return false;
    self->product = memcpy(product, &header, sizeof header);
    self->product_bytes = header.bytes;
    const size_t rest = header.bytes - sizeof header;
    if (fread(product + sizeof header, 1, rest, self->output) != rest)
        return false;
    __builtin___clear_cache((char *)product, (char *)product + header.bytes);
    return !mprotect(product, header.bytes, PROT_READ | PROT_EXEC);
}

static void install(jit *self) {
    const jit_header *header = (const jit_header *)self->product;
    const jit_block *records = (const jit_block *)(self->product + header->blocks_start);
    const uint16_t *registers = (const uint16_t *)(records + header->blocks);
    self->blocks = calloc(header->blocks + 1, sizeof *self->blocks);
    self->by_word = calloc(VVM_COUNT(&self->machine->image, CODE) + 1, sizeof(const vvm_block *));
    if (!self->blocks || !self->by_word)
        return;
    for (uint32_t i = 0; i < header->blocks; i++) {
        const jit_block *record = &records[i];
        const uint8_t *entry = self->product + record->entry;
        self->blocks[i] = (vvm_block){NULL,
                                      registers + record->first_register,
                                      record->inputs,
                                      record->outputs,
                                      record->skips,
                                      record->caches,
                                      record->fills_caches,
                                      record->words};
        memcpy((void *)&self->blocks[i].run, (const void *)&entry, sizeof entry);
        self->by_word[record->start] = &self->blocks[i];
    }
    __atomic_store_n(&self->machine->blocks, self->by_word, __ATOMIC_RELEASE);
}

static void *listen_to_compiler(void *argument) {
    jit *self = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL); // They are the host's, and would cut a read short.
    if (read_product(self))
        install(self);
    self->heard = true;
    return NULL;
}

// The image's pictures and names are of no use to the compiler.
static int file_of_image(const vvm_image *image) {
    const size_t bytes = (size_t)(image->data - (const uint8_t *)image->header);
    const int file = memfd_create("image", MFD_CLOEXEC);
    if (file < 0 || pwrite(file, image->header, bytes, 0) == (ssize_t)bytes)
        return file;
    close(file);
    return -1;
}

static void spawn(jit *self, int input, int output) {
    char version[] = VOLTA_VERSION, engine[16];
    (void)snprintf(engine, sizeof engine, "%s", self->machine->config.engine->name);
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions))
        return;
    if (posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
        posix_spawn(&self->compiler, self->path, &actions, NULL, (char *[]){self->path, version, engine, NULL},
                    environ))
        self->compiler = 0;
    posix_spawn_file_actions_destroy(&actions);
}

void jit_start(jit *self) {
    int ends[2];
    if (self->started || pipe2(ends, O_CLOEXEC))
        return;
    self->started = true;
    const int input = file_of_image(&self->machine->image);
    if (input >= 0) {
        spawn(self, input, ends[1]);
        close(input);
    }
    close(ends[1]);
    self->output = fdopen(ends[0], "r");
    if (!self->output)
        close(ends[0]);
    self->listening = self->output && !pthread_create(&self->listener, NULL, listen_to_compiler, self);
}

// A host that reaps every child may have taken this one, and its number may then be another's.
static void end_compiler(jit *self) {
    if (self->compiler && !waitpid(self->compiler, NULL, WNOHANG) && !kill(self->compiler, SIGKILL))
        while (waitpid(self->compiler, NULL, 0) < 0 && errno == EINTR)
            continue;
    self->compiler = 0;
}

static void stop_listening(jit *self) {
    if (self->listening)
        pthread_join(self->listener, NULL);
    if (self->output)
        (void)fclose(self->output);
    self->listening = false;
    self->output = NULL;
}

bool jit_poll(jit *self, bool wait) {
    if (wait || self->heard) {
        stop_listening(self);
        end_compiler(self);
    }
    return __atomic_load_n(&self->machine->blocks, __ATOMIC_ACQUIRE);
}

void jit_close(jit *self) {
    if (!self)
        return;
    end_compiler(self);
    stop_listening(self);
    if (self->product)
        munmap(self->product, self->product_bytes);
    free(self->blocks);
    free((void *)self->by_word);
    free(self);
}
