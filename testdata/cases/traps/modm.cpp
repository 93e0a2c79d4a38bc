// rules: all
#include <modm/processing.hpp>

void emit(int value);

struct Restless : modm::pt::Protothread {
    modm::ShortTimeout pause;
    bool run() {
        pause.restart(10); // expect: reset-every-poll
        PT_BEGIN();
        PT_WAIT_UNTIL(pause.isExpired());
        PT_END();
    }
};

struct Blinking : modm::pt::Protothread {
    modm::Timeout once;
    bool run() {
        PT_BEGIN();
        once.restart(10);
        while (true) {
            PT_WAIT_UNTIL(once.isExpired()); // expect: timer-not-rearmed
            emit(1);
        }
        PT_END();
    }
};

struct Steady : modm::pt::Protothread {
    modm::Timeout each;
    bool run() {
        PT_BEGIN();
        while (true) {
            each.restart(10);
            PT_WAIT_UNTIL(each.isExpired());
        }
        PT_END();
    }
};
