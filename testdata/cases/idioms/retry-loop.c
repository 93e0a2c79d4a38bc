// rules: all
// After the resume the status is only tested, and its initial value goes the same way as the lost one.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

enum { OK, FAILED, WANTS_READ, WANTS_WRITE };

int starts_as_a_failure(struct thread *t) {
    int status = FAILED;
    TH_BEGIN(t);
    do {
        status = sample();
        if (status == WANTS_READ || status == WANTS_WRITE) {
            TH_YIELD(t);
            continue;
        }
        if (status != OK)
            TH_EXIT(t);
    } while (status != OK);
    TH_END(t);
}

int starts_as_a_success(struct thread *t) {
    int status = OK; // expect: local-across-await
    TH_BEGIN(t);
    do {
        status = sample();
        if (status == WANTS_READ)
            TH_YIELD(t);
    } while (status != OK);
    TH_END(t);
}

int one_of_two_values_goes_astray(struct thread *t) {
    int status = FAILED; // expect: local-across-await
    TH_BEGIN(t);
    do {
        status = sample();
        if (status == WANTS_READ || status == OK)
            TH_YIELD(t);
    } while (status != OK);
    TH_END(t);
}

int value_is_used_after_the_test(struct thread *t) {
    int status = FAILED; // expect: local-across-await
    TH_BEGIN(t);
    status = sample();
    if (status == WANTS_READ) {
        TH_YIELD(t);
        if (status != OK)
            emit(status);
    }
    TH_END(t);
}
