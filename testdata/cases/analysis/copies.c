// rules: local-across-await
// A copy of a struct needs only the members that are read from it.
#include "step.h"

struct point { int x, y; };
struct line { struct point from, to; };
int sample(void);
void emit(int value), draw(struct point point);
static int across(struct point point) { return point.x; }
static int passed_on(struct point point) { return across(point); }
static int through_pointer(const struct point *point) { struct point own = *point; return own.x; }
static struct point last;

int only_fresh_members(mark *m) {
    struct point copied, given, lent;
    struct line nested;
    OPEN(m);
    copied.y = given.y = lent.y = nested.to.y = sample();
    PAUSE(m);
    copied.x = given.x = lent.x = nested.to.x = sample();
    {
        struct point first = copied;
        struct point second = first;
        second.y = 0;
        emit(second.x + second.y);
    }
    emit(passed_on(given) + through_pointer(&lent) + across(nested.to));
    CLOSE(m);
}

int stale_members(mark *m) {
    struct point copied; // expect: local-across-await
    struct point given; // expect: local-across-await
    struct point drawn; // expect: local-across-await
    struct point saved; // expect: local-across-await
    OPEN(m);
    copied.x = given.x = drawn.x = saved.x = sample();
    PAUSE(m);
    copied.y = given.y = drawn.y = saved.y = sample();
    {
        struct point first = copied;
        copied = first;
        emit(first.x);
    }
    emit(passed_on(given));
    draw(drawn);
    last = saved;
    CLOSE(m);
}
