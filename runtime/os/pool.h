// A pool of threads that stay alive between jobs, so that starting one costs little.
#pragma once

typedef struct thread_pool thread_pool;

// `count` is at least 1, and includes the caller. Returns NULL if the system has too few threads or too little memory.
thread_pool *pool_open(unsigned count);

// Runs the job once on each of the pool's workers, the caller being worker 0, and returns when all have finished.
// The pool is untyped so that this can be the callback of code that knows nothing of threads.
void pool_run(void *pool, void (*job)(void *argument, unsigned worker), void *argument);

// Accepts NULL.
void pool_close(thread_pool *pool);
