#include "runtime/os/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int interrupted;

static void note_interrupt(int number) { interrupted = number; }

void signals_survive_failed_writes(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void signals_catch_interrupt(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    (void)sigaction(SIGINT, &action, NULL);
    // `timeout` and a closing terminal both send their signals twice. Under nohup, SIGHUP must stay ignored.
    struct sigaction before;
    action.sa_flags = SA_RESTART;
    (void)sigaction(SIGTERM, &action, NULL);
    if (!sigaction(SIGHUP, NULL, &before) && before.sa_handler != SIG_IGN)
        (void)sigaction(SIGHUP, &action, NULL);
}

bool signals_interrupted(void) { return interrupted; }
