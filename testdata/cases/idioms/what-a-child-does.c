// rules: all
// The parent's resume calls the child again, and the child goes on from its own point.
#include <stddef.h>
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

struct link { int number; struct thread th, child, other; const char *next; };

static int send_text(struct link *link) {
    TH_BEGIN(&link->child);
    while (*link->next) {
        TH_UNTIL(&link->child, ready());
        emit(*link->next++);
    }
    TH_END(&link->child);
}

static int take_text(struct link *link) {
    TH_BEGIN(&link->child);
    emit_text(link->next);
    link->next = NULL;
    TH_UNTIL(&link->child, ready());
    TH_END(&link->child);
}

static int read_then_settle(struct thread *t, int *out) {
    TH_BEGIN(t);
    TH_UNTIL(t, ready());
    *out = sample();
    TH_YIELD(t);
    TH_END(t);
}

static int read_last(struct thread *t, int *out) {
    TH_BEGIN(t);
    *out = 0;
    TH_UNTIL(t, ready());
    if (sample() < 0)
        TH_EXIT(t);
    *out = sample();
    TH_END(t);
}

int child_walks_along_the_buffer(struct link *link) {
    TH_BEGIN(&link->th);
    char text[8] = "hello";
    link->next = text; // expect: borrow-across-await
    TH_CALL(&link->th, &link->child, send_text(link));
    TH_END(&link->th);
}

int child_takes_the_buffer_at_once(struct link *link) {
    TH_BEGIN(&link->th);
    char text[8] = "hello";
    link->next = text;
    TH_CALL(&link->th, &link->child, take_text(link));
    TH_END(&link->th);
}

int result_written_in_an_earlier_poll(struct link *link) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(&link->th);
    TH_CALL(&link->th, &link->child, read_then_settle(&link->child, &value));
    emit(value);
    TH_END(&link->th);
}

int early_result_that_nobody_reads(struct link *link) {
    int unused = 0;
    TH_BEGIN(&link->th);
    TH_CALL(&link->th, &link->child, read_then_settle(&link->child, &unused));
    TH_END(&link->th);
}

int result_written_in_the_last_poll(struct link *link) {
    int value = 0;
    TH_BEGIN(&link->th);
    TH_CALL(&link->th, &link->child, read_last(&link->child, &value));
    emit(value);
    TH_END(&link->th);
}

int only_the_second_instance_is_awaited(struct link *link) {
    TH_BEGIN(&link->th);
    read_last(&link->other, &link->number); // expect: child-not-awaited
    TH_CALL(&link->th, &link->child, read_last(&link->child, &link->number));
    TH_END(&link->th);
}

int frees_the_struct_around_its_state(struct thread *t) {
    struct link *link = (struct link *)((char *)t - offsetof(struct link, th));
    TH_BEGIN(t);
    TH_YIELD(t);
    free(link); // expect: state-freed
    TH_END(t);
}
