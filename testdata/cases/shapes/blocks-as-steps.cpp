// rules: all
// Each macro ends one step of a routine and opens the next, and a loop polls a routine for each of its states.
struct routine {
    int at;
    float waited;
};

#define ROUTINE_BEGIN(state) \
    do { \
        routine &own = state; \
        bool moves_on = true; \
        switch (own.at) { \
        case 0: \
            do {
#define ROUTINE_ONCE() \
    } while (0); \
    if (moves_on) \
        own.at = __LINE__; \
    break; \
    case __LINE__: \
        do {
#define ROUTINE_FOR(seconds) \
    ROUTINE_ONCE(); \
    moves_on = ++own.waited >= seconds;
#define ROUTINE_END() \
    } while (0); \
    if (moves_on) \
        own.at = -1; \
    } \
    } while (0)

routine rockets[4];
float hang_times[4];
int aim();
void explode(int rocket, int target);

void fly() {
    for (int i = 0; i < 4; i++) {
        int target = 0; // expect: local-across-await
        ROUTINE_BEGIN(rockets[i]);
        ROUTINE_FOR(hang_times[i]) { target = aim(); }
        ROUTINE_ONCE() { explode(i, target); }
        ROUTINE_END();
    }
}
