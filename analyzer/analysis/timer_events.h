/* Timers that poll the coroutine which armed them with a number, as Contiki's do with PROCESS_EVENT_TIMER. */
#pragma once

#include "analysis/summary_draft.h"
#include "analysis/timers.h"
#include "analysis/waits.h"

/* Whether a wait in a loop needs an argument, the number or the timer's address, that only one timer can
 * bring. */
bool find_event_test(const struct wait_test *wait, struct timer_test *test);
/* TOPIC_WAKE: the events that a call may bring on. */
void summarise_timer_events(struct summary_draft *draft);
