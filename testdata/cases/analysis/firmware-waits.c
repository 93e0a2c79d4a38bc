// rules: all
// What the models of kernels and SDKs tell apart.
#include "kernel.h"
#include "step.h"

int xQueueReceive(void *queue, void *item, unsigned ticks), xSemaphoreTake(void *, unsigned), inner_delay(unsigned *, unsigned);
void delayMicroseconds(unsigned), show(int);
#define vTaskDelayUntil(last, ticks) do { (void)inner_delay((last), (ticks)); } while (0)
static void settle(unsigned time) { delayMicroseconds(time); }
extern void *queue, *signal_from_interrupt;
static unsigned last;

int waits(mark *m) {
    int item;
    OPEN(m);
    vTaskDelayUntil(&last, 10); // expect: blocking-call
    k_sleep((timeout){5}); // expect: blocking-call
    xQueueReceive(queue, &item, 100); // expect: blocking-call
    UNTIL(m, xQueueReceive(queue, &item, 0));
    show(item);
    delayMicroseconds(10);
    settle(10);
    settle(5000); // expect: blocking-call
    UNTIL(m, xSemaphoreTake(signal_from_interrupt, 0));
    PAUSE(m);
    CLOSE(m);
}
