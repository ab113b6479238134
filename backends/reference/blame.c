// Finds the term that magnifies rounding errors the most, by comparing a run with injected errors (nudge.c) with an
// exact run.
#include "backends/reference/kernel.h"

#include <math.h>

#define LEAST_ERROR 0x1p-23 // What a step with exact operands is measured against.

void blame_start(const blame *self) {
    VEC_EACH (step, self->code->each_span) {
        const term_kind kind = step->entry->kind;
        if (step->loop) {
            VEC_EACH (carry, step->loop->carries)
                self->writers[carry->var + 1] = step;
            continue;
        }
        for (uint32_t part = 0; part < (kind == TERM_MATHS || kind == TERM_PLACE ? 1 : TERM_PARTS); part++)
            self->writers[step->out + part] = step;
    }
}

typedef struct {
    uint32_t number; // Of a register.
    double error;
} suspect;

static void consider(const blame *self, uint32_t number, uint32_t pixel, suspect *worst) {
    if (!self->writers[number])
        return;
    const double apart = kernel_register(self->exact, number)[pixel] - kernel_register(self->nudged, number)[pixel];
    const double error = isnan(apart) ? INFINITY : fabs(apart);
    if (error > worst->error)
        *worst = (suspect){number, error};
}

// A loop counts as one step, whose operands are all that it reads from outside.
static void consider_operands(const blame *self, const kernel_step *step, uint32_t pixel, suspect *worst) {
    for (uint32_t i = 0; i < term_arity(step->entry); i++)
        consider(self, step->args[i], pixel, worst);
    if (!step->loop)
        return;
    VEC_EACH (carry, step->loop->carries)
        consider(self, carry->init, pixel, worst);
    VEC_EACH (inner, step->loop->body)
        consider_operands(self, inner, pixel, worst);
}

void blame_span(const blame *self, uint32_t result) {
    for (uint32_t pixel = 0; pixel < self->exact->span.count; pixel++) {
        suspect at = {0};
        consider(self, result, pixel, &at);
        const double harm = fmin(at.error, 1);
        const term *culprit = NULL;
        for (double steepest = 0; at.number;) {
            const kernel_step *step = self->writers[at.number];
            suspect operand = {0};
            consider_operands(self, step, pixel, &operand);
            const double gain = at.error / fmax(operand.error, LEAST_ERROR);
            if (gain > steepest && step->entry->span.file) {
                steepest = gain;
                culprit = step->entry;
            }
            at = operand;
        }
        if (culprit)
            self->guilt[culprit - self->exact->program->terms.items] += harm;
    }
}
