// rules: child-not-awaited
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

struct job { struct thread th, child; };

static int step(struct thread *t) {
    TH_BEGIN(t);
    TH_YIELD(t);
    TH_END(t);
}

int stores_and_forgets(struct job *job) {
    int status;
    TH_BEGIN(&job->th);
    status = step(&job->child); // expect: child-not-awaited
    TH_END(&job->th);
}

int stores_and_looks(struct job *job) {
    int status;
    TH_BEGIN(&job->th);
    status = step(&job->child);
    emit(status);
    TH_END(&job->th);
}
