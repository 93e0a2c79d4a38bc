// rules: all
#include <poll.h>
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

int set_up_by_every_resume(struct thread *t, int descriptor) {
    struct pollfd watched = {descriptor, POLLIN, 0};
    TH_BEGIN(t);
    TH_UNTIL(t, poll(&watched, 1, 0) > 0);
    emit(watched.revents);
    TH_UNTIL(t, poll(&watched, 1, 0) > 0);
    TH_END(t);
}

int set_up_once(struct thread *t, int descriptor) {
    struct pollfd watched; // expect: local-across-await
    TH_BEGIN(t);
    watched = (struct pollfd){descriptor, POLLIN, 0};
    TH_UNTIL(t, poll(&watched, 1, 0) > 0);
    TH_END(t);
}
