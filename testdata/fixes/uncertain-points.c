#include <std/async/task.h>

#define LATE 5
#define COUNT 2
extern const char *const names[];
void show(const char *name);

struct named_number {
    ASYNC_FUTURE(int);
    int state;
};

enum async_poll named_number_poll(struct named_number *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(LATE);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void named_number_drop(struct named_number *self)
{
    self->state = ASYNC_DONE;
}

struct named_count {
    ASYNC_FUTURE(int);
    int state;
};

enum async_poll named_count_poll(struct named_count *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, COUNT);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void named_count_drop(struct named_count *self)
{
    self->state = ASYNC_DONE;
}

struct other_build {
    ASYNC_FUTURE(int);
    int state;
};

enum async_poll other_build_poll(struct other_build *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    ASYNC_YIELD(1);
#ifdef SLOW
    ASYNC_YIELD(2);
#endif
    ASYNC_YIELD(3);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void other_build_drop(struct other_build *self)
{
    self->state = ASYNC_DONE;
}

struct as_index {
    ASYNC_FUTURE(int);
    int state;
};

enum async_poll as_index_poll(struct as_index *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    ASYNC_YIELD(1);
    ASYNC_YIELD(3);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void as_index_drop(struct as_index *self)
{
    show(names[self->state]);
    self->state = ASYNC_DONE;
}

struct dead_branch {
    ASYNC_FUTURE(int);
    int state;
};

enum async_poll dead_branch_poll(struct dead_branch *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    ASYNC_YIELD(1);
    ASYNC_YIELD(3);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void dead_branch_drop(struct dead_branch *self)
{
    if (self->state == 2)
        show("second");
    self->state = ASYNC_DONE;
}

struct drop_elsewhere {
    ASYNC_FUTURE(int);
    int state;
};

enum async_poll drop_elsewhere_poll(struct drop_elsewhere *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    ASYNC_YIELD(1);
    ASYNC_YIELD(3);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void drop_elsewhere_drop(struct drop_elsewhere *self);
