// Files are polled by name, which sees every way of saving, on every file system.
#include "runtime/live/loader.h"

#include "runtime/media/files.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    POLL_NANOSECONDS = 4000000,
    // Polls for which a change must stand. An editor empties a file or moves it aside just before it writes it.
    STEADY_POLLS = 1,
    MISSING_POLLS = 50,
};

// The thread's own.
typedef struct {
    arena memory;
    VEC(assets_sighting) files;
    uint64_t pending; // The sum of the stamps, while they differ from those that were read.
    unsigned polls;
} watch;

typedef struct {
    live_order order;
    uint64_t ordered, met; // Counts of orders.
    live_take *done;
    watch watched;
} loader_slot;

struct live_loader {
    const live_setup *setup;
    play_shelf shelf;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake, settled;
    bool closing;
    loader_slot slots[LOADER_SLOTS];
};

static bool has_been_saved(watch *watched) {
    uint64_t sum = 0;
    bool changed = false, vanished = false;
    VEC_EACH (file, watched->files) {
        uint64_t stamp = files_stamp(file->path);
        sum += stamp;
        changed |= stamp != file->stamp;
        vanished |= !stamp && file->stamp;
    }
    watched->polls = changed && sum == watched->pending ? watched->polls + 1 : 0;
    watched->pending = sum;
    return watched->polls >= (vanished ? MISSING_POLLS : STEADY_POLLS);
}

typedef struct {
    watch *watched;
    const live_take *take;
} copying;

static void copy_sightings(void *argument) {
    const copying *job = argument;
    arena *memory = &job->watched->memory;
    VEC_EACH (file, job->take->program.assets.sightings)
        VEC_PUSH(memory, job->watched->files, (assets_sighting){text_format(memory, "%s", file->path), file->stamp});
}

static live_take *load_and_watch(live_loader *self, watch *watched, const live_order *order) {
    live_take *take = *order->path ? take_load(self->setup, order, &self->shelf) : NULL;
    arena_release(&watched->memory);
    *watched = (watch){0};
    if (take)
        arena_guard(&watched->memory, copy_sightings, &(copying){watched, take});
    if (take && take->ready) // A broken edit may not have got as far as asking for its files.
        shelf_sweep(&self->shelf);
    return take;
}

// The lock is held, but not while anything slow is done.
static void serve(live_loader *self, loader_slot *slot) {
    live_order order = slot->order;
    const uint64_t number = slot->ordered;
    const bool is_new = slot->met != number;
    order.afresh &= is_new;
    order.unbudgeted &= is_new;
    pthread_mutex_unlock(&self->lock);
    bool due = is_new || has_been_saved(&slot->watched);
    live_take *take = due ? load_and_watch(self, &slot->watched, &order) : NULL;
    pthread_mutex_lock(&self->lock);
    if (!due)
        return;
    live_take *unwanted = slot->ordered == number ? slot->done : take;
    slot->done = slot->ordered == number ? take : slot->done;
    slot->met = number;
    pthread_cond_broadcast(&self->settled);
    take_close(unwanted);
}

static bool has_orders(const live_loader *self) {
    bool any = false;
    for (unsigned i = 0; i < LOADER_SLOTS; i++)
        any |= self->slots[i].met != self->slots[i].ordered;
    return any;
}

static void *work(void *argument) {
    live_loader *self = argument;
    pthread_mutex_lock(&self->lock);
    while (!self->closing) {
        for (unsigned i = 0; i < LOADER_SLOTS; i++)
            serve(self, &self->slots[i]);
        struct timespec then;
        clock_gettime(CLOCK_MONOTONIC, &then);
        then.tv_sec += (then.tv_nsec + POLL_NANOSECONDS) / 1000000000;
        then.tv_nsec = (then.tv_nsec + POLL_NANOSECONDS) % 1000000000;
        if (!has_orders(self) && !self->closing)
            pthread_cond_timedwait(&self->wake, &self->lock, &then);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

live_loader *loader_open(const live_setup *setup) {
    live_loader *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    *self = (live_loader){.setup = setup, .lock = PTHREAD_MUTEX_INITIALIZER, .settled = PTHREAD_COND_INITIALIZER};
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&self->wake, &steady);
    pthread_condattr_destroy(&steady);
    if (!pthread_create(&self->thread, NULL, work, self))
        return self;
    free(self);
    return NULL;
}

void loader_order(live_loader *self, unsigned slot, const live_order *order) {
    pthread_mutex_lock(&self->lock);
    self->slots[slot].order = *order;
    self->slots[slot].ordered++;
    live_take *stale = self->slots[slot].done;
    self->slots[slot].done = NULL;
    pthread_cond_signal(&self->wake);
    pthread_mutex_unlock(&self->lock);
    take_close(stale);
}

live_take *loader_collect(live_loader *self, unsigned slot) {
    pthread_mutex_lock(&self->lock);
    live_take *take = self->slots[slot].done;
    self->slots[slot].done = NULL;
    pthread_mutex_unlock(&self->lock);
    return take;
}

void loader_settle(live_loader *self) {
    pthread_mutex_lock(&self->lock);
    while (has_orders(self))
        pthread_cond_wait(&self->settled, &self->lock);
    pthread_mutex_unlock(&self->lock);
}

void loader_close(live_loader *self) {
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_signal(&self->wake);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    for (unsigned i = 0; i < LOADER_SLOTS; i++) {
        take_close(self->slots[i].done);
        arena_release(&self->slots[i].watched.memory);
    }
    shelf_sweep(&self->shelf);
    free(self);
}
