#include "ir/base/seconds.h"

#include "ir/base/text.h"
#include "ir/base/vec.h"

#include <math.h>
#include <string.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static const char *past_spaces(const char *at) { return at + strspn(at, " \t"); }

// The take_ functions move *at past what they match, and past any spaces before it. `word` is in lower case.
static bool take_word(const char **at, const char *word) {
    const char *next = past_spaces(*at);
    for (; *word; word++, next++)
        if ((is_letter(*next) ? *next | 0x20 : *next) != *word)
            return false;
    if (is_letter(next[-1]) && is_letter(*next))
        return false;
    *at = next;
    return true;
}

static bool take_amount(const char **at, double *out) {
    char *end = NULL;
    const double amount = text_to_double(*at, &end);
    if (end == *at || !isfinite(amount) || amount < 0)
        return false;
    *at = end;
    *out = amount;
    return true;
}

// Returns the unit in seconds, or 0 if there is none.
static double take_unit(const char **at) {
    static const struct {
        const char *names[5];
        double seconds;
    } units[] = {{{"ms"}, 0.001},
                 {{"s", "sec", "secs", "second", "seconds"}, 1},
                 {{"m", "min", "mins", "minute", "minutes"}, 60},
                 {{"h", "hr", "hrs", "hour", "hours"}, 3600},
                 {{"d", "day", "days"}, SECONDS_A_DAY}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (size_t k = 0; k < COUNT_OF(units[i].names) && units[i].names[k]; k++)
            if (take_word(at, units[i].names[k]))
                return units[i].seconds;
    return 0;
}

const char *seconds_read_length(const char *typed, double *out) {
    double part = 0;
    if (!take_amount(&typed, out))
        return NULL;
    int colons = 0;
    while (take_word(&typed, ":")) {
        if (++colons > 2 || !take_amount(&typed, &part) || part >= 60)
            return NULL;
        *out = 60 * *out + part;
    }
    double unit = colons ? 0 : take_unit(&typed);
    *out *= unit > 0 ? unit : 1;
    for (const char *next = typed; unit > 0 && take_amount(&next, &part); typed = next) {
        const double smaller = take_unit(&next);
        if (!(smaller > 0 && smaller < unit))
            break;
        unit = smaller;
        *out += part * unit;
    }
    return isfinite(*out) ? typed : NULL;
}

// Takes two digits that follow one of the marks.
static bool take_pair(const char **at, const char *marks, unsigned *out) {
    const char *mark = *at;
    if (!*mark || !strchr(marks, *mark) || !is_digit(mark[1]) || !is_digit(mark[2]))
        return false;
    *out = 10U * (unsigned)(mark[1] - '0') + (unsigned)(mark[2] - '0');
    *at += 3;
    return true;
}

const char *seconds_read_time_of_day(const char *typed, time_of_day *out) {
    const bool is_noon = take_word(&typed, "noon");
    if (is_noon || take_word(&typed, "midnight")) {
        *out = (time_of_day){.minute = is_noon ? MINUTES_A_DAY / 2 : 0};
        return typed;
    }
    const char *const first = typed = past_spaces(typed);
    unsigned hour = 0, minute = 0, second = 0;
    while (is_digit(*typed) && typed < first + 4)
        hour = 10 * hour + (unsigned)(*typed++ - '0');
    if (typed > first + 2) {
        minute = hour % 100;
        hour /= 100;
    } else if (take_pair(&typed, ":.hH", &minute)) {
        take_pair(&typed, ":", &second); // A spreadsheet adds ":00".
    } else if (typed > first) {
        take_word(&typed, "h");
    }
    if (typed == first || is_digit(*typed) || minute > 59 || second)
        return NULL;
    const bool is_am = take_word(&typed, "am") || take_word(&typed, "a.m."),
               is_pm = !is_am && (take_word(&typed, "pm") || take_word(&typed, "p.m.")), has_suffix = is_am || is_pm;
    if (has_suffix ? hour < 1 || hour > 12 : 60 * hour + minute > MINUTES_A_DAY)
        return NULL;
    *out = (time_of_day){(60 * (has_suffix ? hour % 12 + 12U * is_pm : hour) + minute) % MINUTES_A_DAY, has_suffix,
                         !has_suffix && *first != '0' && hour <= 12};
    return typed;
}
