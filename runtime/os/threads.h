// Threads, and the monitor (a lock with a condition variable) through which they share state.
#pragma once

#include <stdbool.h>
#include <uv.h>

typedef struct {
    uv_thread_t id;
    bool running;
} os_thread;

// Returns false if the system has no thread to give. Signals such as Ctrl-C are never delivered to the new thread.
bool thread_start(os_thread *self, void (*work)(void *), void *argument);
// Waits for the thread to end. Does nothing if it was never started, or has been joined already.
void thread_join(os_thread *self);
// The thread that calls, which can later be recognised by thread_is_current.
os_thread thread_current(void);
bool thread_is_current(const os_thread *self);

// It must not move between monitor_open and monitor_close.
typedef struct {
    uv_mutex_t lock;
    uv_cond_t changed;
} monitor;

void monitor_open(monitor *self);
void monitor_close(monitor *self);
static inline void monitor_enter(monitor *self) { uv_mutex_lock(&self->lock); }
static inline void monitor_leave(monitor *self) { uv_mutex_unlock(&self->lock); }
// Wakes every thread that is waiting.
static inline void monitor_notify(monitor *self) { uv_cond_broadcast(&self->changed); }
// Both leave the monitor while they wait. They may return for no reason, so the caller checks its condition again.
static inline void monitor_wait(monitor *self) { uv_cond_wait(&self->changed, &self->lock); }
void monitor_wait_for(monitor *self, double seconds);
