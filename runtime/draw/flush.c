// A float below 1e-38 can cost a hundred times an ordinary one, and a fading trail is full of them. The cpu back end
// treats them as 0, as a GPU does.
#include "runtime/draw/vm.h"

#include "runtime/os/pool.h"

#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
enum { FLUSHING = 0x8040 }; // Both results and operands.
static uint64_t get_mode(void) { return _mm_getcsr(); }
static void set_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { FLUSHING = 1 << 24 };
static uint64_t get_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void set_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
enum { FLUSHING = 0 };
static uint64_t get_mode(void) { return 0; }
static void set_mode(uint64_t mode) { (void)mode; }
#endif

typedef struct {
    void (*job)(void *argument, unsigned worker);
    void *argument;
} task;

static void work(void *argument, unsigned worker) {
    const task *own = argument;
    const uint64_t before = get_mode();
    set_mode(before | FLUSHING);
    own->job(own->argument, worker);
    set_mode(before);
}

void flush_run(void *pool, void (*job)(void *argument, unsigned worker), void *argument) {
    pool_run(pool, work, &(task){job, argument});
}
