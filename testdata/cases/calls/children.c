// rules: child-not-awaited state-freed malformed-coroutine plain-return missing-return parameter-across-await shared-static
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

struct job { struct thread th, child; int value; struct job *next; };

static int waits(struct thread *t) {
    TH_BEGIN(t);
    TH_UNTIL(t, ready());
    if (sample())
        return TH_DONE;
    TH_END(t);
}

static int never_waits(struct thread *t) {
    TH_BEGIN(t);
    emit(0);
    TH_END(t);
}

static int defined_below(struct thread *t);

int ignores_its_children(struct job *job) {
    TH_BEGIN(&job->th);
    TH_INIT(&job->child);
    waits(&job->child); // expect: child-not-awaited
    never_waits(&job->child);
    if (ready())
        defined_below(&job->child); // expect: child-not-awaited
    TH_END(&job->th);
}

int forgets_in_a_loop(struct job *job) {
    TH_BEGIN(&job->th);
    for (;;) {
        TH_YIELD(&job->th);
        TH_INIT(&job->child);
        waits(&job->child); // expect: child-not-awaited
    }
    TH_END(&job->th);
}

int looks_at_the_result(struct job *job) {
    TH_BEGIN(&job->th);
    TH_CALL(&job->th, &job->child, waits(&job->child));
    job->value = waits(&job->child);
    if (job->value == TH_BLOCKED)
        TH_YIELD(&job->th);
    (void)waits(&job->child);
    if (sample())
        return waits(&job->child);
    TH_END(&job->th);
}

int schedules_for_ever(struct job *job) {
    TH_BEGIN(&job->th);
    TH_INIT(&job->child);
    for (;;) {
        waits(&job->child);
        TH_YIELD(&job->th);
    }
    TH_END(&job->th);
}

int schedules_in_the_prologue(struct job *job) {
    waits(&job->child);
    TH_BEGIN(&job->th);
    TH_UNTIL(&job->th, ready());
    TH_END(&job->th);
}

void plain_scheduler(struct job *job) {
    waits(&job->child);
}

static int defined_below(struct thread *t) {
    TH_BEGIN(t);
    TH_YIELD(t);
    TH_END(t);
}

int state_on_the_stack(void) {
    struct thread own = {0};
    TH_BEGIN(&own); // expect: malformed-coroutine
    TH_YIELD(&own);
    TH_END(&own);
}

int state_passed_by_value(struct job job) {
    TH_BEGIN(&job.th); // expect: malformed-coroutine
    TH_YIELD(&job.th);
    TH_END(&job.th);
}

int frees_through_the_argument(void *data) {
    struct job *job = data;
    TH_BEGIN(&job->th);
    TH_YIELD(&job->th);
    if (sample()) {
        free(data); // expect: state-freed
        TH_EXIT(&job->th);
    }
    if (sample()) {
        free(job);
        return TH_DONE;
    }
    free(job->next);
    TH_END(&job->th);
}

int frees_the_owner_of_another_state(struct thread *t, struct job *job) {
    TH_BEGIN(t);
    TH_YIELD(t);
    free(job);
    TH_END(t);
}

int parameters(struct thread *t,
               int left, // expect: parameter-across-await
               const char *text, // expect: parameter-across-await
               int scratch, int *out) {
    TH_BEGIN(t);
    while (left-- > 0) {
        scratch = sample();
        *out += scratch + *text++;
        TH_YIELD(t);
    }
    TH_END(t);
}

static int one_instance(struct thread *t) {
    static int i;
    TH_BEGIN(t);
    for (i = 0; i < 3; i++)
        TH_YIELD(t);
    TH_END(t);
}

static int many_instances(struct thread *t) {
    static int i; // expect: shared-static
    static int scratch;
    static const int limit = 3;
    TH_BEGIN(t);
    for (i = 0; i < limit; i++) {
        scratch = sample();
        emit(scratch);
        TH_YIELD(t);
    }
    TH_END(t);
}

void run_all(void) {
    static struct thread only, pool[4];
    one_instance(&only);
    one_instance(&only);
    for (int i = 0; i < 4; i++)
        many_instances(&pool[i]);
}
