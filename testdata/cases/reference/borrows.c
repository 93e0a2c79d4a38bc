// rules: borrow-across-await local-across-await
#include "job.h"
#include <alloca.h>

struct view { const char *start; size_t length; };
struct reader { ASYNC_FUTURE(int); char *into; };
struct parent { ASYNC_FUTURE(int); int state; struct reader read; struct view view; char buffer[8]; char *lines[2]; long number; };

struct reader opaque_read(char *into, size_t size);
static struct reader visible_read(char *into) { return (struct reader){.into = into}; }
static struct reader sized_by(const char *text) { return (struct reader){.output = (int)strlen(text)}; }
static void start_read(struct reader *reader, char *into) { reader->into = into; }
static const int *last_seen;

POLL(child_made_by_an_unseen_call, parent) {
    ASYNC_BEGIN(self->state, 1);
    {
        char buffer[8];
        self->read = opaque_read(buffer, sizeof buffer); // expect: borrow-across-await
    }
    AWAIT(1, self->read);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(child_made_by_a_visible_call, parent) {
    char buffer[8];
    ASYNC_BEGIN(self->state, 3);
    self->read = visible_read(buffer + 1); // expect: borrow-across-await
    AWAIT(1, self->read);
    start_read(&self->read, &buffer[2]); // expect: borrow-across-await
    AWAIT(2, self->read);
    self->read = (struct reader){.into = buffer}; // expect: borrow-across-await
    AWAIT(3, self->read);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(child_keeps_nothing_of_the_frame, parent) {
    ASYNC_BEGIN(self->state, 3);
    {
        char name[8] = "x";
        self->read = sized_by(name);
    }
    AWAIT(1, self->read);
    self->read = opaque_read(self->buffer, sizeof self->buffer);
    AWAIT(2, self->read);
    static char shared[8];
    self->read = visible_read(shared);
    AWAIT(3, self->read);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(result_of_a_search, job) {
    char line[16];
    ASYNC_BEGIN(self->state, 1);
    strcpy(line, "a=b");
    self->text = strchr(line, '='); // expect: borrow-across-await
    ASYNC_YIELD(1);
    emit_text(self->text);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(copies_are_not_borrows, parent) {
    ASYNC_BEGIN(self->state, 1);
    {
        char line[8] = "12";
        self->lines[0] = strdup(line);
        self->lines[1] = strcpy(self->buffer, line);
        self->number = strchr(line, '2') - line;
        self->view.length = strlen(line);
        memcpy(self->buffer, line, sizeof line);
    }
    ASYNC_YIELD(1);
    emit_text(self->lines[0]);
    emit_text(self->lines[1]);
    emit_text(self->buffer + self->number + self->view.length);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(from_alloca, job) {
    ASYNC_BEGIN(self->state, 1);
    self->cursor = alloca(16); // expect: borrow-across-await
    ASYNC_YIELD(1);
    *self->cursor = 1;
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(on_one_branch_of_a_conditional, job) {
    int fallback = 0;
    ASYNC_BEGIN(self->state, 1);
    self->cursor = ready() ? self->items : &fallback; // expect: borrow-across-await
    ASYNC_YIELD(1);
    ASYNC_RETURN(*self->cursor);
    ASYNC_END;
}

POLL(inside_a_struct_value, parent) {
    ASYNC_BEGIN(self->state, 1);
    {
        char line[8] = "abc";
        struct view view = {line, 3};
        self->view = view; // expect: borrow-across-await
    }
    ASYNC_YIELD(1);
    emit_text(self->view.start);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(only_the_length_is_used_later, parent) {
    ASYNC_BEGIN(self->state, 1);
    {
        char line[8] = "abc";
        self->view.start = line;
        self->view.length = strlen(self->view.start);
    }
    ASYNC_YIELD(1);
    ASYNC_RETURN((int)self->view.length);
    ASYNC_END;
}

POLL(kept_in_a_global, job) {
    ASYNC_BEGIN(self->state, 1);
    {
        int value = sample();
        last_seen = &value; // expect: borrow-across-await
    }
    ASYNC_YIELD(1);
    ASYNC_RETURN(*last_seen);
    ASYNC_END;
}

enum async_poll address_of_a_parameter(struct job *self, struct async_context *cx, int extra) {
    ASYNC_BEGIN(self->state, 1);
    self->cursor = &extra; // expect: borrow-across-await
    ASYNC_YIELD(1);
    ASYNC_RETURN(*self->cursor);
    ASYNC_END;
}

POLL(pointed_again_by_every_poll, job) {
    int scratch[4] = {0};
    self->cursor = scratch;
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(*self->cursor);
    ASYNC_END;
}

POLL(through_an_alias_of_self, job) {
    struct job *me = self;
    ASYNC_BEGIN(me->state, 1);
    {
        int value = sample();
        me->cursor = &value; // expect: borrow-across-await
    }
    ASYNC_YIELD(1);
    ASYNC_RETURN(*self->cursor);
    ASYNC_END;
}

POLL(alias_is_moved_into_the_state_first, job) {
    ASYNC_BEGIN(self->state, 1);
    {
        int value = sample();
        int *pointer = &value;
        emit(*pointer);
        pointer = self->items;
        self->cursor = pointer;
    }
    ASYNC_YIELD(1);
    ASYNC_RETURN(*self->cursor);
    ASYNC_END;
}

static int peek(const struct job *job) { return *job->cursor; }
static int total_of(const struct job *job) { return job->total; }

POLL(used_by_a_callee, job) {
    ASYNC_BEGIN(self->state, 1);
    {
        int value = sample();
        self->cursor = &value; // expect: borrow-across-await
    }
    ASYNC_YIELD(1);
    ASYNC_RETURN(peek(self));
    ASYNC_END;
}

POLL(callee_uses_another_member, job) {
    ASYNC_BEGIN(self->state, 1);
    {
        int value = sample();
        self->cursor = &value;
        self->total = peek(self);
    }
    ASYNC_YIELD(1);
    ASYNC_RETURN(total_of(self));
    ASYNC_END;
}

POLL(task_on_the_stack, job) {
    ASYNC_BEGIN(self->state, 1);
    {
        struct async_sleep nap = async_sleep(1);
        async_spawn(cx->executor, &nap.future); // expect: borrow-across-await
    }
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(child_on_the_stack, job) {
    ASYNC_BEGIN(self->state, 1);
    struct async_sleep nap = async_sleep(1); // expect: local-across-await
    AWAIT(1, nap);
    ASYNC_RETURN(0);
    ASYNC_END;
}
