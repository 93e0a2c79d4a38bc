// rules: local-across-await timer-not-rearmed
#include <absent/board.h> // expect-incomplete (harmless)

static struct etimer period;
PROCESS(client, "client");

PROCESS_THREAD(client, event, data)
{
    int level; // expect: local-across-await
    PROCESS_BEGIN();
    level = measure();
    COAP_BLOCKING_REQUEST(&server, request, on_reply);
    show(level);
    etimer_set(&period, 10);
    for (;;)
        PROCESS_WAIT_EVENT_UNTIL(etimer_expired(&period)); // expect: timer-not-rearmed
    PROCESS_END();
}

void shut_down(void) { etimer_stop(&period); }
