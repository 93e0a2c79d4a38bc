// rules: all
#include <AceRoutine.h>

unsigned long millis();
int sense();
void emit(int value);

class Blink : public ace_routine::Coroutine {
    unsigned long since;

  public:
    int runCoroutine() override {
        COROUTINE_BEGIN();
        since = millis();
        while (true) {
            COROUTINE_AWAIT(millis() - since >= 100); // expect: timer-not-rearmed
            emit(1);
        }
        COROUTINE_END();
    }
};

class Steady : public ace_routine::Coroutine {
    unsigned long since;

  public:
    int runCoroutine() override {
        COROUTINE_LOOP() {
            since = millis();
            COROUTINE_AWAIT(millis() - since >= 100);
            emit(1);
        }
    }
};

class Restless : public ace_routine::Coroutine {
    unsigned long since;
    int lap;

  public:
    int runCoroutine() override {
        since = millis(); // expect: reset-every-poll
        lap = 0; // expect: reset-every-poll
        COROUTINE_BEGIN();
        COROUTINE_AWAIT(millis() - since >= 100);
        for (; lap < 3; lap++)
            COROUTINE_DELAY(10);
        COROUTINE_END();
    }
};

class Stopping : public ace_routine::Coroutine {
    bool must_stop;

  public:
    int runCoroutine() override {
        if (must_stop)
            goto stop; // expect: jump-past-dispatch
        COROUTINE_BEGIN();
        COROUTINE_AWAIT(sense());
    stop:
        emit(0);
        COROUTINE_DELAY(10);
        must_stop = false;
        COROUTINE_END();
    }
};

class Skipping : public ace_routine::Coroutine {
    int mode;

  public:
    int runCoroutine() override {
        COROUTINE_LOOP() { // expect: loop-without-await
            if (mode == 0)
                continue;
            COROUTINE_DELAY(10);
        }
    }
};
