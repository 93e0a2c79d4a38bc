// rules: all
// Contiki's timers are known by name, since their bodies are in another file.
#include "../libraries/lib/thread.h"

struct etimer { unsigned long due; struct etimer *next; };
void etimer_set(struct etimer *timer, unsigned long ticks);
void etimer_stop(struct etimer *timer);
int etimer_expired(struct etimer *timer);

int waits_for_it(struct thread *t) {
    struct etimer timer; // expect: local-across-await
    TH_BEGIN(t);
    etimer_set(&timer, 10);
    TH_YIELD(t);
    if (etimer_expired(&timer))
        TH_EXIT(t);
    TH_END(t);
}

int waits_for_its_event(struct thread *t, int event) {
    struct etimer timer;
    TH_BEGIN(t);
    etimer_set(&timer, 10); // expect: borrow-across-await
    TH_UNTIL(t, event == 1);
    TH_END(t);
}

int stops_it_first(struct thread *t) {
    struct etimer timer;
    TH_BEGIN(t);
    etimer_set(&timer, 10);
    etimer_stop(&timer);
    TH_YIELD(t);
    TH_END(t);
}
