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

struct reply { int status, value; };
static struct point newest, shown;
int newest_x(void) { return newest.x; }
int shown_y(void) { return shown.y; }
static struct point same_point(struct point point) { return point; }
static struct point loaded_point(const struct point *point) { return *point; }
static struct point same_for_both(struct point point) { return point; }
struct point same_for_anyone(struct point point) { return point; }

int copies_that_drop_a_member(mark *m, struct point *out) {
    struct point chained, swapped, returned, selected, stored, patched;
    OPEN(m);
    chained.y = swapped.y = returned.y = selected.y = stored.y = patched.y = sample();
    PAUSE(m);
    chained.x = swapped.x = returned.x = selected.x = stored.x = patched.x = sample();
    {
        struct point a = chained, b = a, c = b, d = c, e = d, f = e, g = f;
        emit(g.x);
    }
    {
        struct point front = swapped, back = swapped;
        while (sample()) {
            struct point spare = front;
            front = back;
            back = spare;
        }
        emit(front.x);
    }
    {
        struct point result = same_point(returned);
        emit(result.x + loaded_point(&selected).x);
    }
    newest = stored;
    *out = patched;
    out->y = 0;
    CLOSE(m);
}

int copies_that_keep_it(mark *m, struct point *out) {
    struct point chained; // expect: local-across-await
    struct point swapped; // expect: local-across-await
    struct point returned; // expect: local-across-await
    struct point exported; // expect: local-across-await
    struct point stored; // expect: local-across-await
    struct point patched; // expect: local-across-await
    OPEN(m);
    chained.y = swapped.y = returned.y = exported.y = stored.y = patched.y = sample();
    PAUSE(m);
    chained.x = swapped.x = returned.x = exported.x = stored.x = patched.x = sample();
    {
        struct point a = chained, b = a, c = b, d = c, e = d, f = e, g = f;
        emit(g.y);
    }
    {
        struct point front = {0, 0}, middle = {0, 0}, back = swapped;
        while (sample()) {
            struct point spare = front;
            front = middle;
            middle = back;
            back = spare;
        }
        emit(front.y);
    }
    emit(same_for_both(returned).y);
    draw(same_for_anyone(exported));
    shown = stored;
    *out = patched;
    out->y += 1;
    CLOSE(m);
}

#define REPLY(reply) } return reply
#define REPLY_LATER(m) do { (m)->at = __LINE__; return (struct reply){BUSY, 0}; case __LINE__:; } while (0)

static struct reply status_is_read(mark *m) {
    struct reply reply;
    OPEN(m);
    reply.value = sample();
    REPLY_LATER(m);
    reply.status = DONE;
    REPLY(reply);
}

static struct reply value_is_read(mark *m) {
    struct reply reply; // expect: local-across-await
    OPEN(m);
    reply.value = sample();
    REPLY_LATER(m);
    reply.status = DONE;
    REPLY(reply);
}

void run_both(mark *first, mark *second) {
    while (status_is_read(first).status == BUSY)
        continue;
    struct reply reply;
    do
        reply = value_is_read(second);
    while (reply.status == BUSY);
    emit(reply.value);
}
