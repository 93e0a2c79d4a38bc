#include "lib/thread.h"

static int total;

struct Job {
    int at = 0;
    int step();
    void report();
};

// because: uses a name that the new field would hide
void Job::report()
{
    emit(total);
}

int Job::step()
{
    int total = 0;
    BEGIN(this);
    total += sample();
    YIELD(this);
    emit(total);
    END(this);
}
