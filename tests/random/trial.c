#include "tests/random/trial.h"

#include "runtime/exec/vm.h"
#include "runtime/play/opening.h"

#include <string.h>

enum {
    NUDGES = 64,
    MOST_SLOTS = 4000, // Of inputs: a GPU need not have uniforms for more.
};
#define MOST_MS 8.0 // Of the estimate for a tick on the VM.

typedef struct {
    trial *it;
    play_program program;
    const ir_plan *plan;
    play_opening opening;
} proceedings;

// The reference must fail as badly as the back end has just done: a mean that is off does not excuse outliers.
static bool is_sensitive(const proceedings *p, bool coarse) {
    play_opening nudged = p->opening;
    exec_error error = {0};
    for (uint32_t seed = 1; seed <= NUDGES && !error.status; seed++)
        if (!opening_matches(&nudged, &exec_reference, (exec_options){.nudge = {seed, coarse}}, &error) &&
            !error.status && nudged.had_outliers >= p->opening.had_outliers)
            return true;
    return false;
}

static bool has_warning(const proceedings *p, const char *code) {
    VEC_EACH (each, p->program.ws.diagnostics)
        if (!strcmp(each->code, code))
            return true;
    return false;
}

// The warning of precision comes of drawing, so a fault of the VM's would earn it too. It counts only where the
// reference shows that errors as small as the VM's can spoil the picture.
static bool is_warned(proceedings *p, const exec_backend *backend) {
    if (backend == &exec_vm)
        opening_check_precision(&p->program, p->plan, p->it->start);
    return has_warning(p, "unbounded-time") ||
           (backend == &exec_vm && has_warning(p, "precision") && is_sensitive(p, true));
}

static bool is_worth_drawing(proceedings *p) {
    p->plan = compile_plan(p->program.graph, COMPILE_FOR_VM);
    p->opening = (play_opening){&p->program, p->program.size, .start = p->it->start};
    return p->plan && p->program.slot_count <= MOST_SLOTS &&
           cost_of_plan(p->plan, p->program.size, COST_VECTOR_VM, 1).ms <= MOST_MS &&
           opening_draw(&p->opening, &(exec_error){0}) && !gate_is_flat(&p->opening.wanted[OPENING_TICKS - 1]);
}

static exec_options options_for(const proceedings *p, contender who) {
    exec_options options = {.device = who.device, .live = who.device && p->it->other_way};
    if (who.backend != &exec_vm || !p->it->other_way)
        return options;
    const bytecode_image image = bytecode_compile(p->plan);
    options = (exec_options){
        .image = image.bytes, .image_bytes = image.size, .size = p->program.size, .simd = "off", .bits = 16};
    exec_footprint needs = {0};
    exec_vm_footprint(&options, &needs, &(exec_error){0});
    return (exec_options){.simd = "off", .bits = 16, .ram = needs.least};
}

static fate judge(proceedings *p, contender who, exec_error *error) {
    if (opening_matches(&p->opening, who.backend, options_for(p, who), error))
        return AGREED;
    if (error->status)
        return DISAGREED;
    return is_sensitive(p, false) ? ILL_CONDITIONED : is_warned(p, who.backend) ? WARNED : DISAGREED;
}

static void hold(void *argument) {
    proceedings *p = argument;
    trial *it = p->it;
    p->program.assets.folder = VOLTA_ROOT "/examples/media";
    it->drawn = program_load_text(&p->program, VOLTA_ROOT "/examples/songs/random.volta", &it->source,
                                  (compile_options){.size = it->size}) &&
                is_worth_drawing(p);
    for (size_t i = 0; i < it->count && it->drawn; i++) {
        it->fates[i].why = (exec_error){0};
        it->fates[i].is = judge(p, it->contenders[i], &it->fates[i].why);
    }
}

void trial_run(trial *it) {
    proceedings p = {.it = it};
    if (!arena_guard(&p.program.ws.memory, hold, &p))
        it->drawn = false;
    arena_release(&p.program.ws.memory);
}
