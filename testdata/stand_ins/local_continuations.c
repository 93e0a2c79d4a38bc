// rules: all
#define PAUSE(at) do { LC_SET(at); if (!ready()) return 0; } while (0)
int ready(void);

int count(lc_t *at) // points: 1
{
    int seen; // expect: local-across-await
    LC_RESUME(*at);
    seen = ready();
    PAUSE(*at);
    return seen;
    LC_END(*at);
    return 0;
}
