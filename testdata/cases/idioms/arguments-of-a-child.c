// rules: all
// Each poll gives a child its arguments again. What matters is which of them it still needs.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

static struct thread child;

static int put_at_once(struct thread *t, int value) {
    TH_BEGIN(t);
    emit(value);
    TH_UNTIL(t, ready());
    TH_END(t);
}

static int put_when_ready(struct thread *t, int value) {
    TH_BEGIN(t);
    TH_UNTIL(t, ready());
    emit(value);
    TH_END(t);
}

static int spell(struct thread *t, const char *text) {
    static const char *next;
    TH_BEGIN(t);
    for (next = text; *next; next++)
        TH_UNTIL(t, ready());
    TH_END(t);
}

int needed_in_the_first_poll(struct thread *t) {
    int value = 0;
    TH_BEGIN(t);
    value = sample();
    TH_CALL(t, &child, put_at_once(&child, value));
    TH_END(t);
}

int needed_in_a_later_poll(struct thread *t) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_CALL(t, &child, put_when_ready(&child, value));
    TH_END(t);
}

int kept_in_the_child(struct thread *t) {
    char text[8];
    TH_BEGIN(t);
    snprintf(text, sizeof text, "%d", sample());
    TH_CALL(t, &child, spell(&child, text)); // expect: borrow-across-await
    TH_END(t);
}
