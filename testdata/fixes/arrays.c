#include "lib/thread.h"

struct job {
    struct thread thread;
};

int arrays(struct job *job)
{
    char line[16] = "";
    BEGIN(&job->thread);
    int zeros[4] = {0};
    const int primes[] = {2, 3, 5,};
    int grid[2][2] = {{1, 2}, {3, sample()}};
    char word[] = "abc";
    char padded[8] = "xy";
    const char *names[2] = {"", ""};
    line[0] = 'a';
    YIELD(&job->thread);
    for (unsigned i = 0; i < sizeof primes / sizeof primes[0]; i++)
        emit(primes[i] + zeros[i] + grid[1][1]);
    emit_text(line);
    emit_text(word);
    emit_text(padded);
    emit_text(names[1]);
    END(&job->thread);
}
