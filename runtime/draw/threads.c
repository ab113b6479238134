// Each side waits for a counter that the other raises: awake at first, since passes follow each other closely, and
// then asleep.
#include "runtime/draw/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

// Some tens of microseconds: about what it costs to wake a sleeping thread.
enum { LOOKS_BEFORE_SLEEP = 200 };

typedef struct {
    atomic_uint value;
    pthread_mutex_t lock;
    pthread_cond_t raised;
} counter;

typedef struct {
    thread_pool *pool;
    pthread_t thread;
} helper;

struct thread_pool {
    counter started, finished;     // Jobs so far.
    atomic_uint busy;              // Helpers still at the current job.
    void (*job)(void *, unsigned); // NULL tells the helpers to leave.
    void *argument;
    unsigned helper_count;
    helper helpers[];
};

static unsigned raise_counter(counter *count) {
    pthread_mutex_lock(&count->lock);
    unsigned value = ++count->value;
    pthread_mutex_unlock(&count->lock);
    pthread_cond_broadcast(&count->raised);
    return value;
}

static void await_counter(counter *count, unsigned value) {
    for (int look = 0; look < LOOKS_BEFORE_SLEEP; look++) {
        if (count->value == value)
            return;
        sched_yield(); // With more threads than cores, the one that we wait for may need this core.
    }
    pthread_mutex_lock(&count->lock);
    while (count->value != value)
        pthread_cond_wait(&count->raised, &count->lock);
    pthread_mutex_unlock(&count->lock);
}

static void *serve(void *argument) {
    helper *self = argument;
    thread_pool *pool = self->pool;
    for (unsigned round = 1;; round++) {
        await_counter(&pool->started, round);
        if (!pool->job)
            return NULL;
        pool->job(pool->argument, (unsigned)(self - pool->helpers) + 1);
        if (--pool->busy == 0)
            raise_counter(&pool->finished);
    }
}

thread_pool *threads_open(unsigned count) {
    thread_pool *pool = calloc(1, sizeof *pool + count * sizeof(helper));
    if (!pool)
        return NULL;
    pool->started = pool->finished = (counter){.lock = PTHREAD_MUTEX_INITIALIZER, .raised = PTHREAD_COND_INITIALIZER};
    for (; pool->helper_count + 1 < count; pool->helper_count++) {
        helper *next = &pool->helpers[pool->helper_count];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, serve, next)) {
            threads_close(pool);
            return NULL;
        }
    }
    return pool;
}

void threads_run(void *pool, void (*job)(void *argument, unsigned worker), void *argument) {
    thread_pool *self = pool;
    if (!self->helper_count) {
        job(argument, 0);
        return;
    }
    self->job = job;
    self->argument = argument;
    self->busy = self->helper_count;
    unsigned round = raise_counter(&self->started);
    job(argument, 0);
    await_counter(&self->finished, round);
}

void threads_close(thread_pool *pool) {
    if (!pool)
        return;
    pool->job = NULL;
    raise_counter(&pool->started);
    for (unsigned i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i].thread, NULL);
    free(pool);
}
