// rules: blocking-call
// A busy-wait of under a millisecond is a settling time, also where a literal gives the unit.
#include "step.h"

#include <chrono>

using namespace std::chrono_literals;

template <class Duration> void delay(Duration time);

int settles(mark *m) {
    OPEN(m);
    delay(20us);
    delay(500ns);
    delay(1500us); // expect: blocking-call
    delay(2ms); // expect: blocking-call
    PAUSE(m);
    CLOSE(m);
}
