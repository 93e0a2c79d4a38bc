#include "lib/thread.h"

class Job {
public:
    int step();

private:
    int at = 0;
    int input = 0;
    void reset();
};

int Job::step()
{
    int total = 0;
    BEGIN(this);
    total += input;
    YIELD(this);
    emit(total);
    END(this);
}
