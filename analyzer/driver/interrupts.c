#include "driver/interrupts.h"

#include <glib.h>

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

struct interrupts interrupts_hold(void)
{
    struct interrupts interrupts;
    sigprocmask(SIG_SETMASK, NULL, &interrupts.mask_before);
    sigemptyset(&interrupts.held);
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        /* One that the caller has the program ignore, as nohup does, must not end the run. */
        struct sigaction action;
        sigaction(ending_signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN && !sigismember(&interrupts.mask_before, ending_signals[i]))
            sigaddset(&interrupts.held, ending_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &interrupts.held, NULL);
    return interrupts;
}

bool interrupts_are_pending(const struct interrupts *interrupts)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
        if (sigismember(&pending, ending_signals[i]) && sigismember(&interrupts->held, ending_signals[i]))
            return true;
    }
    return false;
}

void interrupts_release(const struct interrupts *interrupts)
{
    sigprocmask(SIG_SETMASK, &interrupts->mask_before, NULL);
}
