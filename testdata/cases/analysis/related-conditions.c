// rules: local-across-await
// One test can decide another: by bits that both look at, or through a chain of comparisons.
#include "step.h"

struct job { mark m; unsigned flags; int low, high; };
int sample(void);
void emit(int value);

#define GUARDED(name, write, read) \
    name = sample(); \
    PAUSE(m); \
    if (write) \
        name = sample(); \
    if (read) \
        emit(name)

int masks_that_decide(mark *m, int f, struct job *job) {
    int wider, exact, two_bits, whole, mirrored, lasting, one_left, no_bits, small, single;
    OPEN(m);
    GUARDED(wider, f & 3, f & 1);
    GUARDED(exact, f & 4, (f & 6) == 6);
    GUARDED(two_bits, (f & 1) || (f & 2), f & 3);
    GUARDED(whole, f, f & 8);
    GUARDED(mirrored, 0 != (0x30 & f), 0x10 == (f & 0x10));
    GUARDED(lasting, job->flags & 0xff, job->flags & 0x80);
    GUARDED(one_left, f & 2, (f & 3) && !(f & 1));
    GUARDED(no_bits, !(f & 1), (f & 7) == 0);
    GUARDED(single, (f & 16) == 16, f & 16);
    GUARDED(small, job->flags >= 4, job->flags & 4);
    CLOSE(m);
}

int masks_that_do_not(mark *m, int f, int g) {
    int narrower; // expect: local-across-await
    int apart; // expect: local-across-await
    int crossing; // expect: local-across-await
    int other_flags; // expect: local-across-await
    int changed; // expect: local-across-await
    int negative; // expect: local-across-await
    OPEN(m);
    GUARDED(narrower, f & 1, f & 3);
    GUARDED(apart, f & 2, f & 1);
    GUARDED(crossing, f & 3, f & 6);
    GUARDED(other_flags, f & 3, g & 1);
    GUARDED(changed, f & 3, (f = sample(), f & 1));
    GUARDED(negative, f >= 4, f & 4);
    CLOSE(m);
}

int chains_that_decide(mark *m, int a, int b, int c, int d, struct job *job) {
    int three, four, reversed, equal, unequal, limited, offset, lasting, counted;
    OPEN(m);
    GUARDED(three, a < c, a < b && b < c);
    GUARDED(four, a < d, a <= b && b < c && c <= d);
    GUARDED(reversed, c > a, b > a && !(b > c));
    GUARDED(equal, a == c, a == b && b == c);
    GUARDED(unequal, a != c, a == b && b != c);
    GUARDED(limited, a < 10, a < b && b <= 10);
    GUARDED(offset, a + 2 < c, a + 1 < b && b < c);
    GUARDED(lasting, job->low < job->high, job->low <= a && a < job->high);
    counted = sample();
    PAUSE(m);
    for (int i = 0; i < d; i++)
        counted = sample();
    if (d > 0)
        emit(counted);
    CLOSE(m);
}

int chains_that_do_not(mark *m, int a, int b, int c) {
    int not_strict; // expect: local-across-await
    int both_below; // expect: local-across-await
    int both_unequal; // expect: local-across-await
    int off_by_one; // expect: local-across-await
    int changed; // expect: local-across-await
    int counted; // expect: local-across-await
    OPEN(m);
    GUARDED(not_strict, a < c, a <= b && b <= c);
    GUARDED(both_below, a < c, a < b && c < b);
    GUARDED(both_unequal, a != c, a != b && b != c);
    GUARDED(off_by_one, a < 9, a < b && b <= 10);
    GUARDED(changed, a < c, (c = sample(), a < b && b < c));
    counted = sample();
    PAUSE(m);
    for (int i = 0; i < c; i++)
        counted = sample();
    if (c >= 0)
        emit(counted);
    CLOSE(m);
}
