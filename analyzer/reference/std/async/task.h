/*
 * An executor for the futures of <std/async/coro.h>: one thread, first in first out.
 *
 *     struct async_executor executor = {0};
 *     async_spawn(&executor, &worker.future);
 *     async_block_on(&executor, &main_task.future);
 *
 * A future stays where it is, and stays alive, until its task has finished or been cancelled.
 */
#ifndef STD_ASYNC_TASK_H
#define STD_ASYNC_TASK_H

#include "coro.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#if defined(__unix__) || defined(__APPLE__)
#define ASYNC_POSIX_
#include <sys/select.h>
#include <sys/time.h>
#else
#include <threads.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A waker on a timer or a task. The executor owns it, so a future that vanishes leaves no broken list. */
struct async_waiter_ {
    struct async_waiter_ *next;
    const void *owner;
    struct async_waker waker;
    uint64_t deadline;
};

enum async_stage_ { ASYNC_UNSPAWNED_, ASYNC_LIVE_, ASYNC_FINISHED_, ASYNC_CANCELLED_ };

/* One per future's address. It lasts until async_block_on() returns, so a late wake is harmless. */
struct async_task_ {
    struct async_task_ *next_in_bucket, *next_in_queue;
    struct async_executor *executor;
    async_future *future;
    struct async_waiter_ *joiners;
    enum async_stage_ stage;
    bool is_queued, is_being_polled, is_to_be_cancelled;
};

enum { ASYNC_BUCKETS_ = 251 };

/* Starts as all zeros. */
struct async_executor {
    /* A clock of your own, in microseconds: set both or neither. */
    uint64_t (*now)(void);
    void (*wait)(uint64_t microseconds);

    struct async_task_ *tasks_[ASYNC_BUCKETS_];
    struct async_task_ *first_, *last_;
    struct async_waiter_ *timers_;
    size_t live_count_;
    bool is_running_;
};

/* Whether any executor runs on this thread. Being weak, it is shared by all files of a program. */
#ifdef __GNUC__
extern __thread bool async_thread_is_running_;
__attribute__((weak)) __thread bool async_thread_is_running_; /* NOLINT(misc-definitions-in-headers) */
#elif defined(__cplusplus)
static thread_local bool async_thread_is_running_;
#else
static _Thread_local bool async_thread_is_running_;
#endif

static inline uint64_t async_system_now_(void)
{
#if defined(ASYNC_POSIX_) && !defined(CLOCK_MONOTONIC)
    struct timeval now;
    gettimeofday(&now, NULL);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
#else
    struct timespec now;
#ifdef CLOCK_MONOTONIC
    clock_gettime(CLOCK_MONOTONIC, &now);
#else
    timespec_get(&now, TIME_UTC);
#endif
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
#endif
}

/* Waits for less than a second: the caller looks at the clock again. */
static inline void async_system_wait_(uint64_t microseconds)
{
    int part = microseconds < 999999 ? (int)microseconds : 999999;
#ifdef ASYNC_POSIX_
    struct timeval duration = {0, part};
    select(0, NULL, NULL, NULL, &duration);
#else
    struct timespec duration = {0, part * 1000L};
    thrd_sleep(&duration, NULL);
#endif
}

static inline void *async_allocate_(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        ASYNC_PANIC("the executor is out of memory");
    return memory;
}

static inline void async_remove_waiter_(struct async_waiter_ **list, const void *owner)
{
    while (*list && (*list)->owner != owner)
        list = &(*list)->next;
    if (*list) {
        struct async_waiter_ *waiter = *list;
        *list = waiter->next;
        free(waiter);
    }
}

/* Keeps the list in order of deadline, then of arrival. */
static inline void async_add_waiter_(struct async_waiter_ **list, const void *owner, struct async_waker waker,
                                     uint64_t deadline)
{
    async_remove_waiter_(list, owner);
    while (*list && (*list)->deadline <= deadline)
        list = &(*list)->next;
    struct async_waiter_ *waiter = (struct async_waiter_ *)async_allocate_(sizeof *waiter);
    waiter->next = *list;
    waiter->owner = owner;
    waiter->waker = waker;
    waiter->deadline = deadline;
    *list = waiter;
}

static inline struct async_waker async_pop_waiter_(struct async_waiter_ **list)
{
    struct async_waiter_ first = **list;
    free(*list);
    *list = first.next;
    return first.waker;
}

static inline void async_wake_all_(struct async_waiter_ **list)
{
    while (*list)
        async_wake(async_pop_waiter_(list));
}

/* Where the future's task is, or would be put. */
static inline struct async_task_ **async_link_of_(struct async_executor *executor, async_future *future)
{
    struct async_task_ **link = &executor->tasks_[(uintptr_t)future % ASYNC_BUCKETS_];
    while (*link && (*link)->future != future)
        link = &(*link)->next_in_bucket;
    return link;
}

static inline struct async_task_ *async_task_of_(struct async_executor *executor, async_future *future)
{
    struct async_task_ **link = async_link_of_(executor, future);
    if (!*link) {
        *link = (struct async_task_ *)async_allocate_(sizeof **link);
        (*link)->executor = executor;
        (*link)->future = future;
    }
    return *link;
}

static inline void async_enqueue_(void *data)
{
    struct async_task_ *task = (struct async_task_ *)data;
    struct async_executor *executor = task->executor;
    if (task->is_queued)
        return;
    task->is_queued = true;
    task->next_in_queue = NULL;
    *(executor->first_ ? &executor->last_->next_in_queue : &executor->first_) = task;
    executor->last_ = task;
}

/* Makes the future a task, at the back of the queue. Inside a poll, the executor is `cx->executor`. */
static inline void async_spawn(struct async_executor *executor, async_future *future)
{
    if (!executor)
        ASYNC_PANIC("async_spawn has no executor: a context made by hand has none");
    struct async_task_ *task = async_task_of_(executor, future);
    if (task->stage == ASYNC_LIVE_)
        ASYNC_PANIC("a future was spawned twice: its task has not finished");
    task->stage = ASYNC_LIVE_;
    executor->live_count_++;
    async_enqueue_(task);
}

static inline void async_end_task_(struct async_task_ *task, enum async_stage_ stage)
{
    task->stage = stage;
    task->is_to_be_cancelled = false;
    task->executor->live_count_--;
    if (stage == ASYNC_CANCELLED_)
        async_drop(task->future);
    async_wake_all_(&task->joiners);
}

/*
 * Drops the task's future and wakes those that join it. False if it is no live task. A task that cancels
 * itself goes on until it next suspends.
 */
static inline bool async_cancel(struct async_executor *executor, async_future *future)
{
    if (!executor)
        ASYNC_PANIC("async_cancel has no executor: a context made by hand has none");
    struct async_task_ *task = *async_link_of_(executor, future);
    if (!task || task->stage != ASYNC_LIVE_)
        return false;
    task->is_to_be_cancelled = true;
    if (!task->is_being_polled)
        async_end_task_(task, ASYNC_CANCELLED_);
    return true;
}

static inline void async_run_first_(struct async_executor *executor)
{
    struct async_task_ *task = executor->first_;
    executor->first_ = task->next_in_queue;
    task->is_queued = false;
    struct async_context cx = {{async_enqueue_, task}, executor};
    if (task->stage != ASYNC_LIVE_)
        return;
    task->is_being_polled = true;
    bool is_ready = async_poll(task->future, &cx) != ASYNC_PENDING;
    task->is_being_polled = false;
    if (is_ready || task->is_to_be_cancelled)
        async_end_task_(task, is_ready ? ASYNC_FINISHED_ : ASYNC_CANCELLED_);
}

/* Wakes the sleepers that are due. With no task to run, waits for the first of them. */
static inline void async_run_timers_(struct async_executor *executor)
{
    uint64_t now = executor->now();
    while (executor->timers_ && executor->timers_->deadline <= now)
        async_wake(async_pop_waiter_(&executor->timers_));
    if (executor->timers_ && !executor->first_)
        executor->wait(executor->timers_->deadline - now);
}

static inline const char *async_deadlock_cause_(const struct async_executor *executor)
{
    const char *cause = "deadlock: a task is pending, and nothing is left that could wake it";
    for (size_t i = 0; i < ASYNC_BUCKETS_; i++) {
        for (const struct async_task_ *task = executor->tasks_[i]; task; task = task->next_in_bucket) {
            if (task->joiners && task->stage == ASYNC_UNSPAWNED_)
                return "join deadlock: a task joins a future that was not spawned";
            if (task->joiners)
                cause = "join deadlock: a task joins one that can never finish";
        }
    }
    return cause;
}

static inline void async_forget_tasks_(struct async_executor *executor)
{
    while (executor->timers_)
        async_pop_waiter_(&executor->timers_);
    for (size_t i = 0; i < ASYNC_BUCKETS_; i++) {
        while (executor->tasks_[i]) {
            struct async_task_ *task = executor->tasks_[i];
            executor->tasks_[i] = task->next_in_bucket;
            while (task->joiners)
                async_pop_waiter_(&task->joiners);
            free(task);
        }
    }
    executor->first_ = executor->last_ = NULL;
}

/* Spawns the future, and returns once all tasks have finished. The executor can then be used again. */
static inline void async_block_on(struct async_executor *executor, async_future *future)
{
    if (async_thread_is_running_ || (executor && executor->is_running_))
        ASYNC_PANIC("nested async_block_on: inside a task, await the future instead");
    async_spawn(executor, future);
    if (!executor->now || !executor->wait) {
        executor->now = async_system_now_;
        executor->wait = async_system_wait_;
    }
    async_thread_is_running_ = executor->is_running_ = true;
    while (executor->live_count_ > 0) {
        if (!executor->first_ && !executor->timers_)
            ASYNC_PANIC(async_deadlock_cause_(executor));
        if (executor->timers_)
            async_run_timers_(executor);
        if (executor->first_)
            async_run_first_(executor);
    }
    async_thread_is_running_ = executor->is_running_ = false;
    async_forget_tasks_(executor);
}

/* Each future below shares its name with the function that makes it. */
#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

struct async_yield_now {
    ASYNC_FUTURE(int);
    bool has_yielded_;
};

static inline enum async_poll async_yield_now_poll(struct async_yield_now *self, struct async_context *cx)
{
    if (self->has_yielded_)
        return ASYNC_READY;
    self->has_yielded_ = true;
    async_wake(cx->waker);
    return ASYNC_PENDING;
}

static inline void async_yield_now_drop(struct async_yield_now *self)
{
    (void)self;
}

ASYNC_IMPLEMENT(async_yield_now);

/* Lets each task that is already queued run once. */
static inline struct async_yield_now async_yield_now(void)
{
    struct async_yield_now made = {ASYNC_METHODS(async_yield_now), 0, false};
    return made;
}

struct async_sleep {
    ASYNC_FUTURE(int);
    bool has_started_;
    uint64_t time_; /* in microseconds: the duration, and from the first poll on the deadline */
    struct async_executor *waits_in_;
};

static inline void async_sleep_drop(struct async_sleep *self)
{
    if (self->waits_in_)
        async_remove_waiter_(&self->waits_in_->timers_, self);
    self->waits_in_ = NULL;
}

static inline enum async_poll async_sleep_poll(struct async_sleep *self, struct async_context *cx)
{
    uint64_t now = cx->executor ? cx->executor->now() : async_system_now_();
    if (!self->has_started_)
        self->time_ = self->time_ < UINT64_MAX - now ? self->time_ + now : UINT64_MAX;
    self->has_started_ = true;
    if (now >= self->time_) {
        async_sleep_drop(self);
        return ASYNC_READY;
    }
    self->waits_in_ = cx->executor;
    if (cx->executor)
        async_add_waiter_(&cx->executor->timers_, self, cx->waker, self->time_);
    else
        async_wake(cx->waker);
    return ASYNC_PENDING;
}

ASYNC_IMPLEMENT(async_sleep);

/* Ready once that time has passed since its first poll. */
static inline struct async_sleep async_sleep(uint64_t milliseconds)
{
    uint64_t duration = milliseconds < UINT64_MAX / 1000 ? milliseconds * 1000 : UINT64_MAX;
    struct async_sleep made = {ASYNC_METHODS(async_sleep), 0, false, duration, NULL};
    return made;
}

struct async_join {
    ASYNC_FUTURE(int);
    async_future *target_;
    struct async_executor *waits_in_;
};

static inline void async_join_drop(struct async_join *self)
{
    if (self->waits_in_ && self->waits_in_->is_running_)
        async_remove_waiter_(&async_task_of_(self->waits_in_, self->target_)->joiners, self);
    self->waits_in_ = NULL;
}

static inline enum async_poll async_join_poll(struct async_join *self, struct async_context *cx)
{
    if (!cx->executor)
        ASYNC_PANIC("async_join was polled outside an executor");
    struct async_task_ *task = async_task_of_(cx->executor, self->target_);
    self->output = task->stage == ASYNC_CANCELLED_;
    self->waits_in_ = self->output || task->stage == ASYNC_FINISHED_ ? NULL : cx->executor;
    if (!self->waits_in_)
        return ASYNC_READY;
    async_add_waiter_(&task->joiners, self, cx->waker, 0);
    return ASYNC_PENDING;
}

ASYNC_IMPLEMENT(async_join);

/*
 * Ready, however often it is awaited, once the task has ended. The output is 1 if the task was cancelled, and
 * otherwise 0, with the result in the task's own `output`.
 */
static inline struct async_join async_join(async_future *task)
{
    struct async_join made = {ASYNC_METHODS(async_join), 0, task, NULL};
    return made;
}

#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

#ifdef __cplusplus
}
#endif

#endif /* STD_ASYNC_TASK_H */
