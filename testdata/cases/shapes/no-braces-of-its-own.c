// rules: all
// Macros supply both braces of the function, and an #if hides a part of what stands between them.
int sample(void);
void emit(int value);

#define SCRIPT(name) void name(int *at) { switch (*at) { case 0:
#define REST() do { *at = __LINE__; return; case __LINE__:; } while (0)
#define SCRIPT_END } *at = 0; }

SCRIPT(hidden_wait);
    int level = sample(); // expect: local-across-await
#ifdef IS_SLOW
    REST();
#endif
    emit(level);
SCRIPT_END;

SCRIPT(hidden_read);
    int level = sample(); // expect: local-across-await
    while (sample()) {
        REST();
    }
#ifdef IS_TRACED
    emit(level);
#endif
SCRIPT_END;

SCRIPT(correct);
    int level = sample();
#ifdef IS_QUIET
    REST();
#else
    emit(level);
#endif
SCRIPT_END;
