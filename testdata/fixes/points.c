#include <std/async/task.h>

#define WARM_UP 2
#define NAP(child, k) self->child = async_sleep(10); AWAIT(k, self->child)
enum { SETTLE = 7 };

struct gap {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll gap_poll(struct gap *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 5);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(3, self->second);
    self->first = async_sleep(1);
    AWAIT(5, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void gap_drop(struct gap *self)
{
    if (self->state == 1 || 5 == self->state)
        async_drop(&self->first.future);
    if (self->state == 3)
        async_drop(&self->second.future);
    self->state = ASYNC_DONE;
}

struct same_child {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll same_child_poll(struct same_child *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(2, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void same_child_drop(struct same_child *self)
{
    if (self->state == 1 && self->output == 0)
        async_drop(&self->first.future);
    if (self->state == 2)
        async_drop(&self->second.future);
    self->state = ASYNC_DONE;
}

struct labels {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll labels_poll(struct labels *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(2, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void labels_drop(struct labels *self)
{
    switch (self->state) {
    case 1:
        async_drop(&self->first.future);
        break;
    case 2:
        async_drop(&self->second.future);
        break;
    default:
        break;
    }
    self->state = ASYNC_DONE;
}

struct other_child {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll other_child_poll(struct other_child *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    ASYNC_YIELD(1);
    self->second = async_sleep(1);
    AWAIT(1, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void other_child_drop(struct other_child *self)
{
    if (self->state == 1)
        async_drop(&self->first.future);
    self->state = ASYNC_DONE;
}

struct mistyped {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll mistyped_poll(struct mistyped *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(9, self->second);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void mistyped_drop(struct mistyped *self)
{
    if (self->state == 1 || self->state == 3)
        async_drop(&self->first.future);
    if (self->state == 2)
        async_drop(&self->second.future);
    self->state = ASYNC_DONE;
}

struct await_removed {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll await_removed_poll(struct await_removed *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 4);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(3, self->second);
    self->first = async_sleep(1);
    AWAIT(4, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void await_removed_drop(struct await_removed *self)
{
    if (self->state == 1 || self->state == 2 || self->state == 4)
        async_drop(&self->first.future);
    if (self->state == 3)
        async_drop(&self->second.future);
    self->state = ASYNC_DONE;
}

struct label_removed {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll label_removed_poll(struct label_removed *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(3, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void label_removed_drop(struct label_removed *self)
{
    switch (self->state) {
    case 1:
    case 2:
        async_drop(&self->first.future);
        break;
    case 3:
        async_drop(&self->second.future);
        break;
    default:
        break;
    }
    self->state = ASYNC_DONE;
}

struct ordered {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll ordered_poll(struct ordered *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    ASYNC_YIELD(2);
    self->first = async_sleep(1);
    AWAIT(4, self->first);
    self->first = async_sleep(1);
    AWAIT(6, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void ordered_drop(struct ordered *self)
{
    const int was = self->state;
    self->state = ASYNC_DONE;
    if (was >= 4)
        async_drop(&self->first.future);
}

struct spellings {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll spellings_poll(struct spellings *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    self->first = async_sleep(1);
    AWAIT((1), self->first);
    ASYNC_YIELD(02);
    self->second = async_sleep(1);
    AWAIT(SETTLE, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void spellings_drop(struct spellings *self)
{
    if (self->state == 1)
        async_drop(&self->first.future);
    if (self->state == SETTLE)
        async_drop(&self->second.future);
    self->state = ASYNC_DONE;
}

struct named {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll named_poll(struct named *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    self->first = async_sleep(1);
    AWAIT(WARM_UP, self->first);
    NAP(second, 4);
    ASYNC_YIELD(4);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void named_drop(struct named *self)
{
    if (self->state == WARM_UP)
        async_drop(&self->first.future);
    if (self->state == 4)
        async_drop(&self->second.future);
    self->state = ASYNC_DONE;
}

struct count_only {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll count_only_poll(struct count_only *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->first = async_sleep(1);
    AWAIT(2, self->first);
    self->second = async_sleep(1);
    AWAIT(1, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void count_only_drop(struct count_only *self)
{
    if (self->state == 2)
        async_drop(&self->first.future);
    if (self->state == 1)
        async_drop(&self->second.future);
    self->state = ASYNC_DONE;
}

struct negated {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll negated_poll(struct negated *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void negated_drop(struct negated *self)
{
    if (self->state != 1) {
        self->state = ASYNC_DONE;
        return;
    }
    async_drop(&self->first.future);
    self->state = ASYNC_DONE;
}
