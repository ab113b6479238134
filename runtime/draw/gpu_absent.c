// Stands for a GPU back end whose headers this build did not find. CMake says which, and what it needs.
#include "runtime/draw/executor.h"

static exec_device *refuse_device(unsigned threads, exec_error *error) {
    (void)threads;
    exec_fail(error, EXEC_UNAVAILABLE, "voltac was built without the %s back end: %s, then build it again", ABSENT_NAME,
              ABSENT_REMEDY);
    return NULL;
}

static executor *refuse(const exec_options *options, exec_error *error) {
    refuse_device(options->threads, error);
    return NULL;
}

const exec_backend ABSENT_BACKEND = {.name = ABSENT_NAME, .open = refuse, .connect = refuse_device};
