// rules: blocking-call
// What is known of a number widens with each lap, and the walk through the loop still ends.
#define BEGIN(at) switch (*(at)) { case 0:
#define PAUSE(at) *(at) = __LINE__; return 0; case __LINE__:
#define END } return 1

unsigned sleep(unsigned seconds);
int sample(void);

static void gather(void)
{
    long total = 0;
    while (sample()) {
        int part = sample();
        if (part < 0 || part > 3)
            continue;
        total = part + total;
    }
    if (total > 100)
        sleep(1);
}

int task(int *at)
{
    BEGIN(at);
    gather(); // expect: blocking-call
    PAUSE(at);
    END;
}
