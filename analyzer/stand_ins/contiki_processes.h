/* Stands in for the processes of Contiki and Contiki-NG, and for the event timers that they wait on. */
#pragma once

#if !defined(PT_INIT) && __has_include("sys/pt.h")
#include "sys/pt.h"
#endif
#include "protothreads.h"

#ifndef PROCESS_THREAD
typedef unsigned char process_event_t;
typedef unsigned char process_num_events_t;
typedef void *process_data_t;

struct process {
    const char *name;
    char (*thread)(struct pt *, process_event_t, process_data_t);
    struct pt pt;
    struct process *next;
    unsigned char state;
    unsigned char needspoll;
};

extern struct process *process_current;
extern struct process *process_list;

void process_init(void);
void process_start(struct process *process, process_data_t data);
void process_exit(struct process *process);
void process_poll(struct process *process);
int process_post(struct process *process, process_event_t event, process_data_t data);
void process_post_synch(struct process *process, process_event_t event, process_data_t data);
int process_is_running(struct process *process);
int process_run(void);
int process_nevents(void);
process_event_t process_alloc_event(void);
#endif

#if !defined(ETIMER_H_) && !defined(__ETIMER_H__) && !defined(CLOCK_SECOND)
typedef unsigned long clock_time_t;

struct timer {
    clock_time_t start;
    clock_time_t interval;
};

struct etimer {
    struct timer timer;
    struct etimer *next;
    struct process *p;
};

/* Each platform has its own rate. */
#define CLOCK_SECOND 128

clock_time_t clock_time(void);
void timer_set(struct timer *timer, clock_time_t interval);
void timer_reset(struct timer *timer);
void timer_restart(struct timer *timer);
int timer_expired(struct timer *timer);
void etimer_set(struct etimer *timer, clock_time_t interval);
void etimer_reset(struct etimer *timer);
void etimer_restart(struct etimer *timer);
void etimer_stop(struct etimer *timer);
int etimer_expired(struct etimer *timer);
#endif

#ifndef PROCESS_ERR_OK
#define PROCESS_ERR_OK 0
#endif
#ifndef PROCESS_ERR_FULL
#define PROCESS_ERR_FULL 1
#endif
#ifndef PROCESS_NONE
#define PROCESS_NONE ((struct process *)0)
#endif
#ifndef PROCESS_BROADCAST
#define PROCESS_BROADCAST ((struct process *)0)
#endif
#ifndef PROCESS_EVENT_NONE
#define PROCESS_EVENT_NONE 0x80
#endif
#ifndef PROCESS_EVENT_INIT
#define PROCESS_EVENT_INIT 0x81
#endif
#ifndef PROCESS_EVENT_POLL
#define PROCESS_EVENT_POLL 0x82
#endif
#ifndef PROCESS_EVENT_EXIT
#define PROCESS_EVENT_EXIT 0x83
#endif
#ifndef PROCESS_EVENT_SERVICE_REMOVED
#define PROCESS_EVENT_SERVICE_REMOVED 0x84
#endif
#ifndef PROCESS_EVENT_CONTINUE
#define PROCESS_EVENT_CONTINUE 0x85
#endif
#ifndef PROCESS_EVENT_MSG
#define PROCESS_EVENT_MSG 0x86
#endif
#ifndef PROCESS_EVENT_EXITED
#define PROCESS_EVENT_EXITED 0x87
#endif
#ifndef PROCESS_EVENT_TIMER
#define PROCESS_EVENT_TIMER 0x88
#endif
#ifndef PROCESS_EVENT_COM
#define PROCESS_EVENT_COM 0x89
#endif
#ifndef PROCESS_EVENT_MAX
#define PROCESS_EVENT_MAX 0x8a
#endif

#ifndef PROCESS_THREAD
#define PROCESS_THREAD(process, event, payload) \
    static char process_thread_##process(struct pt *process_pt, process_event_t event, process_data_t payload)
#endif
#ifndef PROCESS
#define PROCESS(variable, title) \
    PROCESS_THREAD(variable, ev, data); \
    struct process variable = {title, process_thread_##variable}
#endif
#ifndef PROCESS_NAME
#define PROCESS_NAME(variable) extern struct process variable
#endif
#ifndef PROCESS_NAME_STRING
#define PROCESS_NAME_STRING(process) ((process)->name)
#endif
#ifndef AUTOSTART_PROCESSES
#define AUTOSTART_PROCESSES(...) struct process *const autostart_processes[] = {__VA_ARGS__ __VA_OPT__(, ) 0}
#endif
#ifndef PROCESS_CURRENT
#define PROCESS_CURRENT() process_current
#endif
#ifndef PROCESS_LIST
#define PROCESS_LIST() process_list
#endif
#ifndef PROCESS_CONTEXT_BEGIN
#define PROCESS_CONTEXT_BEGIN(other) \
    { \
        struct process *corolint_interrupted = process_current; \
        process_current = (other)
#endif
#ifndef PROCESS_CONTEXT_END
#define PROCESS_CONTEXT_END(other) \
    process_current = corolint_interrupted; \
    }
#endif

#ifndef PROCESS_POLLHANDLER
#define PROCESS_POLLHANDLER(statement) \
    if (ev == PROCESS_EVENT_POLL) { \
        statement; \
    }
#endif
#ifndef PROCESS_EXITHANDLER
#define PROCESS_EXITHANDLER(statement) \
    if (ev == PROCESS_EVENT_EXIT) { \
        statement; \
    }
#endif
#ifndef PROCESS_BEGIN
#define PROCESS_BEGIN() PT_BEGIN(process_pt)
#endif
#ifndef PROCESS_END
#define PROCESS_END() PT_END(process_pt)
#endif
#ifndef PROCESS_EXIT
#define PROCESS_EXIT() PT_EXIT(process_pt)
#endif
#ifndef PROCESS_YIELD
#define PROCESS_YIELD() PT_YIELD(process_pt)
#endif
#ifndef PROCESS_WAIT_EVENT
#define PROCESS_WAIT_EVENT() PT_YIELD(process_pt)
#endif
#ifndef PROCESS_YIELD_UNTIL
#define PROCESS_YIELD_UNTIL(condition) PT_YIELD_UNTIL(process_pt, condition)
#endif
#ifndef PROCESS_WAIT_EVENT_UNTIL
#define PROCESS_WAIT_EVENT_UNTIL(condition) PT_YIELD_UNTIL(process_pt, condition)
#endif
#ifndef PROCESS_WAIT_UNTIL
#define PROCESS_WAIT_UNTIL(condition) PT_WAIT_UNTIL(process_pt, condition)
#endif
#ifndef PROCESS_WAIT_WHILE
#define PROCESS_WAIT_WHILE(condition) PT_WAIT_WHILE(process_pt, condition)
#endif
#ifndef PROCESS_PT_SPAWN
#define PROCESS_PT_SPAWN(child, call) PT_SPAWN(process_pt, child, call)
#endif
#ifndef COAP_BLOCKING_REQUEST
#define COAP_BLOCKING_REQUEST(...) PT_YIELD_UNTIL(process_pt, corolint_coap_is_answered(__VA_ARGS__))
#endif
#ifndef PROCESS_PAUSE
#define PROCESS_PAUSE() \
    do { \
        process_post(process_current, PROCESS_EVENT_CONTINUE, 0); \
        PT_YIELD_UNTIL(process_pt, ev == PROCESS_EVENT_CONTINUE); \
    } while (0)
#endif
