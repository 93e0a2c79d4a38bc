// rules: all
// Each function's static is its own, though one macro names them all.
#define BEGIN static int at; switch (at) { case 0:
#define PAUSE at = __LINE__; return 0; case __LINE__:
#define UNTIL(condition) at = __LINE__; case __LINE__: if (!(condition)) return 0
#define END } at = 0; return 1

static int child(void) // points: 1
{
    BEGIN;
    PAUSE;
    END;
}

int parent(void) // points: 1
{
    BEGIN;
    UNTIL(child());
    END;
}
