// fails with: another task on this thread would wait for ever
#include "demo.h"

#include "example.c"
#include "polling.h"

static void demo(void)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    int shared = 0;
    struct job job = {.mutex = &mutex, .shared = &shared};
    poll_once(&job);
    require(pthread_mutex_trylock(&mutex) == 0, "another task on this thread would wait for ever");
    pthread_mutex_unlock(&mutex);
    require(finish(&job) == 42 && shared == 1, "the result is wrong");
}
