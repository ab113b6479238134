#include "tools/voltac/interrupt.h"

#include <stddef.h>

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) { interrupted = number; }

const volatile sig_atomic_t *interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
    return &interrupted;
}
