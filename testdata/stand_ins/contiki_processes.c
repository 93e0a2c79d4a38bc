// rules: all
int ready(void);
void use(int value);
PT_THREAD(child(struct pt *pt));

PROCESS(correct, "correct");
PROCESS(faulty, "faulty");
AUTOSTART_PROCESSES(&correct, &faulty);

PROCESS_THREAD(correct, ev, data) // points: 8
{
    static struct etimer timer;
    static struct pt inner;
    PROCESS_POLLHANDLER(use(1));
    PROCESS_EXITHANDLER(use(2));
    PROCESS_BEGIN();
    PROCESS_PAUSE();
    PROCESS_YIELD();
    PROCESS_YIELD_UNTIL(ready());
    PROCESS_WAIT_EVENT();
    etimer_set(&timer, CLOCK_SECOND);
    PROCESS_WAIT_EVENT_UNTIL(ev == PROCESS_EVENT_TIMER && data == &timer);
    PROCESS_WAIT_UNTIL(ready());
    PROCESS_WAIT_WHILE(ready());
    PROCESS_PT_SPAWN(&inner, child(&inner));
    PROCESS_CONTEXT_BEGIN(&faulty);
    process_poll(PROCESS_CURRENT());
    PROCESS_CONTEXT_END(&faulty);
    if (ready())
        PROCESS_EXIT();
    PROCESS_END();
}

PROCESS_THREAD(faulty, ev, data) // points: 1
{
    int seen; // expect: local-across-await
    PROCESS_BEGIN();
    seen = ready();
    PROCESS_WAIT_EVENT();
    use(seen);
    PROCESS_END();
}

PROCESS_THREAD(ticks_once, ev, data) // points: 1
{
    static struct etimer period;
    PROCESS_BEGIN();
    etimer_set(&period, CLOCK_SECOND);
    while (1) {
        PROCESS_WAIT_EVENT_UNTIL(ev == PROCESS_EVENT_TIMER); // expect: timer-not-rearmed
        use(1);
    }
    PROCESS_END();
}

PROCESS_THREAD(arms_what_the_event_brings, ev, data) // points: 1
{
    static struct etimer period;
    PROCESS_BEGIN();
    etimer_set(&period, CLOCK_SECOND);
    while (1) {
        PROCESS_WAIT_EVENT_UNTIL(ev == PROCESS_EVENT_TIMER && data == &period);
        etimer_reset((struct etimer *)data);
    }
    PROCESS_END();
}
