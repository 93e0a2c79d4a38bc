// rules: all
// The saved line goes where no store can be traced to the switch.
#include <stdatomic.h>
#include "../libraries/lib/world.h"

int saved_line(void);
void save_line(int line);

#define OPEN(line) switch (line) { case 0:
#define CLOSE }
#define PAUSE_BY_SETTER do { save_line(__LINE__); return; case __LINE__:; } while (0)
#define PAUSE_BY_RESULT do { return __LINE__; case __LINE__:; } while (0)
#define PAUSE_ATOMICALLY(line) do { atomic_store(line, __LINE__); return; case __LINE__:; } while (0)

void kernel_keeps_it(void) { // points: 1
    OPEN(saved_line());
    int value = sample(); // expect: local-across-await
    PAUSE_BY_SETTER;
    emit(value);
    CLOSE
}

int caller_keeps_it(int line) { // points: 2
    OPEN(line);
    PAUSE_BY_RESULT;
    int value = sample(); // expect: local-across-await
    PAUSE_BY_RESULT;
    emit(value);
    CLOSE
    return 0;
}

void it_is_atomic(atomic_int *line) { // points: 1
    OPEN(atomic_load(line));
    int value = sample(); // expect: local-across-await
    PAUSE_ATOMICALLY(line);
    emit(value);
    CLOSE
}

#define SUCCESSOR(number) case number: return number + 1;
#define STEP(from, to) case from: return to;
#define STEPS STEP(1, 2) STEP(2, 3) STEP(3, 1)

int table_of_successors(int number) { // not a coroutine
    switch (number) {
        STEPS
        SUCCESSOR(4)
        SUCCESSOR(5)
    }
    return 0;
}
