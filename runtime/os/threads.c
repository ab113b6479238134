#include "runtime/os/threads.h"

#include <stdlib.h>

// A thread inherits its creator's mask. A fault's own signal stays open, so that a sanitizer can report it.
bool thread_start(os_thread *self, void (*work)(void *), void *argument) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (const int *fault = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, 0}; *fault; fault++)
        sigdelset(&blocked, *fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    self->running = !uv_thread_create(&self->id, work, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return self->running;
}

void thread_join(os_thread *self) {
    if (self->running)
        uv_thread_join(&self->id);
    self->running = false;
}

os_thread thread_current(void) { return (os_thread){.id = uv_thread_self()}; }

bool thread_is_current(const os_thread *self) { return uv_thread_equal(&self->id, &(uv_thread_t){uv_thread_self()}); }

// These allocate nothing, and so cannot fail, on any system that Volta runs on.
void monitor_open(monitor *self) {
    if (uv_mutex_init(&self->lock) || uv_cond_init(&self->changed))
        abort();
}

void monitor_close(monitor *self) {
    uv_cond_destroy(&self->changed);
    uv_mutex_destroy(&self->lock);
}

void monitor_wait_for(monitor *self, double seconds) {
    (void)uv_cond_timedwait(&self->changed, &self->lock, (uint64_t)(1e9 * seconds));
}
