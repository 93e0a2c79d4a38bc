// rules: lock-across-await
// An unlock belongs to the lock that is spelled like it, though the two might be one.
#include <pthread.h>
#include "step.h"

struct account { pthread_mutex_t mutex; };
struct account *find_account(void);
static pthread_mutex_t table, rows[4];

int outer_is_held(mark *m, int from, int to) {
    OPEN(m);
    pthread_mutex_lock(&table); // expect: lock-across-await
    {
        struct account *account = find_account();
        pthread_mutex_lock(&account->mutex);
        pthread_mutex_unlock(&account->mutex);
    }
    PAUSE(m);
    pthread_mutex_unlock(&table);
    pthread_mutex_lock(&rows[from]); // expect: lock-across-await
    pthread_mutex_lock(&rows[to]);
    pthread_mutex_unlock(&rows[to]);
    PAUSE(m);
    pthread_mutex_unlock(&rows[from]);
    CLOSE(m);
}

int both_are_released(mark *m, int from, int to) {
    OPEN(m);
    pthread_mutex_lock(&rows[from]);
    pthread_mutex_lock(&rows[to]);
    pthread_mutex_unlock(&rows[from]);
    pthread_mutex_unlock(&rows[to]);
    PAUSE(m);
    for (int i = 0; i < 4; i++)
        pthread_mutex_lock(&rows[i]);
    for (int i = 0; i < 4; i++)
        pthread_mutex_unlock(&rows[i]);
    PAUSE(m);
    CLOSE(m);
}
