// rules: all
// Outside its begin and end macros, a yield has neither their switch nor their flag.
#include "../libraries/lib/jump.h"
#include "../libraries/lib/thread.h"

int after_the_end(struct thread *t) {
    TH_BEGIN(t);
    TH_END(t);
    TH_YIELD(t); // expect: misplaced-await
}

int in_a_helper(struct thread *t) {
    TH_YIELD(t); // expect: misplaced-await
    return TH_DONE;
}

// This one compiles, and every call stops at the yield.
int above_the_dispatch(struct jump *j) {
    JUMP_YIELD(j); // expect: misplaced-await
    JUMP_BEGIN(j);
    JUMP_END(j);
}
