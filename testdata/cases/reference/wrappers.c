// rules: all drop-unmade-child
#include "../libraries/lib/world.h"
#include <std/async/channel.h>
#include <std/async/combinator.h>

#define PARENT(name) struct name { ASYNC_FUTURE(int); int state, i, item; async_future *any; struct async_channel *queue; \
    struct async_sleep a, b, c; struct async_join join; struct async_timeout limit; struct async_select either; \
    struct async_channel_send send; struct async_channel_recv recv; }
#define POLL(name) enum async_poll name##_poll(struct name *self, struct async_context *cx)
#define DROP(name, action) void name##_drop(struct name *self) { if (self->state == 1) { action; } self->state = ASYNC_DONE; }
#define END ASYNC_RETURN(0); ASYNC_END

/* Timeouts */

PARENT(retries);
POLL(retries) {
    ASYNC_BEGIN(self->state, 1);
    for (self->i = 0; self->i < 3; self->i++) {
        self->a = async_sleep(9);
        self->limit = async_timeout(&self->a.future, 5);
        AWAIT(1, self->limit);
    }
    END;
}
DROP(retries, async_drop(&self->limit.future))

PARENT(inner_made_last);
POLL(inner_made_last) {
    ASYNC_BEGIN(self->state, 1);
    for (self->i = 0; self->i < 3; self->i++) {
        self->limit = async_timeout(&self->a.future, 5);
        self->a = async_sleep(9);
        AWAIT(1, self->limit);
    }
    END;
}
DROP(inner_made_last, async_drop(&self->limit.future))

PARENT(stale_inner);
POLL(stale_inner) {
    ASYNC_BEGIN(self->state, 1);
    self->a = async_sleep(9);
    for (self->i = 0; self->i < 3; self->i++) {
        self->limit = async_timeout(&self->a.future, 5);
        AWAIT(1, self->limit); // expect: stale-future
    }
    END;
}
DROP(stale_inner, async_drop(&self->limit.future))

PARENT(stale_timeout);
POLL(stale_timeout) {
    ASYNC_BEGIN(self->state, 1);
    self->limit = async_timeout(&self->a.future, 5);
    for (self->i = 0; self->i < 3; self->i++) {
        self->a = async_sleep(9);
        AWAIT(1, self->limit); // expect: stale-future
    }
    END;
}
DROP(stale_timeout, async_drop(&self->limit.future))

PARENT(unmade_inner);
POLL(unmade_inner) {
    ASYNC_BEGIN(self->state, 1);
    self->limit = async_timeout(&self->a.future, 5);
    AWAIT(1, self->limit); // expect: stale-future
    END;
}
DROP(unmade_inner, async_drop(&self->limit.future))

PARENT(inner_made_by_every_poll);
POLL(inner_made_by_every_poll) {
    self->a = async_sleep(9);
    ASYNC_BEGIN(self->state, 1);
    self->limit = async_timeout(&self->a.future, 5);
    AWAIT(1, self->limit); // expect: stale-future
    END;
}
DROP(inner_made_by_every_poll, async_drop(&self->limit.future))

PARENT(keeps_timer);
POLL(keeps_timer) {
    ASYNC_BEGIN(self->state, 1);
    self->a = async_sleep(9);
    self->limit = async_timeout(&self->a.future, 5);
    AWAIT(1, self->limit); // expect: drop-misses-child
    END;
}
DROP(keeps_timer, async_drop(&self->a.future))

PARENT(inner_on_stack);
POLL(inner_on_stack) {
    ASYNC_BEGIN(self->state, 1);
    struct async_sleep nap = async_sleep(9);
    self->limit = async_timeout(&nap.future, 5); // expect: borrow-across-await
    AWAIT(1, self->limit);
    END;
}
DROP(inner_on_stack, async_drop(&self->limit.future))

PARENT(joins_again);
POLL(joins_again) {
    ASYNC_BEGIN(self->state, 1);
    self->join = async_join(self->any);
    do {
        self->limit = async_timeout(&self->join.future, 5);
        AWAIT(1, self->limit);
    } while (!self->limit.output);
    END;
}
DROP(joins_again, async_drop(&self->limit.future))

/* Selects */

PARENT(awaits_loser);
POLL(awaits_loser) {
    ASYNC_BEGIN(self->state, 2);
    self->a = async_sleep(1);
    self->b = async_sleep(2);
    self->c = async_sleep(3);
    self->either = async_select(&self->a.future, &self->b.future, &self->c.future);
    AWAIT(1, self->either);
    AWAIT(2, self->c); // expect: stale-future
    END;
}
void awaits_loser_drop(struct awaits_loser *self) {
    if (self->state > 0)
        async_drop(self->state == 1 ? &self->either.future : &self->c.future);
    self->state = ASYNC_DONE;
}

PARENT(nested);
POLL(nested) {
    ASYNC_BEGIN(self->state, 1);
    self->b = async_sleep(2);
    for (self->i = 0; self->i < 3; self->i++) {
        self->a = async_sleep(1);
        self->either = async_select(&self->a.future, &self->b.future);
        self->limit = async_timeout(&self->either.future, 5);
        AWAIT(1, self->limit); // expect: stale-future
    }
    END;
}
DROP(nested, async_drop(&self->limit.future))

PARENT(one_choice_a_lap);
POLL(one_choice_a_lap) {
    ASYNC_BEGIN(self->state, 1);
    self->a = async_sleep(1);
    self->b = async_sleep(2);
    for (self->i = 0; self->i < 2; self->i++) {
        if (self->i == 0)
            self->either = async_select(&self->a.future);
        else
            self->either = async_select(&self->b.future);
        AWAIT(1, self->either); // expect: drop-misses-child
    }
    END;
}
DROP(one_choice_a_lap, )

/* Channels */

PARENT(receives);
POLL(receives) {
    ASYNC_BEGIN(self->state, 1);
    self->recv = async_channel_recv(self->queue, &self->item);
    do {
        AWAIT(1, self->recv); // expect: stale-future
        int copy = self->item;
        async_channel_try_send(self->queue, &copy);
    } while (self->recv.output);
    END;
}
DROP(receives, async_drop(&self->recv.future))

PARENT(sends_local);
POLL(sends_local) {
    ASYNC_BEGIN(self->state, 1);
    int item = 3;
    self->send = async_channel_send(self->queue, &item); // expect: borrow-across-await
    AWAIT(1, self->send); // expect: drop-misses-child
    END;
}
DROP(sends_local, )

PARENT(receives_into_local);
POLL(receives_into_local) {
    ASYNC_BEGIN(self->state, 1);
    int item;
    self->recv = async_channel_recv(self->queue, &item); // expect: borrow-across-await
    self->limit = async_timeout(&self->recv.future, 5);
    AWAIT(1, self->limit);
    END;
}
DROP(receives_into_local, async_drop(&self->limit.future))

struct local_slots { ASYNC_FUTURE(int); int state, item; struct async_channel queue; struct async_channel_recv recv; };
POLL(local_slots) {
    int slots[4];
    ASYNC_BEGIN(self->state, 1);
    self->queue = ASYNC_CHANNEL(slots); // expect: borrow-across-await
    self->recv = async_channel_recv(&self->queue, &self->item);
    AWAIT(1, self->recv);
    END;
}
DROP(local_slots, async_drop(&self->recv.future))

PARENT(tries);
POLL(tries) {
    int early; // expect: local-across-await
    int late;
    ASYNC_BEGIN(self->state, 1);
    if (!async_channel_try_recv(self->queue, &early))
        ASYNC_RETURN(0);
    ASYNC_YIELD(1);
    ASYNC_RETURN(async_channel_try_recv(self->queue, &late) ? early + late : 0);
    ASYNC_END;
}
DROP(tries, )

/* Pointers */

#define PICK self->a = async_sleep(1); self->b = async_sleep(2); self->any = self->i ? &self->a.future : &self->b.future

PARENT(by_pointer);
POLL(by_pointer) { ASYNC_BEGIN(self->state, 1); PICK; AWAIT_POINTER(1, self->any); END; }
DROP(by_pointer, async_drop(self->any))

PARENT(by_name);
POLL(by_name) { ASYNC_BEGIN(self->state, 1); PICK; AWAIT_POINTER(1, self->any); END; }
DROP(by_name, async_drop(self->i ? &self->a.future : &self->b.future))

PARENT(by_neither);
POLL(by_neither) { ASYNC_BEGIN(self->state, 1); PICK; AWAIT_POINTER(1, self->any); END; } // expect: drop-misses-child
DROP(by_neither, )

PARENT(by_address);
POLL(by_address) {
    ASYNC_BEGIN(self->state, 1);
    self->a = async_sleep(1);
    for (self->i = 0; self->i < 3; self->i++)
        AWAIT_POINTER(1, &self->a.future); // expect: stale-future
    END;
}
DROP(by_address, async_drop(&self->a.future))

PARENT(stale_pointee);
POLL(stale_pointee) {
    ASYNC_BEGIN(self->state, 1);
    self->a = async_sleep(1);
    for (self->i = 0; self->i < 3; self->i++) {
        self->any = &self->a.future;
        AWAIT_POINTER(1, self->any); // expect: stale-future
    }
    END;
}
DROP(stale_pointee, async_drop(self->any))

PARENT(fresh_pointee);
POLL(fresh_pointee) {
    ASYNC_BEGIN(self->state, 1);
    self->any = &self->a.future;
    for (self->i = 0; self->i < 3; self->i++) {
        self->a = async_sleep(1);
        AWAIT_POINTER(1, self->any);
    }
    END;
}
DROP(fresh_pointee, async_drop(self->any))

PARENT(pointed_by_every_poll);
POLL(pointed_by_every_poll) {
    self->any = &self->a.future;
    ASYNC_BEGIN(self->state, 1);
    self->a = async_sleep(1);
    AWAIT_POINTER(1, self->any);
    END;
}
DROP(pointed_by_every_poll, async_drop(&self->a.future))

PARENT(borrowed);
POLL(borrowed) {
    ASYNC_BEGIN(self->state, 2);
    AWAIT_POINTER(1, self->any);
    AWAIT_POINTER(2, self->any); // expect: stale-future
    END;
}
DROP(borrowed, )

PARENT(local_pointer);
POLL(local_pointer) {
    ASYNC_BEGIN(self->state, 1);
    async_future *chosen = self->any; // expect: local-across-await
    AWAIT_POINTER(1, chosen);
    END;
}
DROP(local_pointer, )

PARENT(pointee_on_stack);
POLL(pointee_on_stack) {
    ASYNC_BEGIN(self->state, 1);
    struct async_sleep nap = async_sleep(1);
    self->any = &nap.future; // expect: borrow-across-await
    AWAIT_POINTER(1, self->any);
    END;
}
DROP(pointee_on_stack, async_drop(self->any))

PARENT(misnumbered);
POLL(misnumbered) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    AWAIT_POINTER(1, self->any); // expect: duplicate-point
    END;
}
DROP(misnumbered, )

/* Callers */

ASYNC_IMPLEMENT(retries);
#define MADE(name) struct retries name = {.future = ASYNC_METHODS(retries)}

void runs_after_timeout(struct async_executor *executor) {
    MADE(job);
    struct async_timeout limit = async_timeout(&job.future, 5);
    async_block_on(executor, &limit.future);
    async_block_on(executor, &job.future); // expect: poll-after-done
}

void times_a_task(struct async_executor *executor) {
    MADE(job);
    async_spawn(executor, &job.future);
    struct async_timeout limit = async_timeout(&job.future, 5);
    async_block_on(executor, &limit.future); // expect: spawned-twice
}

void times_a_join(struct async_executor *executor) {
    MADE(job);
    async_spawn(executor, &job.future);
    struct async_join join = async_join(&job.future);
    struct async_timeout limit = async_timeout(&join.future, 5);
    async_block_on(executor, &limit.future);
}

void moves_inner(struct async_context *cx, struct retries *elsewhere) {
    MADE(job);
    struct async_select either = async_select(&job.future);
    if (async_poll(&either.future, cx) == ASYNC_PENDING)
        *elsewhere = job; // expect: moved-after-poll
}

void runs_after_cancel(struct async_executor *executor) {
    MADE(job);
    async_spawn(executor, &job.future);
    async_cancel(executor, &job.future);
    async_block_on(executor, &job.future); // expect: poll-after-done
}

void restarts_after_cancel(struct async_executor *executor) {
    MADE(job);
    async_spawn(executor, &job.future);
    async_cancel(executor, &job.future);
    job = (struct retries){.future = ASYNC_METHODS(retries)};
    async_block_on(executor, &job.future);
}

void cancels_twice(struct async_executor *executor, struct retries *job) {
    async_cancel(executor, &job->future);
    async_cancel(executor, &job->future);
}

void leaves_no_task_behind(struct async_executor *executor) {
    MADE(job);
    async_spawn(executor, &job.future);
    async_cancel(executor, &job.future);
}
