// rules: lock-across-await
// A loop macro, a cleanup attribute or a cleanup handler releases the lock.
#include <pthread.h>
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

#define LOCKED(lock) for (int lap = (pthread_mutex_lock(lock), 1); lap; lap = (pthread_mutex_unlock(lock), 0))
#define RELEASED __attribute__((cleanup(release)))

struct job { struct thread th; pthread_mutex_t *shared; };
static pthread_mutex_t mutex;
static void release(pthread_mutex_t **lock) { pthread_mutex_unlock(*lock); }
static void count(void) { RELEASED pthread_mutex_t *guard = &mutex; pthread_mutex_lock(guard); emit(1); }
static void enter(void) { pthread_mutex_lock(&mutex); }

int one_pass_loop(struct thread *t) {
    TH_BEGIN(t);
    LOCKED(&mutex) { emit(1); }
    TH_YIELD(t);
    LOCKED(&mutex) { TH_YIELD(t); } // expect: lock-across-await
    TH_END(t);
}

int guard_in_a_block(struct thread *t) {
    TH_BEGIN(t);
    {
        pthread_mutex_lock(&mutex);
        RELEASED pthread_mutex_t *guard = &mutex;
        emit(1);
    }
    TH_YIELD(t);
    TH_END(t);
}

int helpers(struct thread *t) {
    TH_BEGIN(t);
    count();
    TH_YIELD(t);
    enter(); // expect: lock-across-await
    TH_YIELD(t);
    TH_END(t);
}

int cleanup_handler(struct thread *t) {
    TH_BEGIN(t);
    pthread_mutex_lock(&mutex);
    pthread_cleanup_push((void (*)(void *))pthread_mutex_unlock, &mutex);
    emit(1);
    pthread_cleanup_pop(1);
    TH_YIELD(t);
    TH_END(t);
}

int locked_through_a_copy(struct job *job) {
    pthread_mutex_t *lock = job->shared;
    TH_BEGIN(&job->th);
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(job->shared);
    TH_YIELD(&job->th);
    TH_END(&job->th);
}
