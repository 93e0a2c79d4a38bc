// rules: timer-not-rearmed
#include "thread.h"

enum { EVENT_POLL = 0x82, EVENT_TIMER = 0x88 };

struct etimer { unsigned long start, interval; };
void etimer_set(struct etimer *timer, unsigned long interval);
void etimer_reset(struct etimer *timer);

void post(int event);

static int presses;

void on_button(void) { if (++presses > 1) post(EVENT_TIMER); }

int armed_once(struct thread *t, int event) {
    static struct etimer timer;
    BEGIN(t);
    etimer_set(&timer, 10);
    for (;;) {
        YIELD_UNTIL(t, event == EVENT_TIMER);
        emit(1);
    }
    END(t);
}
