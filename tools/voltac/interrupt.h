// Lets a long command finish its files when it is asked to stop.
#ifndef VOLTA_TOOLS_VOLTAC_INTERRUPT_H
#define VOLTA_TOOLS_VOLTAC_INTERRUPT_H

#include <signal.h>

// From now on Ctrl-C or SIGTERM sets the flag that this returns. A second one ends the process at once.
const volatile sig_atomic_t *interrupt_catch(void);

#endif
