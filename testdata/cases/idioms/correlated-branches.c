// rules: local-across-await
// A path that contradicts its own branches is no path.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

struct job { struct thread th; int limit, flags; };

int same_comparison_twice(struct job *job, int level) {
    int value;
    TH_BEGIN(&job->th);
    for (;;) {
        if (level > job->limit)
            value = sample();
        emit(level);
        if (level <= job->limit)
            emit(0);
        else
            emit(value);
        TH_YIELD(&job->th);
    }
    TH_END(&job->th);
}

int same_bit_twice(struct job *job) {
    int value;
    TH_BEGIN(&job->th);
    for (;;) {
        if (job->flags & 4)
            value = sample();
        if (job->flags & 4)
            emit(value);
        TH_YIELD(&job->th);
    }
    TH_END(&job->th);
}

int operand_changes_in_between(struct job *job) {
    int value = 0; // expect: local-across-await
    TH_BEGIN(&job->th);
    for (;;) {
        if (job->flags & 4)
            value = sample();
        job->flags = sample();
        if (job->flags & 4)
            emit(value);
        TH_YIELD(&job->th);
    }
    TH_END(&job->th);
}

int loop_that_runs_at_least_once(struct job *job) {
    int last;
    TH_BEGIN(&job->th);
    for (;;) {
        int count = sample();
        if (count <= 0)
            continue;
        for (int i = 0; i < count; i++)
            last = sample();
        emit(last);
        TH_YIELD(&job->th);
    }
    TH_END(&job->th);
}
