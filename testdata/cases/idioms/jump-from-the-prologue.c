// rules: all
// A poll that fails its checks jumps to the shared error code with a status of its own.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

int status_set_for_the_jump(struct thread *t) {
    int status = 0;
    if (!ready()) {
        status = -1;
        goto failed;
    }
    TH_BEGIN(t);
    status = sample();
    if (status < 0)
        goto failed;
    TH_YIELD(t);
    TH_END(t);
failed:
    emit(status);
    return TH_DONE;
}

int status_from_the_check(struct thread *t) {
    int status = sample();
    if (status < 0)
        goto failed;
    TH_BEGIN(t);
    status = sample();
    if (status < 0)
        goto failed;
    TH_YIELD(t);
    TH_END(t);
failed:
    emit(status);
    return TH_DONE;
}

int default_result(struct thread *t) {
    int result = -1;
    if (!ready())
        goto failed;
    TH_BEGIN(t);
    result = sample();
    if (result < 0)
        goto failed;
    TH_YIELD(t);
    TH_END(t);
failed:
    return result;
}

int status_that_is_zero_at_the_yield(struct thread *t) {
    int status = 0;
    if (!ready()) {
        status = -1;
        goto failed;
    }
    TH_BEGIN(t);
    if ((status = sample()) != 0)
        goto failed;
    TH_YIELD(t);
    emit(status);
    TH_END(t);
failed:
    return TH_DONE;
}

int handle_to_release(struct thread *t) {
    int handle = -1; // expect: local-across-await
    if (!ready())
        goto cancelled;
    TH_BEGIN(t);
    handle = sample();
    TH_YIELD(t);
    TH_END(t);
cancelled:
    emit(handle);
    return TH_DONE;
}

int result_read_on_the_normal_way(struct thread *t) {
    int result = -1; // expect: local-across-await
    if (!ready())
        goto out;
    TH_BEGIN(t);
    result = sample();
    TH_YIELD(t);
    goto out;
    TH_END(t);
out:
    return result;
}
