// rules: all
// The state lies behind a cast handle, labels are arithmetic on the line, and one macro holds two points.
#include "../libraries/lib/world.h"

typedef void *Handle;
typedef struct { unsigned short state; } Control;
enum { Q_OK = 1, Q_BLOCKED = -4, Q_YIELD = -5 };
int queue_take(void *queue, void *item, int ticks);

#define rSTART(h) switch (((Control *)(h))->state) { case 0:
#define rEND() }
#define rSET0(h) ((Control *)(h))->state = (__LINE__ * 2); return; case (__LINE__ * 2):
#define rSET1(h) ((Control *)(h))->state = ((__LINE__ * 2) + 1); return; case ((__LINE__ * 2) + 1):
#define rDELAY(h, ticks) do { if ((ticks) > 0) { emit(ticks); } rSET0((h)); } while (0)
#define rRECEIVE(h, queue, item, ticks, result) \
    do { \
        *(result) = queue_take((queue), (item), (ticks)); \
        if (*(result) == Q_BLOCKED) { rSET0((h)); *(result) = queue_take((queue), (item), 0); } \
        if (*(result) == Q_YIELD) { rSET1((h)); *(result) = Q_OK; } \
    } while (0)

extern void *inbox;

void result_is_written_again(Handle h, unsigned index) { // points: 3
    static int item;
    int result;
    rSTART(h);
    for (;;) {
        rRECEIVE(h, inbox, &item, 10, &result);
        if (result == Q_OK)
            emit(item + (int)index);
        rDELAY(h, 5);
    }
    rEND();
}

void item_on_the_stack(Handle h) { // points: 2
    int item; // expect: local-across-await
    int result;
    rSTART(h);
    for (;;) {
        rRECEIVE(h, inbox, &item, 10, &result);
        if (result == Q_OK)
            emit(item);
    }
    rEND();
}

void delay_is_used_before_leaving(Handle h) { // points: 1
    int ticks;
    rSTART(h);
    for (;;) {
        ticks = sample();
        rDELAY(h, ticks);
    }
    rEND();
}
