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

int scans_each_packet(struct thread *t, const char *data, int length) {
    int i;
    BEGIN(t);
    for (;;) {
        for (i = 0; i < length && data[i] != 10; i++)
            emit(data[i]);
        data += i;
        length -= i;
        YIELD(t);
    }
    END(t);
}

int sends_in_pieces(struct thread *t, int length) { // expect: parameter-across-await
    BEGIN(t);
    while (length > 0) {
        length -= sense();
        YIELD(t);
    }
    END(t);
}

int lends_its_event(struct thread *t, int event) {
    BEGIN(t);
    post(t, 0, &event);
    YIELD(t);
    emit(event);
    END(t);
}
