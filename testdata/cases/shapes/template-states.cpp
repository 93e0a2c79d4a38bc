// rules: all
// The state's type is left open, so libclang gives its members no names.
#include "../libraries/lib/thread.h"
int sample();
void emit(int value);
bool ready();

template <class Thread> int through_a_pointer(Thread *t) { // points: 1
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    emit(value);
    TH_END(t);
}

template <class Handle> int through_a_handle(Handle t) { // points: 2
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    t->count = 0;
    TH_YIELD(t);
    value = sample();
    TH_YIELD(t);
    emit(value);
    TH_END(t);
}

auto generic_lambda = [](auto *t, auto &port) { // points: 1
    int value = 0; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    port.take(value);
    TH_END(t);
};

#define OWN_BEGIN() switch (this->at) { case 0:
#define OWN_WAIT(done) do { this->at = __LINE__; this->polls = 0; case __LINE__: if (!(done)) return true; } while (0)
#define OWN_END() default:; } this->at = 0; return false

template <class Base> struct in_an_open_base : Base {
    bool loses() { // points: 2
        int value = 0; // expect: local-across-await
        OWN_BEGIN();
        OWN_WAIT(ready());
        value = sample();
        OWN_WAIT(this->is_idle());
        this->take(value);
        OWN_END();
    }

    bool keeps() { // points: 1
        OWN_BEGIN();
        this->value = sample();
        OWN_WAIT(ready());
        emit(this->value);
        OWN_END();
    }
};

#define CALLS_BEGIN() constexpr int slot_ = 0; switch (this->template enter<slot_>()) { case 0: CALLS_MARK(__COUNTER__)
#define CALLS_MARK(n) this->save(n + 1, slot_); case n + 1:;
#define CALLS_AWAIT(child) \
    ({ CALLS_MARK(__COUNTER__) auto got_ = child; if (got_.is_running()) { this->leave(); return {1}; } got_.result(); })
#define CALLS_END() this->stop(slot_); return {0}; default: return {2}; }

struct progress { int state; };
enum class bit { low = 1, high = 2 };
int operator&(bit, bit);
bool operator!(bit);

template <class Base, class Bus> struct behind_methods : Base {
    progress loses() { // points: 2
        int value = 0; // expect: local-across-await
        CALLS_BEGIN();
        value = sample();
        if (!CALLS_AWAIT(Bus::fetch()) & bit::high)
            CALLS_AWAIT(this->store(value));
        CALLS_END();
    }

    // The label of the begin macro is no place at which a later poll goes on.
    progress reads_only_at_the_start() { // points: 1
        int value = 0;
        CALLS_BEGIN();
        emit(value);
        value = sample();
        emit(value);
        CALLS_AWAIT(Bus::fetch());
        CALLS_END();
    }

    progress never_suspends() { // points: 0
        CALLS_BEGIN();
        emit(sample());
        CALLS_END();
    }
};

#define BARE_BEGIN(s) switch (s.at) { case 0:
#define BARE_YIELD(s) do { s.at = __LINE__; s.is_waiting = 1; return; case __LINE__:; } while (0)
#define BARE_END }

template <class State> void without_brackets(State &state) { // points: 1
    int value = 0; // expect: local-across-await
    BARE_BEGIN(state);
    value = sample();
    BARE_YIELD(state);
    emit(value);
    BARE_END
}

#define STATIC_BEGIN(T) switch (T::at) { case 0:
#define STATIC_YIELD(T) do { T::at = __LINE__; return; case __LINE__:; } while (0)

template <class Task> void in_a_static_member() { // points: 1
    int value = 0; // expect: local-across-await
    STATIC_BEGIN(Task);
    value = sample();
    STATIC_YIELD(Task);
    emit(value);
    BARE_END
}

#define NUMBERED_YIELD(at, n) do { at = (n); return; case (n):; } while (0)
#define PLAIN_BEGIN(at) switch (at) { case 0:

template <int First> void with_open_numbers(int &at) { // points: 2
    int value = 0; // expect: local-across-await
    PLAIN_BEGIN(at);
    NUMBERED_YIELD(at, First);
    value = sample();
    NUMBERED_YIELD(at, First + 1);
    emit(value);
    BARE_END
}
