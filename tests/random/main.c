// random_programs [--all] FIRST COUNT BACKEND...: holds the back ends to the reference on that many programs, from
// the seed FIRST on. It shrinks and prints each that one disagrees on, and with --all those that it sets aside too.
// Exit 1 is a disagreement, and 77 a back end that cannot run here.
#include "runtime/play/backends.h"
#include "tests/random/breed.h"
#include "tests/random/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 40, SKIPPED = 77 };

static const char *const fate_names[FATES] = {"agreed", "warned of", "ill-conditioned", "disagreed"};

typedef struct {
    breed_stock rules;
    contender contenders[MOST_CONTENDERS];
    size_t count;
    unsigned programs, fates[MOST_CONTENDERS][FATES];
    bool prints_all;
    uint32_t seed;
    arena scratch; // For one seed.
    trial failed;
} campaign;

static bool still_fails(void *user, const phrase *root) {
    campaign *c = user;
    trial again = c->failed;
    again.source = breed_print(&c->scratch, &c->rules, root);
    trial_run(&again);
    if (!again.drawn || again.fates[0].is != c->failed.fates[0].is)
        return false;
    c->failed = again;
    return true;
}

static void shrink_and_print(campaign *c, const trial *it, size_t who, phrase *root) {
    c->failed = *it;
    c->failed.contenders += who;
    c->failed.count = 1;
    c->failed.fates[0] = it->fates[who];
    breed_shrink(root, still_fails, c);
    printf("-- seed %u, %s; --backend %s --size %ux%ux%u --start %g: %s\n%s\n", c->seed, fate_names[it->fates[who].is],
           c->failed.contenders->backend->name, it->size.width, it->size.height, it->size.depth, it->start,
           c->failed.fates[0].why.message, strstr(c->failed.source.bytes, "screen = "));
    (void)fflush(stdout);
}

static void try_seed(void *argument) {
    static const ir_size sizes[] = {{64, 36, 1}, {47, 29, 1}, {32, 32, 1}, {27, 50, 1},
                                    {80, 20, 1}, {150, 1, 1}, {12, 12, 7}};
    campaign *c = argument;
    trial it = {.start = c->seed % 5 ? 0 : 86400.3,
                .other_way = c->seed % 3 == 1,
                .contenders = c->contenders,
                .count = c->count};
    uint32_t attempt = 0;
    for (; attempt < MOST_ATTEMPTS && !it.drawn; attempt++) {
        it.size = sizes[(c->seed / 5 + attempt / 4) % COUNT_OF(sizes)];
        it.source = breed_print(&c->scratch, &c->rules, breed_grow(&c->scratch, &c->rules, c->seed, attempt));
        trial_run(&it);
    }
    c->programs += it.drawn;
    for (size_t who = 0; who < c->count && it.drawn; who++) {
        c->fates[who][it.fates[who].is]++;
        if (it.fates[who].is == DISAGREED || (c->prints_all && it.fates[who].is != AGREED))
            shrink_and_print(c, &it, who, breed_grow(&c->scratch, &c->rules, c->seed, attempt - 1));
    }
}

static int enlist(campaign *c, const char *name) {
    const backend_info *found = backends_find(name);
    exec_error error = {0};
    if (!found)
        return 2;
    contender *who = &c->contenders[c->count++];
    *who = (contender){found->exec, found->shader ? found->exec->connect(1, &error) : NULL};
    if (error.status)
        printf("%s: %s\n", name, error.message);
    return error.status ? SKIPPED : 0;
}

static int run(campaign *c, uint32_t first, unsigned long count) {
    for (c->seed = first; c->programs < count; c->seed++) {
        arena_guard(&c->scratch, try_seed, c);
        arena_release(&c->scratch);
    }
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
    c.prints_all = count > 1 && !strcmp(arguments[1], "--all");
    arguments += c.prints_all;
    count -= c.prints_all;
    int status = count > 3 && count <= 3 + MOST_CONTENDERS ? 0 : 2;
    for (int i = 3; i < count && !status; i++)
        status = enlist(&c, arguments[i]);
    if (!status)
        status = run(&c, (uint32_t)strtoul(arguments[1], NULL, 10), strtoul(arguments[2], NULL, 10));
    for (const contender *each = c.contenders; each < c.contenders + c.count; each++)
        if (each->device)
            each->backend->disconnect(each->device);
    arena_release(&memory);
    return status;
}
