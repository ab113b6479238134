// random_programs [--all] [--arithmetic] FIRST COUNT BACKEND...: holds the back ends to the reference on that many
// programs, from the seed FIRST on. They are bred from the library's examples, or with --arithmetic are free-form. It
// shrinks and prints each that a back end disagrees on, and with --all prints those that are refused or set aside too.
// Exit 1 is a disagreement, and 77 a back end that cannot run here.
#include "runtime/draw/executor.h"
#include "tests/random/arithmetic.h"
#include "tests/random/breed.h"
#include "tests/random/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 40, SKIPPED = 77 };

static const char *const fate_names[FATES] = {"agreed", "agreed with pixels excused", "too sensitive to judge",
                                              "disagreed"};
static const char *const discard_names[DISCARDS] = {"judged", "refused", "flat", "too costly", "with too many inputs"};

typedef struct {
    breed_stock rules;
    contender contenders[MOST_CONTENDERS];
    size_t count;
    unsigned programs[DISCARDS], fates[MOST_CONTENDERS][FATES];
    bool prints_all, arithmetic;
    uint32_t seed;
    arena scratch;            // For one seed.
    arithmetic_program grown; // The latest, if the programs are of that kind.
    trial failed;
} campaign;

static phrase *grow(campaign *c, uint32_t attempt) {
    if (!c->arithmetic)
        return breed_grow(&c->scratch, &c->rules, c->seed, attempt);
    c->grown = arithmetic_grow(&c->scratch, c->seed, attempt);
    return c->grown.root;
}

static text source_of(campaign *c, const phrase *root) {
    return c->arithmetic ? arithmetic_print(&c->scratch, &c->grown, root) : breed_print(&c->scratch, &c->rules, root);
}

static bool still_fails(void *user, const phrase *root) {
    campaign *c = user;
    trial again = c->failed;
    again.source = source_of(c, root);
    trial_run(&again);
    if (again.discarded || again.fates[0].is != DISAGREED)
        return false;
    c->failed = again;
    return true;
}

static void shrink_and_print(campaign *c, const trial *it, size_t who, phrase *root) {
    c->failed = *it;
    c->failed.contenders += who;
    c->failed.count = 1;
    c->failed.fates[0] = it->fates[who];
    if (it->fates[who].is == DISAGREED)
        phrase_shrink(root, still_fails, c);
    printf("-- seed %u, %s: %s\n-- voltac diff %s\n%s\n", c->seed, fate_names[it->fates[who].is],
           c->failed.fates[0].why.message, c->failed.fates[0].flags, c->failed.source.bytes);
    (void)fflush(stdout);
}

static trial arrange(campaign *c, uint32_t attempt) {
    static const ir_size sizes[] = {{64, 36, 1}, {47, 29, 1}, {32, 32, 1}, {27, 50, 1},
                                    {80, 20, 1}, {150, 1, 1}, {12, 12, 7}};
    static const double starts[] = {86400.3, 0, 0, 7200.7, 1814400.1}; // A day, two hours and three weeks.
    trial it = {.size = sizes[(c->seed / 5 + attempt / 4) % COUNT_OF(sizes)],
                .start = c->arithmetic || c->seed % 5 == 0 ? starts[c->seed % 5] : 0,
                .ticks = c->arithmetic ? (trial_ticks){{0, 1, 7, 40}, 4} : (trial_ticks){{0, 1, 2, 3, 4, 5}, 6},
                .other_way = c->seed % 3 == 1,
                .contenders = c->contenders,
                .count = c->count};
    it.source = source_of(c, grow(c, attempt));
    for (size_t i = 0; i < ARITHMETIC_CONTROLS && c->arithmetic; i++) {
        it.settings[i].name = c->grown.controls[i].name;
        it.settings[i].value = c->grown.controls[i].extreme;
    }
    return it;
}

static void try_seed(void *argument) {
    campaign *c = argument;
    for (uint32_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        trial it = arrange(c, attempt);
        trial_run(&it);
        c->programs[it.discarded]++;
        if (it.discarded == REFUSED && c->prints_all)
            printf("-- seed %u, refused: %s\n%s\n", c->seed, it.refusal.message, it.source.bytes);
        if (it.discarded)
            continue;
        for (size_t who = 0; who < c->count; who++) {
            c->fates[who][it.fates[who].is]++;
            if (it.fates[who].is >= (c->prints_all ? TOO_SENSITIVE : DISAGREED))
                shrink_and_print(c, &it, who, grow(c, attempt));
        }
        return;
    }
}

static int enlist(campaign *c, const char *name) {
    const exec_backend *found = exec_find(name);
    failure error = {0};
    if (!found)
        return 2;
    contender *who = &c->contenders[c->count++];
    *who = (contender){found, found->is_shader ? found->connect(1, &error) : NULL};
    if (error.kind)
        printf("%s: %s\n", name, error.message);
    return error.kind ? SKIPPED : 0;
}

static int run(campaign *c, uint32_t first, unsigned long count) {
    for (c->seed = first; c->programs[KEPT] < count; c->seed++) {
        arena_guard(&c->scratch, try_seed, c);
        arena_release(&c->scratch);
    }
    printf("programs:");
    for (discard kind = 0; kind < DISCARDS; kind++)
        printf("%s %u %s", kind ? "," : "", c->programs[kind], discard_names[kind]);
    printf("\n");
    bool disagreed = false;
    for (size_t who = 0; who < c->count; who++) {
        const contender *each = &c->contenders[who];
        printf("%s:", each->backend->name);
        for (fate kind = 0; kind < FATES; kind++)
            printf("%s %u %s", kind ? "," : "", c->fates[who][kind], fate_names[kind]);
        printf("  %s\n", each->device ? each->device->adapter : "");
        disagreed |= c->fates[who][DISAGREED] > 0;
    }
    return disagreed;
}

int main(int count, char **arguments) {
    arena memory = {0};
    campaign c = {.rules = breed_read(&memory)};
    for (; count > 1 && (!strcmp(arguments[1], "--all") || !strcmp(arguments[1], "--arithmetic")); arguments++, count--)
        *(strcmp(arguments[1], "--all") ? &c.arithmetic : &c.prints_all) = true;
    int status = count > 3 && count <= 3 + MOST_CONTENDERS ? 0 : 2;
    for (int i = 3; i < count && !status; i++)
        status = enlist(&c, arguments[i]);
    if (!status)
        status = run(&c, (uint32_t)strtoul(arguments[1], NULL, 10), strtoul(arguments[2], NULL, 10));
    if (status == 2)
        (void)fputs("usage: random_programs [--all] [--arithmetic] FIRST COUNT BACKEND...\n", stderr);
    for (const contender *each = c.contenders; each < c.contenders + c.count; each++)
        if (each->device)
            each->backend->disconnect(each->device);
    arena_release(&memory);
    return status;
}
