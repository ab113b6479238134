// Puts the terms that a job needs in running order, each inside the innermost loop that it changes in.
#include "backends/reference/kernel.h"

#include "ir/base/limits.h"

// What is known of a term while one kernel is built. The first three hold that kernel's stamp once they are true.
typedef struct {
    uint32_t found, opened, placed;
    uint32_t reg;
    kernel_loop *loop;
} note;

typedef struct {
    unfolding *u;
    kernel *code;
    uint32_t stamp;
    note *notes;
    uint32_t *job_stamps;
    term_ids stack;
} ordering;

static void push(ordering *o, term_id id) {
    if (id)
        VEC_PUSH(o->u->memory, o->stack, id);
}

static uint32_t take_registers(ordering *o, uint32_t count) { return (o->code->register_count += count) - count; }

// Running a loop takes C stack, and time in proportion to all the loops around it.
static void check_nesting(const unfolding *u, term_id loop) {
    double steps = 1;
    for (uint32_t depth = 1; loop; loop = term_get(u, loop)->inside, depth++) {
        steps *= u->graph->loops.items[term_get(u, loop)->index].limit;
        if (steps > LIMIT_ITERATIONS)
            diag_limit(u->graph->ws, u->span, "loops take more than %d steps for one pixel", LIMIT_ITERATIONS);
        if (depth > LIMIT_NESTING)
            diag_limit(u->graph->ws, u->span, "loops are nested more than %d deep", LIMIT_NESTING);
    }
}

static void find_loop(ordering *o, term_id id) {
    if (o->notes[id].found == o->stamp)
        return;
    const term *entry = term_get(o->u, id);
    check_nesting(o->u, id);
    kernel_loop *loop = ARENA_NEW(o->u->memory, kernel_loop, 1);
    loop->limit = o->u->graph->loops.items[entry->index].limit;
    loop->index = take_registers(o, 1);
    loop->stopped = take_registers(o, 1);
    o->notes[id] = (note){.found = o->stamp, .loop = loop};
    push(o, entry->count);
    push(o, entry->until);
}

// A loop is one step, so all the carries that this job needs of it must be known before it is placed.
static void find_carries(ordering *o) {
    while (o->stack.count) {
        term_id id = o->stack.items[--o->stack.count];
        const term *entry = term_get(o->u, id);
        if (o->notes[id].found == o->stamp)
            continue;
        term_spend(o->u);
        o->notes[id].found = o->stamp;
        if (entry->kind == TERM_VAR) {
            find_loop(o, entry->args[0]);
            o->notes[id].reg = take_registers(o, 2);
            VEC_PUSH(o->u->memory, o->notes[entry->args[0]].loop->carries, (kernel_carry){.id = id});
            push(o, entry->init);
            push(o, entry->next);
        } else if (entry->kind == TERM_RESULT) {
            push(o, entry->args[1]);
        } else {
            for (uint32_t i = 0; i < term_arity(entry); i++)
                push(o, entry->args[i]);
        }
    }
}

static void push_needs(ordering *o, term_id id) {
    const term *entry = term_get(o->u, id);
    for (uint32_t i = 0; i < term_arity(entry); i++)
        push(o, entry->args[i]);
    if (entry->kind != TERM_LOOP)
        return;
    push(o, entry->count);
    push(o, entry->until);
    VEC_EACH (carry, o->notes[id].loop->carries) {
        push(o, term_get(o->u, carry->id)->init);
        push(o, term_get(o->u, carry->id)->next);
    }
}

static void need_job(ordering *o, uint32_t number) {
    if (number && o->job_stamps[number] != o->stamp)
        VEC_PUSH(o->u->memory, o->code->needs, number);
    o->job_stamps[number] = o->stamp;
}

static void need_plane(ordering *o, uint32_t number, uint32_t age) {
    const unfolded_plane *plane = &o->u->planes.items[number];
    need_job(o, age ? plane->init_job : plane->draw_job);
}

// Returns the first of the step's registers.
static uint32_t add_step(ordering *o, term_id id, uint32_t width) {
    const term *entry = term_get(o->u, id);
    kernel_step step = {.entry = entry, .out = take_registers(o, width), .loop = o->notes[id].loop};
    for (uint32_t i = 0; i < term_arity(entry); i++)
        step.args[i] = o->notes[entry->args[i]].reg;
    kernel_steps *steps = entry->inside   ? &o->notes[entry->inside].loop->body
                          : entry->varies ? &o->code->each_span
                                          : &o->code->once;
    VEC_PUSH(o->u->memory, *steps, step);
    return step.out;
}

static void wire_loop(ordering *o, term_id id) {
    kernel_loop *loop = o->notes[id].loop;
    loop->count = o->notes[term_get(o->u, id)->count].reg;
    loop->until = o->notes[term_get(o->u, id)->until].reg;
    VEC_EACH (carry, loop->carries) {
        carry->var = o->notes[carry->id].reg;
        carry->init = o->notes[term_get(o->u, carry->id)->init].reg;
        carry->next = o->notes[term_get(o->u, carry->id)->next].reg;
    }
}

// Returns the register of a term whose needs are placed. Many terms only give a new name to another's.
static uint32_t place_term(ordering *o, term_id id) {
    const term *entry = term_get(o->u, id);
    const note *first = &o->notes[entry->args[0]];
    switch (entry->kind) {
    case TERM_FROZEN:
    case TERM_MARK: return first->reg;
    case TERM_PART: return first->reg + entry->part;
    case TERM_INDEX: first->loop->reads_index = true; return first->loop->index;
    case TERM_VAR: return o->notes[id].reg;
    case TERM_RESULT: return o->notes[entry->args[1]].reg + 1;
    case TERM_LOOP: wire_loop(o, id); return add_step(o, id, 0);
    case TERM_GIVEN: need_job(o, entry->part); return add_step(o, id, 1);
    case TERM_NUMBER:
    case TERM_PLACE:
    case TERM_MATHS: return add_step(o, id, 1);
    case TERM_LOOKUP: need_job(o, entry->index); break;
    case TERM_SAMPLE:
    case TERM_LOAD: need_plane(o, entry->index, entry->part); break;
    case TERM_NOISE: break;
    }
    return add_step(o, id, TERM_PARTS);
}

static void place_terms(ordering *o) {
    while (o->stack.count) {
        term_id id = o->stack.items[o->stack.count - 1];
        note *known = &o->notes[id];
        if (known->opened != o->stamp) {
            known->opened = o->stamp;
            push_needs(o, id);
            continue;
        }
        if (known->placed != o->stamp)
            known->reg = place_term(o, id);
        known->placed = o->stamp;
        o->stack.count--;
    }
}

static void push_results(ordering *o, const job *task) {
    VEC_EACH (result, task->results)
        push(o, result->value);
}

static void build_kernel(ordering *o, const job *task) {
    take_registers(o, KERNEL_RESERVED);
    push_results(o, task);
    find_carries(o);
    push_results(o, task);
    place_terms(o);
    o->code->results = ARENA_NEW(o->u->memory, uint32_t, task->results.count);
    for (uint32_t i = 0; i < task->results.count; i++)
        o->code->results[i] = o->notes[task->results.items[i].value].reg;
    if (task->kind == JOB_REDUCE)
        need_plane(o, task->plane, task->age);
    for (int i = 0; i < 2 && (task->kind == JOB_SPLAT || task->kind == JOB_SCATTER); i++)
        need_plane(o, task->sources[i], 0);
}

kernel *kernels_build(unfolding *u) {
    kernel *kernels = ARENA_NEW(u->memory, kernel, u->jobs.count);
    ordering o = {.u = u};
    o.notes = ARENA_NEW(u->memory, note, u->terms.count);
    o.job_stamps = ARENA_NEW(u->memory, uint32_t, u->jobs.count);
    for (uint32_t i = 0; i < u->jobs.count; i++) {
        o.code = &kernels[i];
        o.stamp = i + 1;
        build_kernel(&o, &u->jobs.items[i]);
    }
    return kernels;
}
