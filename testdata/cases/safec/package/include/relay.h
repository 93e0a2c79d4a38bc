#pragma once
#include <std/async/async.h>

struct Relay {
    int st;
    struct Sleep warm_up;
    struct Sleep forgotten;
    struct Sleep nap;
    static struct Relay new();
    struct Poll<int> poll(&Context cx);
    void drop();
};
