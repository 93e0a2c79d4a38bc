// rules: all
// A sleep harms only the coroutines that share its core.
#include "step.h"

void schedule(int (*task)(mark *));
void multicore_launch_core1(void (*entry)(void));
void sleep_ms(unsigned);

static int alone(mark *at)
{
    OPEN(at);
    sleep_ms(500);
    PAUSE(at);
    CLOSE(at);
}

static int in_company(mark *at)
{
    OPEN(at);
    sleep_ms(500); // expect: blocking-call
    PAUSE(at);
    CLOSE(at);
}

static int blink(mark *at)
{
    OPEN(at);
    PAUSE(at);
    CLOSE(at);
}

static void second_core(void) { schedule(alone); }

int main(void)
{
    multicore_launch_core1(second_core);
    schedule(in_company);
    schedule(blink);
}
