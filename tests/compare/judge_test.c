// Feedbacks before the judge. A fault is planted by giving the VM another source than the reference.
#include "runtime/compare/judge.h"

#include <criterion/criterion.h>
#include <string.h>

enum { LAST_TICK = 70 };

// Each pixel follows the logistic map, which doubles an error about every other tick.
#define CHAOS(step) "use vis\nchaos = feedback \"f\" (\\s -> " step ") { init = 0.1 + 0.5 * ramp * rampY }\n"
#define LOGISTIC "3.9 * s * (1 - s)"
#define SHOWN "screen = grey chaos"
#define BESIDE_A_SUM(rate) \
    "slow = feedback \"g\" (\\s -> s + " rate ") { init = 0 }\nscreen = grey (if uv.x < -1 then chaos else slow)"

typedef struct {
    const char *sources[2]; // The reference's, and the VM's.
    bool strict, cannot_adopt;
} trial;

static judge_ruling rule(trial it) {
    compiled_program programs[2] = {0};
    instance runs[2] = {0};
    picture frames[2];
    for (size_t i = 0; i < 2; i++) {
        const text source = {.bytes = (char *)it.sources[i], .length = strlen(it.sources[i])};
        cr_assert(program_compile(&programs[i], "a.volta", &source, (compile_options){.size = {48, 24, 1}}));
        frames[i] = picture_new(&programs[i].ws.memory, 48, 24, false);
        cr_assert(
            instance_open(&runs[i], &programs[i], &(instance_options){.backend = i ? &exec_vm : &exec_reference}));
        cr_assert(instance_advance(&runs[i], LAST_TICK) && instance_read(&runs[i], frames[i].rgba));
    }
    judge *court =
        judge_open(&(judge_options){.program = programs, .limits = tolerance_default(true), .strict = it.strict});
    judge_subject subject = {.drawer = it.cannot_adopt ? NULL : &runs[1]};
    judge_ruling ruling;
    cr_assert(judge_frame(court, &subject, LAST_TICK, &frames[0], &frames[1], &ruling));
    arena_release(&programs[1].ws.memory); // First, because it owns an instance that lives in the other.
    arena_release(&programs[0].ws.memory);
    return ruling;
}

Test(judge, chaos_passes_one_tick_at_a_time) {
    const judge_ruling ruling = rule((trial){.sources = {CHAOS(LOGISTIC) SHOWN, CHAOS(LOGISTIC) SHOWN}});
    cr_expect(ruling.outcome == JUDGE_PASS && ruling.stepwise && ruling.tick == LAST_TICK && !ruling.excused);
}

Test(judge, strictly_chaos_fails) {
    const judge_ruling ruling =
        rule((trial){.sources = {CHAOS(LOGISTIC) SHOWN, CHAOS(LOGISTIC) SHOWN}, .strict = true});
    cr_expect(ruling.outcome == JUDGE_FAULT && !ruling.stepwise && !ruling.excused);
}

Test(judge, chaos_that_cannot_be_stepped_leaves_too_little_to_judge) {
    const trial it = {.sources = {CHAOS(LOGISTIC) SHOWN, CHAOS(LOGISTIC) SHOWN}, .cannot_adopt = true};
    cr_expect_eq(rule(it).outcome, JUDGE_TOO_SENSITIVE);
}

Test(judge, a_wrong_constant_in_chaos_is_caught) {
    const judge_ruling ruling = rule((trial){.sources = {CHAOS(LOGISTIC) SHOWN, CHAOS("3.85 * s * (1 - s)") SHOWN}});
    cr_expect(ruling.outcome == JUDGE_FAULT && ruling.stepwise);
}

Test(judge, a_fault_in_a_tick_that_was_not_asked_for_is_caught) {
    const judge_ruling ruling =
        rule((trial){.sources = {CHAOS(LOGISTIC) SHOWN, CHAOS("if tick == 55 then s else " LOGISTIC) SHOWN}});
    cr_expect(ruling.outcome == JUDGE_FAULT && ruling.tick == 55);
}

// No one tick of it is off by as much as a code.
Test(judge, a_slow_drift_is_caught_even_beside_chaos) {
    const char *right = CHAOS(LOGISTIC) BESIDE_A_SUM("0.004"), *wrong = CHAOS(LOGISTIC) BESIDE_A_SUM("0.0036");
    cr_expect_eq(rule((trial){.sources = {right, right}}).outcome, JUDGE_PASS);
    const judge_ruling ruling = rule((trial){.sources = {right, wrong}});
    cr_expect(ruling.outcome == JUDGE_FAULT && !ruling.stepwise);
}

static double count_up(void *user, const double arguments[VVM_MOST_ARGUMENTS]) {
    (void)arguments;
    return ++*(double *)user;
}

Test(judge, a_tick_that_is_drawn_again_sees_the_same_sensors) {
    compiled_program program = {0};
    VEC_PUSH(&program.ws.memory, program.externs, (ir_extern){.name = "sensor", .types = "ff"});
    double calls = 0;
    VEC_PUSH(&program.ws.memory, program.bindings, (vvm_extern){"sensor", count_up, &calls});
    answer_tape tape = {0};
    extern_answers answers;
    const vvm_extern *sensor = answers_open(&answers, &program, &tape);
    // The tick, the argument, and the answer.
    static const int64_t turns[][3] = {{0, 5, 1}, {1, 5, 2}, {1, 6, 3}, {0, 5, 1}, {1, 5, 2}};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        answers_start_tick(&answers, (double)turns[i][0]);
        cr_expect_eq(sensor->call(sensor->user, (double[VVM_MOST_ARGUMENTS]){(double)turns[i][1]}),
                     (double)turns[i][2]);
    }
    arena_release(&program.ws.memory);
}
