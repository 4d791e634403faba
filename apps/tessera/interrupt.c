#include "interrupt.h"

#include "report.h"

#include <signal.h>
#include <stdatomic.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
static struct sigaction earlier[COUNT_OF(signals)];
static atomic_int pending; // Any thread may get the signal.

static void remember(int signal) {
    pending = signal;
}

void interrupt_defer(void) {
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        // Some steps take seconds to stop, so a second Ctrl-C does not wait for them.
        const int once = signals[i] == SIGINT ? (int)SA_RESETHAND : 0;
        const struct sigaction action = {.sa_handler = remember, .sa_flags = SA_RESTART | once};
        // What nohup or a shell has set to be ignored stays so.
        if (sigaction(signals[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN) {
            sigaction(signals[i], &action, NULL);
        }
    }
}

bool interrupt_is_pending(void) {
    return pending != 0;
}

void interrupt_resume(void) {
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaction(signals[i], &earlier[i], NULL);
    }
    if (pending != 0) {
        raise(pending);
    }
}
