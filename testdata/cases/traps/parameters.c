// rules: parameter-across-await
#include "thread.h"

struct message { int length; };
void post(struct thread *to, int event, void *data);

#define PAUSE(t) do { post(t, 5, 0); YIELD_UNTIL(t, event == 5); } while (0)

int waits_for_null(struct thread *t, struct message *message) { // expect: parameter-across-await
    BEGIN(t);
    UNTIL(t, !message);
    emit(message->length);
    END(t);
}

int pauses(struct thread *t, int event, void *data) { // expect: parameter-across-await
    BEGIN(t);
    YIELD_UNTIL(t, event == 1);
    PAUSE(t);
    emit(((struct message *)data)->length);
    END(t);
}

int waits_again(struct thread *t, int event, struct message *message) {
    BEGIN(t);
    PAUSE(t);
    if (message)
        emit(message->length);
    YIELD_UNTIL(t, message);
    emit(message->length);
    END(t);
}

int decodes(struct thread *t, const char *data, int length) {
    BEGIN(t);
    for (;;) {
        while (length == 0)
            YIELD(t);
        length--;
        emit(*data++);
    }
    END(t);
}
