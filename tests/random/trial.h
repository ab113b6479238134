// Draws one program on the reference and on some back ends, and says how each of them fared.
#ifndef VOLTA_TESTS_RANDOM_TRIAL_H
#define VOLTA_TESTS_RANDOM_TRIAL_H

#include "runtime/exec/executor.h"

enum { MOST_CONTENDERS = 3 };

typedef struct {
    const exec_backend *backend;
    exec_device *device;
} contender;

typedef enum { AGREED, WARNED, ILL_CONDITIONED, DISAGREED, FATES } fate;

typedef struct {
    text source;
    ir_size size;
    double start;
    bool other_way; // The VM runs as on a microcontroller with no room for caches, and a GPU as for live play.
    const contender *contenders;
    size_t count;
    // What came of it.
    bool drawn; // It compiled, was not too dear, and is not one flat colour.
    struct {
        fate is;
        exec_error why;
    } fates[MOST_CONTENDERS];
} trial;

void trial_run(trial *it);

#endif
