// run:
// run: --format gcc
// run: --format json
// run: --format sarif
// run: --format github
// run: --format gitlab
#include "thread.def"

int read_sensor(void);

int average(int *at, int *result)
{
    THREAD_BEGIN(at);
    int first = read_sensor();
    THREAD_YIELD(at);
    *result = (first + read_sensor()) / 2;
    THREAD_END(at);
}
