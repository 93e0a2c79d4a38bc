// rules: local-across-await
// A pointer to one of several locals stands for the one that the path has chosen.
#include "step.h"

int sample(void);
void emit(int value), show(const int *value);
static void fill(int *value) { *value = sample(); }

int chosen_in_the_call(mark *m, int is_left) {
    int left; // expect: local-across-await
    int right; // expect: local-across-await
    OPEN(m);
    left = right = sample();
    PAUSE(m);
    show(is_left ? &left : &right);
    CLOSE(m);
}

int chosen_after_the_resume(mark *m) {
    int fresh;
    int stale; // expect: local-across-await
    OPEN(m);
    fresh = stale = sample();
    PAUSE(m);
    fresh = sample();
    const int *chosen;
    if (sample())
        chosen = &fresh;
    else
        chosen = &stale;
    emit(*chosen);
    CLOSE(m);
}

int chosen_by_the_prologue(mark *m, int is_left) {
    int left; // expect: local-across-await
    int right; // expect: local-across-await
    int *chosen = is_left ? &left : &right;
    OPEN(m);
    fill(chosen);
    PAUSE(m);
    emit(*chosen);
    CLOSE(m);
}

int the_chosen_one_is_fresh(mark *m, int is_left) {
    int left, right;
    int *early = is_left ? &left : &right;
    OPEN(m);
    for (;;) {
        if (is_left)
            left = sample();
        else
            right = sample();
        emit(*early);
        show(is_left ? &left : &right);
        const int *late = is_left ? &left : &right;
        emit(*late);
        PAUSE(m);
    }
    CLOSE(m);
}

int written_through_the_pointer(mark *m, int is_left) {
    int left, right;
    OPEN(m);
    for (;;) {
        int *chosen = is_left ? &left : &right;
        fill(chosen);
        emit(*chosen);
        emit(is_left ? left : right);
        PAUSE(m);
    }
    CLOSE(m);
}

int pointer_moves_on(mark *m) {
    int first, second, *current;
    OPEN(m);
    current = &first;
    fill(current);
    PAUSE(m);
    current = &second;
    fill(current);
    emit(*current);
    CLOSE(m);
}

struct writer { int *target; };
static void writer_init(struct writer *writer, int *target) { writer->target = target; }
static void put(struct writer *writer, int value) { *writer->target = value; }

int written_through_its_keeper(mark *m) {
    int value;
    struct writer writer;
    writer_init(&writer, &value);
    OPEN(m);
    for (;;) {
        put(&writer, sample());
        emit(value);
        value = 0;
        PAUSE(m);
    }
    CLOSE(m);
}
