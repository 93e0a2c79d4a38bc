// rules: all
#include "job.h"

namespace std {
struct mutex { void lock(); void unlock(); };
template <class Mutex> struct lock_guard { explicit lock_guard(Mutex &); ~lock_guard(); };
struct thread { void join(); };
namespace this_thread { void sleep_for(int); }
} // namespace std

static std::mutex mutex;
static void check(int value) { if (value < 0) throw value; }
static void tolerant(int value) { try { check(value); } catch (...) { emit(0); } }
static void read_into(int &value) { value = sample(); }
static void increment(int &value) { ++value; }

POLL(throws, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    tolerant(sample());
    try {
        check(sample());
    } catch (int) {
        emit(1);
    }
    check(sample()); // expect: unwind-in-poll
    if (ready())
        throw 1; // expect: unwind-in-poll
    ASYNC_RETURN(0);
    ASYNC_END;
}

enum async_poll blocks(struct job *self, struct async_context *cx, std::thread &thread) {
    ASYNC_BEGIN(self->state, 2);
    std::this_thread::sleep_for(1); // expect: blocking-call
    thread.join(); // expect: blocking-call
    {
        std::lock_guard<std::mutex> guard(mutex);
        self->total++;
    }
    ASYNC_YIELD(1);
    mutex.lock(); // expect: lock-across-await
    ASYNC_YIELD(2);
    mutex.unlock();
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(references, job) {
    int refilled = 0;
    int counted = 0; // expect: local-across-await
    int aliased = 0; // expect: local-across-await
    int &alias = aliased;
    int &member = self->total;
    ASYNC_BEGIN(self->state, 1);
    for (member = 0; member < 3; member++) {
        read_into(refilled);
        emit(refilled);
        increment(counted);
        alias += 1;
        for (int item : self->items)
            emit(item);
        ASYNC_YIELD(1);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}
