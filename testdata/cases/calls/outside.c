// rules: all
// A wait that stands outside the dispatch does not compile.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

int before_the_dispatch(struct thread *t) {
    TH_UNTIL(t, ready()); // expect: misplaced-await
    TH_BEGIN(t);
    TH_YIELD(t);
    TH_END(t);
}

int no_dispatch_at_all(struct thread *t) {
    TH_UNTIL(t, ready()); // expect: misplaced-await
    return TH_DONE;
}
