// rules: local-across-await
// A union that is used through one member is tracked like that member.
#include "step.h"

union event {
    struct { int x, y; } move;
    struct { short low, high; } halves;
    int word;
};
int sample(void);
void emit(int value), post(const union event *event);
static void set_word(union event *event) { event->word = sample(); }

int fresh_where_it_is_read(mark *m) {
    union event other_part, punned, by_callee, by_halves;
    OPEN(m);
    other_part.move.x = punned.move.x = by_callee.move.x = by_halves.word = sample();
    PAUSE(m);
    other_part.move.y = punned.word = sample();
    set_word(&by_callee);
    by_halves.halves.low = by_halves.halves.high = 1;
    emit(other_part.move.y + punned.move.x + by_callee.move.x + by_halves.word);
    CLOSE(m);
}

int stale_where_it_is_read(mark *m) {
    union event other_part; // expect: local-across-await
    union event whole; // expect: local-across-await
    union event punned; // expect: local-across-await
    OPEN(m);
    other_part.move.x = whole.move.x = punned.word = sample();
    PAUSE(m);
    other_part.move.y = whole.move.y = sample();
    emit(other_part.move.x + punned.halves.low);
    post(&whole);
    CLOSE(m);
}
