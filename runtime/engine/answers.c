#include "runtime/engine/answers.h"

#include "ir/base/limits.h"

#include <string.h>

typedef struct answer {
    double question[2 + VVM_MOST_ARGUMENTS]; // The tick, the extern's number, and its arguments.
    double value;
} answer;

typedef struct {
    extern_answers *answers;
    uint32_t number;
} asker;

static double ask(void *user, const double arguments[VVM_MOST_ARGUMENTS]) {
    extern_answers *self = ((const asker *)user)->answers;
    const uint32_t number = ((const asker *)user)->number;
    const vvm_extern *function = &self->program->bindings.items[number];
    const size_t count = strlen(self->program->externs.items[number].types) - 1;
    answer asked = {.question = {self->tick, number}};
    memcpy(asked.question + 2, arguments, (count < VVM_MOST_ARGUMENTS ? count : VVM_MOST_ARGUMENTS) * sizeof(double));
    if (self->tape) {
        arena *memory = &self->program->ws.memory;
        uint32_t *place = map_slot(memory, &self->tape->questions, asked.question, sizeof asked.question);
        if (!*place)
            *place = 1 + VEC_PUSH(memory, self->tape->values, function->call(function->user, arguments));
        return self->tape->values.items[*place - 1];
    }
    for (const answer *each = self->recent; each < self->recent + self->recent_count; each++)
        if (!memcmp((const void *)each->question, (const void *)asked.question, sizeof asked.question))
            return each->value;
    asked.value = function->call(function->user, arguments);
    if (self->recent_count < LIMIT_EXTERN_CALLS)
        self->recent[self->recent_count++] = asked;
    return asked.value;
}

const vvm_extern *answers_open(extern_answers *self, compiled_program *program, answer_tape *tape) {
    arena *memory = &program->ws.memory;
    const uint32_t count = program->externs.count;
    *self = (extern_answers){program, tape, .recent = ARENA_NEW(memory, answer, count ? LIMIT_EXTERN_CALLS : 0)};
    vvm_extern *externs = ARENA_NEW(memory, vvm_extern, count);
    asker *askers = ARENA_NEW(memory, asker, count);
    for (uint32_t i = 0; i < count; i++) {
        askers[i] = (asker){self, i};
        externs[i] = (vvm_extern){program->externs.items[i].name, ask, &askers[i]};
    }
    return externs;
}

void answers_start_tick(extern_answers *self, double tick) {
    self->tick = tick;
    self->recent_count = 0;
}
