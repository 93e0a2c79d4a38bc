// rules: all
// Each address goes into an element of its own, so a later one does not replace it.
#include "step.h"

static struct {
    int *items[4];
    int count;
} menu;

void show(int);

static void add(int *item) { menu.items[menu.count++] = item; }
static void put(int index, int *item) { menu.items[index] = item; }
static void draw(void)
{
    for (int i = 0; i < menu.count; i++)
        show(*menu.items[i]);
}

int through_helper(mark *at)
{
    static int lasting;
    int first = 1;
    OPEN(at);
    add(&first); // expect: borrow-across-await
    add(&lasting);
    PAUSE(at);
    show(*menu.items[menu.count - 2]);
    CLOSE(at);
}

int by_hand(mark *at)
{
    static int lasting;
    int first = 1;
    OPEN(at);
    menu.items[menu.count++] = &first; // expect: borrow-across-await
    menu.items[menu.count++] = &lasting;
    PAUSE(at);
    show(*menu.items[menu.count - 2]);
    CLOSE(at);
}

int taken_out_again(mark *at, int slot)
{
    int first = 1;
    OPEN(at);
    put(slot, &first);
    draw();
    put(slot, 0);
    PAUSE(at);
    show(*menu.items[menu.count - 2]);
    CLOSE(at);
}

static int **shelf;
static void shelve(int index, int *item) { shelf[index] = item; }

int taken_out_behind_a_pointer(mark *at, int slot)
{
    int first = 1;
    OPEN(at);
    shelve(slot, &first);
    shelve(slot, 0);
    PAUSE(at);
    show(*shelf[menu.count]);
    CLOSE(at);
}
