// rules: reset-every-poll
// cocoOS gives a task its data through a function, which gives the same pointer each time.
#include "../analysis/step.h"

struct blinker { int lap; };
void *task_get_data(void);
void *next_in_queue(void);

int counts_in_its_data(mark *m) {
    ((struct blinker *)task_get_data())->lap = 0; // expect: reset-every-poll
    OPEN(m);
    while (((struct blinker *)task_get_data())->lap < 3) {
        ((struct blinker *)task_get_data())->lap++;
        PAUSE(m);
    }
    CLOSE(m);
}

int counts_in_other_objects(mark *m) {
    ((struct blinker *)next_in_queue())->lap = 0;
    OPEN(m);
    while (((struct blinker *)next_in_queue())->lap < 3) {
        ((struct blinker *)next_in_queue())->lap++;
        PAUSE(m);
    }
    CLOSE(m);
}

static void remember(struct blinker *blinker) { blinker->lap = 7; }

int lets_a_helper_move_on(mark *m) {
    ((struct blinker *)task_get_data())->lap = 0;
    remember((struct blinker *)task_get_data());
    OPEN(m);
    while (((struct blinker *)task_get_data())->lap == 0)
        PAUSE(m);
    CLOSE(m);
}
