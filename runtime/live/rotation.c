#include "runtime/live/rotation.h"

#include "runtime/os/files.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *last;
    char next[ROTATION_NAME_BYTES]; // The first name after `last`. If there is none, the first of all.
    int count;
} search;

static void offer_name(void *user, const char *name) {
    search *found = user;
    if (path_has_extension(name, ".volta") && (!found->count++ || (files_compare_names(found->next, found->last) <= 0 &&
                                                                   files_compare_names(name, found->last) > 0)))
        (void)snprintf(found->next, sizeof found->next, "%s", name);
}

// The folder is read each time, so programs may come and go. Returns false once all of them have been tried.
static bool order_next(live_rotation *self, live_show *show, unsigned deck) {
    search found = {.last = self->last};
    (void)files_list(self->folder, offer_name, &found);
    if (self->tries++ >= found.count)
        return false;
    char path[FILES_PATH_BYTES];
    memcpy(self->last, found.next, sizeof self->last);
    (void)snprintf(path, sizeof path, "%s%s%s", self->folder, *path_name(self->folder) ? "/" : "", self->last);
    json_object_clear(show->decks[deck].settings);
    show_load(show, deck, path, true);
    return true;
}

bool rotation_start(live_rotation *self, live_show *show) {
    while (order_next(self, show, DECK_A))
        if (show_commit(show, true))
            return true;
    return LIVE_FAIL(show->log, "file", "the folder '%s' has no .volta file that plays", self->folder);
}

void rotation_hurry(live_rotation *self) { self->since = self->stage == ROTATION_SHOWING ? -INFINITY : self->since; }

void rotation_hold(live_rotation *self, double now) {
    self->stage = ROTATION_SHOWING;
    self->since = now;
}

static void tend_loading(live_rotation *self, live_show *show, double now) {
    const live_deck *hidden = &show->decks[!self->shown];
    if (hidden->build && !hidden->error[0] && !strcmp(hidden->build->request.path, hidden->request.path)) {
        self->stage = ROTATION_FADING;
        self->since = now;
    } else if (hidden->error[0] && !order_next(self, show, !self->shown)) {
        show_load(show, !self->shown, "", true);
        rotation_hold(self, now);
    }
}

void rotation_tend(live_rotation *self, live_show *show, double now) {
    if (self->stage == ROTATION_SHOWING) { // A scene or a hand may have moved the fader, but never to an empty deck.
        const bool has_a = *show->decks[DECK_A].request.path, has_b = *show->decks[DECK_B].request.path;
        show->fader = has_a && has_b ? show->fader : has_b;
        self->shown = show->fader > 0.5;
    }
    if (self->stage == ROTATION_SHOWING && now >= self->since + self->every) {
        self->tries = 0;
        self->since = now;
        self->stage = order_next(self, show, !self->shown) ? ROTATION_LOADING : ROTATION_SHOWING;
    } else if (self->stage == ROTATION_LOADING) {
        tend_loading(self, show, now);
    }
    if (self->stage != ROTATION_FADING)
        return;
    const double done = self->fade > 0 ? fmin((now - self->since) / self->fade, 1) : 1;
    show->fader = self->shown ? 1 - done : done;
    if (done < 1)
        return;
    show_load(show, self->shown, "", true);
    self->shown = !self->shown;
    self->stage = ROTATION_SHOWING;
}
