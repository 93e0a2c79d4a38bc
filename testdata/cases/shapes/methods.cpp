// rules: all
// C++ libraries whose state is a member, lies behind methods, or is a context on the heap.
int sample();
bool ready();
void emit(int value);

// A getter and a setter hold a label's address. An await always leaves before its first test.
class routine {
protected:
    void *jump() const { return jump_; }
    void set_jump(void *label) { jump_ = label; }
    void set_status(int status) { status_ = status; }

private:
    void *jump_ = nullptr;
    int status_ = 0;
};

#define R_BEGIN() void *target = this->jump(); if (target != nullptr) { goto *target; }
#define R_LEAVE() do { __label__ again; this->set_jump(&&again); return 0; again:; } while (false)
#define R_YIELD() do { this->set_status(1); R_LEAVE(); this->set_status(0); } while (false)
#define R_AWAIT(c) do { this->set_status(1); do { R_LEAVE(); } while (!(c)); this->set_status(0); } while (false)
#define R_END() do { __label__ ended; this->set_status(2); this->set_jump(&&ended); ended: return 0; } while (false)
#define ROUTINE(name) struct routine_##name : routine { int run(); } name; int routine_##name::run()

ROUTINE(blink) { // points: 2
    R_BEGIN();
    static int lap;
    for (lap = 0; lap < 3; lap++)
        R_YIELD();
    R_AWAIT(ready());
    R_END();
}

ROUTINE(forgetful) { // points: 1
    int level; // expect: local-across-await
    R_BEGIN();
    level = sample();
    R_AWAIT(sample() > level);
    R_END();
}

// A switch on a member.
#define M_BEGIN() switch (this->line) { case 0:
#define M_YIELD() do { this->line = __LINE__; return true; case __LINE__:; } while (0)
#define M_UNTIL(c) do { this->line = __LINE__; case __LINE__: if (!(c)) return true; } while (0)
#define M_END() default:; } this->line = 65535; return false

struct text {
    text();
    ~text();
    text &operator=(const char *value);
    text &operator+=(const char *value);
    int size() const;
};

namespace device {
struct sensor {
    unsigned short line = 0;
    int count = 0;

    bool members_last() { // points: 2
        int &alias = count;
        M_BEGIN();
        for (alias = 0; alias < 3; alias++)
            M_YIELD();
        M_UNTIL(ready());
        M_END();
    }

    bool object_is_rebuilt() { // points: 1
        text name; // expect: local-across-await
        M_BEGIN();
        name = "sensor";
        M_YIELD();
        emit(name.size());
        M_END();
    }

    bool object_is_assigned_again() { // points: 1
        text name;
        M_BEGIN();
        name = "first";
        emit(name.size());
        M_YIELD();
        name = "second";
        emit(name.size());
        M_END();
    }

    bool lambda_has_its_own_returns() { // points: 1
        auto twice = [](int value) { return 2 * value; };
        M_BEGIN();
        M_YIELD();
        emit(twice(count));
        M_END();
    }
};
} // namespace device

// One method gives the state and another stores it.
struct nested {
    unsigned char push(int index);
    void set(unsigned char state, int index);
    void stop(int index);

#define N_BEGIN(i) constexpr int base = __COUNTER__; constexpr int index = i; switch (this->push(index)) { case 0:
#define N_YIELD_AT(n) do { this->set((n) - base, index); return 1; case (n) - base:; } while (0)
#define N_YIELD() N_YIELD_AT(__COUNTER__)
#define N_END() default:; } this->stop(index); return 0

    int measure() { // points: 2
        int raw; // expect: local-across-await
        N_BEGIN(0);
        N_YIELD();
        raw = sample();
        N_YIELD();
        emit(raw);
        N_END();
    }
};

// Lasting variables are members of a local struct, and a guard deletes it on any return but a sleep.
struct base_context {
    int line = 0, sleep = 0;
    virtual ~base_context();
};

struct context_guard {
    base_context *&context;
    explicit context_guard(base_context *&c) : context(c) {}
    ~context_guard() { if (context && context->sleep == 0) { delete context; context = nullptr; } }
};

#define C_CONTEXT struct own_context : base_context {
#define C_END_CONTEXT(x) } *x = (own_context *)param
#define C_BEGIN(x) if (!x) { param = x = new own_context(); } x->sleep = 0; context_guard guard(param); switch (param->line) { default: break; case 0:;
#define C_SLEEP(n) do { param->line = __LINE__; param->sleep = n; return; case __LINE__:; } while (0)
#define C_END }

void animate(base_context *&param) { // points: 2
    C_CONTEXT
        int frame;
    C_END_CONTEXT(own);
    int delay; // expect: local-across-await
    C_BEGIN(own);
    for (own->frame = 0; own->frame < 3; own->frame++)
        C_SLEEP(1);
    delay = sample();
    C_SLEEP(delay);
    emit(delay);
    C_END;
}
