// rules: all
// One macro marks where a wait resumes, and another leaves while it lasts.
#define BEGIN(at) switch (*(at)) { case 0:
#define END(at) } *(at) = 0; return 1
#define WAIT_FROM(at) *(at) = __LINE__; case __LINE__:
#define UNTIL(condition) if (!(condition)) { return 0; }

int sample(void);
void emit(int);

int loses(int *at) // points: 1
{
    int limit; // expect: local-across-await
    BEGIN(at);
    limit = sample();
    WAIT_FROM(at);
    emit(1);
    UNTIL(sample() > limit);
    END(at);
}

int keeps(int *at) // points: 1
{
    int limit;
    BEGIN(at);
    WAIT_FROM(at);
    limit = sample();
    UNTIL(sample() > limit);
    END(at);
}
