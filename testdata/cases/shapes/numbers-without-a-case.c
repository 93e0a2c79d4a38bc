// rules: all
// The number that a point saves does not lead back to it.
#include "../libraries/lib/world.h"

struct job { int at, i; };

int slip_by_hand(struct job *job) { // points: 2
    switch (job->at) {
    case 0:
        for (job->i = 0; job->i < 3; job->i++) {
            job->at = 1;
            return 1;
    case 1:
            job->at = 3; // expect: point-out-of-range
            return 1;
    case 2:;
        }
    }
    return 0;
}

#define BEGIN(at) switch (at) { case 0:
#define YIELD(at, n) do { at = n; return 1; case n:; } while (0)
#define OFF_BY_ONE(at) do { at = __LINE__; return 1; case __LINE__ + 1:; } while (0)
#define FAIL(at) do { at = 999; return 0; } while (0)
#define FINALLY(at) at = 999; return 0; case 998:
#define END } return 0

int slip_in_a_macro(struct job *job) { // points: 1
    int value = 0; // expect: local-across-await
    BEGIN(job->at);
    value = sample();
    OFF_BY_ONE(job->at); // expect: point-out-of-range
    emit(value);
    END;
}

#define WAIT_OFF_BY_ONE(at, done) do { at = __LINE__; case __LINE__ + 1: if (!(done)) return 1; } while (0)

int slip_in_a_wait(struct job *job) { // points: 1
    BEGIN(job->at);
    WAIT_OFF_BY_ONE(job->at, ready()); // expect: point-out-of-range
    END;
}

int state_too_narrow(unsigned char *at) { // points: 2
    BEGIN(*at);
    YIELD(*at, 255);
    YIELD(*at, 256); // expect: point-out-of-range
    END;
}

int finished_state_needs_no_case(struct job *job) { // points: 1
    BEGIN(job->at);
    YIELD(job->at, 1);
    if (!ready())
        FAIL(job->at);
    FINALLY(job->at);
    emit(0);
    END;
}

int machine_that_stops(struct job *job) { // not a coroutine
    switch (job->at) {
    case 0:
        job->at = 7;
        return 1;
    case 6:
        emit(6);
    }
    return 0;
}
