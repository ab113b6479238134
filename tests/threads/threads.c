#include "runtime/os/pool.h"

#include <criterion/criterion.h>
#include <time.h>

enum { MOST_WORKERS = 5 };

static void count_visit(void *visits, unsigned worker) { ((unsigned *)visits)[worker]++; }

static void dawdle_then_count(void *visits, unsigned worker) {
    nanosleep(&(struct timespec){.tv_nsec = worker ? 20000000 : 0}, NULL);
    count_visit(visits, worker);
}

Test(threads, every_worker_does_every_job_once) {
    for (unsigned count = 1; count <= MOST_WORKERS; count++) {
        thread_pool *pool = pool_open(count);
        cr_assert(pool);
        unsigned visits[MOST_WORKERS] = {0};
        for (unsigned round = 1; round <= 100; round++) {
            pool_run(pool, count_visit, visits);
            for (unsigned worker = 0; worker < MOST_WORKERS; worker++)
                cr_assert_eq(visits[worker], worker < count ? round : 0);
        }
        pool_close(pool);
    }
}

Test(threads, sleepers_are_woken) {
    thread_pool *pool = pool_open(2);
    unsigned visits[2] = {0};
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    pool_run(pool, dawdle_then_count, visits);
    cr_assert(visits[0] == 1 && visits[1] == 1);
    pool_close(pool);
}
