// rules: local-across-await
// What the coroutine knows about its own flags still holds after a resume. What other code sets does not.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

struct job { struct thread th; int is_done, has_value, is_signalled, is_busy; };
int try_fill(int *out);

int retries_on_a_static_status(struct thread *t) {
    int address;
    static int status;
    TH_BEGIN(t);
    status = 0;
    while (status != 2) {
        status = try_fill(&address);
        if (status != 2)
            TH_YIELD(t);
    }
    emit(address);
    TH_END(t);
}

int retries_on_a_member(struct job *job) {
    int address;
    TH_BEGIN(&job->th);
    job->is_done = 0;
    while (!job->is_done) {
        if (try_fill(&address))
            job->is_done = 1;
        else
            TH_YIELD(&job->th);
    }
    emit(address);
    TH_END(&job->th);
}

int guarded_by_a_cleared_flag(struct job *job) {
    int value;
    TH_BEGIN(&job->th);
    for (;;) {
        if (ready()) {
            value = sample();
            job->has_value = 1;
        }
        if (job->has_value)
            emit(value);
        job->has_value = 0;
        TH_YIELD(&job->th);
    }
    TH_END(&job->th);
}

int waits_for_a_signal(struct job *job) {
    int value; // expect: local-across-await
    TH_BEGIN(&job->th);
    value = sample();
    job->is_signalled = 0;
    TH_YIELD(&job->th);
    if (job->is_signalled)
        emit(value);
    TH_END(&job->th);
}

int waits_for_a_flag_that_it_also_clears(struct job *job) {
    int value; // expect: local-across-await
    int other; // expect: local-across-await
    TH_BEGIN(&job->th);
    value = sample();
    job->is_busy = 1;
    TH_UNTIL(&job->th, !job->is_busy);
    emit(value);
    other = sample();
    job->is_busy = 1;
    while (job->is_busy)
        TH_YIELD(&job->th);
    emit(other);
    job->is_busy = 0;
    TH_END(&job->th);
}
