#include "runtime/live/schedule.h"

#include "ir/base/seconds.h"

#include <math.h>

static unsigned minute_of(double day) { return (unsigned)((day + SCHEDULE_ON_TIME) / 60) % MINUTES_A_DAY; }
static unsigned minutes_between(unsigned from, unsigned until) {
    return (until + MINUTES_A_DAY - from) % MINUTES_A_DAY;
}

bool schedule_is_due(const schedule *self, int entry, double day) {
    const playlist_entry *asked = &self->entries.items[entry];
    return asked->from == asked->until ||
           minutes_between(asked->from, minute_of(day)) < minutes_between(asked->from, asked->until);
}

bool schedule_is_unchanged(const schedule *self, double day, double other_day) {
    for (int i = 0; i < (int)self->entries.count; i++)
        if (schedule_is_due(self, i, day) != schedule_is_due(self, i, other_day))
            return false;
    return true;
}

int schedule_next(const schedule *self, int entry, double day) {
    const int count = (int)self->entries.count;
    for (int i = entry + 1; i <= entry + count; i++)
        if (schedule_is_due(self, i % count, day))
            return i % count;
    return SCHEDULE_NOTHING;
}

static double usual_length(const schedule *self, int entry) {
    return self->entries.items[entry].seconds < 0 ? self->every : self->entries.items[entry].seconds;
}

double schedule_length(const schedule *self, int entry, double day) {
    if (entry == SCHEDULE_NOTHING ||
        (self->entries.items[entry].seconds < 0 && schedule_next(self, entry, day) == entry))
        return INFINITY;
    return usual_length(self, entry);
}

// The show's time at which an entry's hours last began or ended, or 0 if that was before the show.
static double last_change(const schedule *self, double now, double day) {
    const unsigned minute = minute_of(day);
    double ago = INFINITY;
    VEC_EACH (entry, self->entries)
        if (entry->from != entry->until)
            ago = fmin(ago, fmin(minutes_between(entry->from, minute), minutes_between(entry->until, minute)));
    return fmax(now - remainder(day - 60.0 * minute, SECONDS_A_DAY) - 60 * ago, 0);
}

schedule_turn schedule_turn_at(const schedule *self, double now, double day) {
    schedule_turn turn = {schedule_next(self, SCHEDULE_NOTHING, day), last_change(self, now, day)};
    double round = 0;
    for (int i = 0; i < (int)self->entries.count; i++)
        round += schedule_is_due(self, i, day) ? usual_length(self, i) : 0;
    if (!(round > 0) || isinf(schedule_length(self, turn.entry, day)))
        return turn;
    now += SCHEDULE_ON_TIME;
    turn.begins += round * fmax(floor((now - turn.begins) / round), 0);
    for (uint32_t i = 0; i < self->entries.count && now >= turn.begins + usual_length(self, turn.entry); i++)
        turn = (schedule_turn){schedule_next(self, turn.entry, day), turn.begins + usual_length(self, turn.entry)};
    return turn;
}

double schedule_total(const schedule *self) {
    double total = 0;
    for (int i = 0; i < (int)self->entries.count; i++)
        total += usual_length(self, i);
    return total;
}
