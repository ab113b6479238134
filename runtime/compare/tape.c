#include "runtime/compare/tape.h"

#include <string.h>

typedef struct {
    extern_tape *tape;
    const vvm_extern *host;
    uint32_t number;
    size_t argument_count;
} taped_extern;

static double answer(void *user, const double arguments[VVM_MOST_ARGUMENTS]) {
    const taped_extern *function = user;
    extern_tape *tape = function->tape;
    double question[2 + VVM_MOST_ARGUMENTS] = {(double)*tape->tick, function->number};
    memcpy(question + 2, arguments, function->argument_count * sizeof(double));
    uint32_t *place = map_slot(tape->memory, &tape->questions, question, sizeof question);
    if (!*place)
        *place = 1 + VEC_PUSH(tape->memory, tape->answers, function->host->call(function->host->user, arguments));
    return tape->answers.items[*place - 1];
}

vvm_extern *tape_open(extern_tape *tape, play_program *program, const vvm_extern *hosts) {
    *tape = (extern_tape){.memory = &program->ws.memory};
    vvm_extern *externs = ARENA_NEW(tape->memory, vvm_extern, program->externs.count);
    for (uint32_t i = 0; i < program->externs.count; i++) {
        taped_extern *function = ARENA_NEW(tape->memory, taped_extern, 1);
        *function = (taped_extern){tape, &hosts[i], i, strlen(program->externs.items[i].types) - 1};
        externs[i] = (vvm_extern){hosts[i].name, answer, function};
    }
    return externs;
}
