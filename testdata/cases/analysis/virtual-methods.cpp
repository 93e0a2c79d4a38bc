// rules: all
// A virtual call is blamed for what all the overrides in sight do.
#include "pt.h"

void delay(unsigned time), show(int value);
int sample();

struct Sensor {
    virtual void read(int &value) {}
    virtual void hook(int &value) {}
    virtual void settle() { delay(10); }
    virtual void warm_up() = 0;
    virtual void reset() { delay(1); }
    PT_THREAD(run(struct pt *pt))
    {
        PT_BEGIN(pt);
        reset(); // expect: blocking-call
        PT_YIELD(pt);
        PT_END(pt);
    }
    virtual void add_to(int &sum) = 0;
};

struct Thermometer : Sensor {
    void read(int &value) override { value = sample(); }
    void settle() override {}
    void warm_up() override { delay(500); }
    void add_to(int &sum) override { sum += sample(); }
};

PT_THREAD(through_the_base(struct pt *pt, Sensor &sensor))
{
    int value, hooked;
    int sum; // expect: local-across-await
    PT_BEGIN(pt);
    value = hooked = sum = 0;
    PT_YIELD(pt);
    sensor.read(value);
    sensor.hook(hooked);
    sensor.add_to(sum);
    show(value + hooked);
    sensor.settle();
    sensor.Sensor::settle(); // expect: blocking-call
    sensor.warm_up(); // expect: blocking-call
    PT_END(pt);
}
