// rules: defer-in-coroutine
#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
#define BEGIN() if (at) goto *at
#define YIELD() do { at = &&JOIN(resume, __LINE__); return false; JOIN(resume, __LINE__):; } while (0)

struct Guard { Guard(); ~Guard(); };
struct Derived : Guard {};
template <class T> struct Box { Box(); T item; };
struct Plain { Plain(); ~Plain() = default; };

struct Job {
    void *at;

    bool in_scope() {
        BEGIN();
        Guard guard; // expect: defer-in-coroutine
        Derived derived; // expect: defer-in-coroutine
        Box<Guard> box; // expect: defer-in-coroutine
        Box<int> number;
        Plain plain;
        YIELD();
        return true;
    }

    bool around_each_poll() {
        Guard guard;
        BEGIN();
        { Guard brief; }
        YIELD();
        return true;
    }
};
