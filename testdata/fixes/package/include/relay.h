#pragma once
#include <std/async/async.h>

struct Relay {
    int st;
    struct Sleep first;
    struct Sleep second;
    struct Sleep third;

    struct Poll<int> poll(&Context cx);
    bool is_late() const;
    void drop();
};
