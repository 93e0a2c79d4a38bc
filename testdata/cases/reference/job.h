/* What the cases on the reference header share. */
#pragma once
#include "../libraries/lib/world.h"
#include <std/async/task.h>

#define POLL(name, type) enum async_poll name(struct type *self, struct async_context *cx)

struct job {
    ASYNC_FUTURE(int);
    int state, i, total, items[4];
    int *cursor;
    const char *text;
};
