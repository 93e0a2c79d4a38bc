// rules: local-across-await blocking-call
// A template stands for its instances, unless its arguments choose what they do.
#include "step.h"

int sample();
void delay(unsigned time);

template <class Number> void add_sample(Number &sum) { sum += sample(); }
template <class Number> void take_sample(Number &value) { value = sample(); }

template <class Pin, bool Waits> struct Port {
    void settle() { delay(100); }
    static void power_up() { delay(10); }
    void count(int &calls) { calls++; }
    void write() {
        if (Waits)
            delay(5);
    }
};

int calls_templates(mark *m, Port<int, false> &port) {
    int sum; // expect: local-across-await
    int calls; // expect: local-across-await
    int value;
    OPEN(m);
    sum = calls = value = sample();
    port.settle(); // expect: blocking-call
    Port<char, true>::power_up(); // expect: blocking-call
    port.write();
    PAUSE(m);
    add_sample(sum);
    port.count(calls);
    take_sample(value);
    CLOSE(m);
}
