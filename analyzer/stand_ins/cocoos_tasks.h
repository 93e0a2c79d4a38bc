/* Stands in for cocoos.h. */
#pragma once

#ifndef task_open
typedef unsigned char Evt_t;
typedef unsigned char Sem_t;
typedef unsigned char MsgQ_t;
typedef void (*taskproctype)(void);
typedef struct {
    unsigned char signal;
    unsigned char reserved;
    unsigned char pad0;
    unsigned char pad1;
    __UINT32_TYPE__ delay;
    __UINT32_TYPE__ reload;
} Msg_t;

extern unsigned char running_tid;

void os_init(void);
void os_start(void);
void os_tick(void);
void os_sub_tick(unsigned char clock);
void os_sub_nTick(unsigned char clock, unsigned long ticks);
unsigned char os_get_running_tid(void);
unsigned char task_create(taskproctype task, void *data, unsigned char priority, Msg_t *pool,
                          unsigned char pool_size, unsigned short message_size);
void task_kill(unsigned char task);
void *task_get_data(void);
Sem_t sem_bin_create(unsigned char initial);
Sem_t sem_counting_create(unsigned char most, unsigned char initial);
Evt_t event_create(void);
Evt_t event_last_signaled_get(void);
unsigned char event_signaling_taskId_get(Evt_t event);
#endif

/* The kernel, reduced to what it reads and writes of the task's. The first three say whether the task must
 * wait. */
int corolint_os_request(unsigned long object);
int corolint_os_post(unsigned long task, const void *message, unsigned long delay);
int corolint_os_receive(unsigned long task, void *message);
void corolint_os_take(unsigned long semaphore);
void corolint_os_give(unsigned long semaphore);
void corolint_os_tell(int count, ...);
unsigned long corolint_os_time_left(void);

struct corolint_os_task {
    unsigned short resume_point;
};
extern struct corolint_os_task *corolint_os_running;

/* Each kind of call has its own range of numbers, so two of different kinds may share a line. */
#define COROLINT_OS_SUSPEND(range) \
    corolint_os_running->resume_point = __LINE__ + (range); \
    return; \
    case __LINE__ + (range):;
#define COROLINT_OS_ALWAYS(range, ...) \
    do { \
        corolint_os_tell(0, __VA_ARGS__); \
        COROLINT_OS_SUSPEND(range) \
    } while (0)
#define COROLINT_OS_MAYBE(range, object) \
    do { \
        if (corolint_os_request(object)) { \
            COROLINT_OS_SUSPEND(range) \
        } \
    } while (0)
#define COROLINT_OS_COUNT(range, deed, semaphore) \
    do { \
        deed(semaphore); \
        COROLINT_OS_MAYBE(range, 0); \
    } while (0)
#define COROLINT_OS_RETRY(attempt) \
    do { \
        while (attempt) { \
            COROLINT_OS_SUSPEND(10000) \
        } \
    } while (0)

#ifndef NO_TID
#define NO_TID 255
#endif
#ifndef NO_EVENT
#define NO_EVENT 255
#endif
#ifndef NO_QUEUE
#define NO_QUEUE 255
#endif
#ifndef NO_SEM
#define NO_SEM 255
#endif
#ifndef NO_MSG_ID
#define NO_MSG_ID 255
#endif
#ifndef ISR_TID
#define ISR_TID 254
#endif

#ifndef task_open
#define task_open() \
    switch (corolint_os_running->resume_point) { \
    case 0:
#endif
#ifndef task_close
#define task_close() \
    task_kill(running_tid); \
    return; \
    }
#endif
#ifndef task_wait
#define task_wait(ticks) COROLINT_OS_ALWAYS(0, ticks)
#endif
#ifndef task_wait_id
#define task_wait_id(clock, ticks) COROLINT_OS_ALWAYS(0, clock, ticks)
#endif
#ifndef task_suspend
#define task_suspend(task) COROLINT_OS_MAYBE(30000, task)
#endif
#ifndef task_resume
#define task_resume(task) COROLINT_OS_MAYBE(31000, task)
#endif
#ifndef event_wait
#define event_wait(event) COROLINT_OS_ALWAYS(10000, event)
#endif
#ifndef event_wait_timeout
#define event_wait_timeout(event, ticks) COROLINT_OS_ALWAYS(10000, event, ticks)
#endif
#ifndef event_wait_multiple
#define event_wait_multiple(needs_all, ...) COROLINT_OS_ALWAYS(11000, needs_all, __VA_ARGS__)
#endif
#ifndef event_signal
#define event_signal(event) COROLINT_OS_ALWAYS(12000, event)
#endif
#ifndef event_ISR_signal
#define event_ISR_signal(event) corolint_os_tell(0, event)
#endif
#ifndef event_get_timeout
#define event_get_timeout() corolint_os_time_left()
#endif
#ifndef sem_wait
#define sem_wait(semaphore) COROLINT_OS_COUNT(20000, corolint_os_take, semaphore)
#endif
#ifndef sem_signal
#define sem_signal(semaphore) COROLINT_OS_COUNT(21000, corolint_os_give, semaphore)
#endif
#ifndef sem_ISR_signal
#define sem_ISR_signal(semaphore) corolint_os_give(semaphore)
#endif
#ifndef msg_post
#define msg_post(task, message) COROLINT_OS_RETRY(corolint_os_post(task, &(message), 0))
#endif
#ifndef msg_post_in
#define msg_post_in(task, message, delay) COROLINT_OS_RETRY(corolint_os_post(task, &(message), delay))
#endif
#ifndef msg_post_every
#define msg_post_every(task, message, period) COROLINT_OS_RETRY(corolint_os_post(task, &(message), period))
#endif
#ifndef msg_post_async
#define msg_post_async(task, message) ((void)corolint_os_post(task, &(message), 0))
#endif
#ifndef msg_receive
#define msg_receive(task, message) COROLINT_OS_RETRY(corolint_os_receive(task, message))
#endif
#ifndef msg_receive_async
#define msg_receive_async(task, message) ((void)corolint_os_receive(task, message))
#endif
