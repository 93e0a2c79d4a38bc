// rules: blocking-call
// A constructor also makes the bases and the members, and may set a function pointer.
#include "step.h"

void delay(unsigned time);

struct Chip {
    Chip() { delay(100); }
    explicit Chip(bool) {}
};
static int measure() {
    delay(10);
    return 1;
}

struct Board { Chip chip; };
struct Rack { Board boards[2]; };
struct Sensor : Chip { Sensor() {} };
struct WarmSensor : Chip { WarmSensor() : Chip(true) {} };
struct WarmBoard { Chip chip; WarmBoard() : chip(true) {} };
struct Listed { int level; Listed() : level(measure()) {} };
struct Preset { int level = measure(); Preset() {} explicit Preset(int given) : level(given) {} };
struct Delegating { Chip chip; Delegating() : Delegating(1) {} explicit Delegating(int) : chip(true) {} };

struct Undo {
    bool is_armed = true;
    void dismiss() { is_armed = false; }
    ~Undo() {
        if (is_armed)
            delay(50);
    }
};

int makes_objects(mark *m) {
    OPEN(m);
    { Board board; } // expect: blocking-call
    { Rack rack; } // expect: blocking-call
    { Sensor sensor; } // expect: blocking-call
    { WarmSensor sensor; }
    { WarmBoard board; }
    { Listed listed; } // expect: blocking-call
    { Preset preset; } // expect: blocking-call
    { Preset preset(3); }
    { Delegating delegating; }
    { Undo undo; } // expect: blocking-call
    { Undo undo; undo.dismiss(); }
    PAUSE(m);
    CLOSE(m);
}

static void slowly() { delay(100); }
static void quickly() {}

struct Device {
    void (*listed)();
    void (*given)();
    void (*preset)() = quickly;
    explicit Device(void (*action)()) : listed(slowly), given(action) {}
    void slow_down() { preset = slowly; }
    int run(mark *m) {
        OPEN(m);
        listed(); // expect: blocking-call
        given(); // expect: blocking-call
        preset();
        PAUSE(m);
        CLOSE(m);
    }
};

Device *make_device() { return new Device(slowly); }
