// rules: all
// A wait with a time limit blocks, unless the limit is zero or the semaphore serves as a lock.
#include "kernel.h"
#include "step.h"

#define K_FOREVER ((timeout){-1})
#define K_NO_WAIT ((timeout){0})
#define K_MSEC(time) ((timeout){to_ticks(time)})
long to_ticks(long time);
struct k_sem { int count; };
int k_sem_take(struct k_sem *, timeout), k_msgq_get(void *, void *, timeout);
void k_sem_give(struct k_sem *), work(void);
extern struct k_sem ready, bus;
extern void *queue;

static void wait_for_ready(timeout limit) { k_sem_take(&ready, limit); }
static void claim_bus(void) { k_sem_take(&bus, K_FOREVER); }
static void use_bus(void) { claim_bus(); work(); k_sem_give(&bus); }

int waits(mark *m, int *item) {
    OPEN(m);
    k_sem_take(&ready, K_FOREVER); // expect: blocking-call
    k_msgq_get(queue, item, K_MSEC(100)); // expect: blocking-call
    wait_for_ready(K_FOREVER); // expect: blocking-call
    PAUSE(m);
    CLOSE(m);
}

int does_not_wait(mark *m, int *item) {
    OPEN(m);
    UNTIL(m, k_sem_take(&ready, K_NO_WAIT) == 0);
    k_msgq_get(queue, item, K_MSEC(0));
    k_sleep(K_NO_WAIT);
    wait_for_ready(K_NO_WAIT);
    use_bus();
    claim_bus();
    k_sem_give(&bus);
    PAUSE(m);
    CLOSE(m);
}

int holds_it(mark *m) {
    OPEN(m);
    k_sem_take(&bus, K_FOREVER); // expect: lock-across-await
    PAUSE(m);
    k_sem_give(&bus);
    CLOSE(m);
}
