#include "runtime/lights/wled_session.h"

#include "runtime/os/threads.h"

#include <stdlib.h>

enum { RETRY_SECONDS = 2 };

struct wled_session {
    const light_target *target;
    os_thread thread;
    atomic_bool leaving;
    monitor lock; // Guards the rest.
    bool asked, answered, switches_off;
    wled_layout layout; // It does not change once the controller has answered.
    failure fault;
};

static void work(void *argument) {
    wled_session *self = argument;
    monitor_enter(&self->lock);
    while (!self->leaving && !self->answered) {
        monitor_leave(&self->lock);
        failure fault = {0};
        const bool answered = wled_ask_layout(self->target, &self->leaving, &self->layout, &fault);
        monitor_enter(&self->lock);
        self->asked = true;
        self->answered = answered;
        self->fault = fault;
        monitor_notify(&self->lock);
        if (!answered && !self->leaving)
            monitor_wait_for(&self->lock, RETRY_SECONDS);
    }
    while (!self->leaving)
        monitor_wait(&self->lock);
    const bool switches_off = self->switches_off;
    monitor_leave(&self->lock);
    if (switches_off)
        (void)wled_switch_off(self->target, &(failure){0}); // A controller that has gone needs no switching off.
}

wled_session *wled_session_open(const light_target *target) {
    wled_session *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->target = target;
    monitor_open(&self->lock);
    if (thread_start(&self->thread, work, self))
        return self;
    wled_session_close(self);
    return NULL;
}

void wled_session_settle(wled_session *self) {
    monitor_enter(&self->lock);
    while (!self->asked)
        monitor_wait(&self->lock);
    monitor_leave(&self->lock);
}

const wled_layout *wled_session_layout(wled_session *self, failure *why) {
    monitor_enter(&self->lock);
    const wled_layout *layout = self->answered ? &self->layout : NULL;
    *why = self->fault;
    monitor_leave(&self->lock);
    return layout;
}

void wled_session_leave(wled_session *self, bool switches_off) {
    if (!self)
        return;
    monitor_enter(&self->lock);
    self->switches_off = switches_off;
    self->leaving = true;
    monitor_notify(&self->lock);
    monitor_leave(&self->lock);
}

void wled_session_close(wled_session *self) {
    if (!self)
        return;
    thread_join(&self->thread);
    monitor_close(&self->lock);
    free(self->layout.places);
    free(self);
}
