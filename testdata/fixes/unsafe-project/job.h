#pragma once

#include <std/async/coro.h>

struct job {
    ASYNC_FUTURE(int);
    int state;
};
