// rules: local-across-await
// A flag whose kept value would suspend the coroutine for ever is meant to start afresh.
#define RESUME(at) switch (at) { case 0:
#define SET(at) at = __LINE__; case __LINE__:
#define END(at) }

int is_ready(void);
void emit(int value);

int yields(int *at) {
    char is_resumed = 1;
    RESUME(*at)
    is_resumed = 0; SET(*at); if (!is_resumed) return 1;
    for (;;) {
        is_resumed = 0;
        emit(0);
        SET(*at);
        if (is_resumed == 0 || !is_ready())
            return 1;
    }
    END(*at)
    return 0;
}

int kept_value_would_let_it_go_on(int *at) {
    int must_wait = 0; // expect: local-across-await
    RESUME(*at)
    must_wait = 1;
    SET(*at);
    if (must_wait && !is_ready())
        return 1;
    emit(0);
    END(*at)
    return 0;
}

#define SET_ADDRESS(at, label) do { label: at = &&label; } while (0)
#define RESUME_AT(at) do { if (at) goto *at; } while (0)

int yields_at_an_address(void **at) {
    char is_resumed = 1;
    RESUME_AT(*at);
    is_resumed = 0;
    SET_ADDRESS(*at, first);
    if (!is_resumed)
        return 1;
    emit(0);
    return 0;
}
