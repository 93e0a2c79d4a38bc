// rules: local-across-await
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

int reads_all_elements(struct thread *t) {
    int samples[4]; // expect: local-across-await
    static int count;
    TH_BEGIN(t);
    for (count = 0; count < 4; count++) {
        TH_YIELD(t);
        samples[count] = sample();
    }
    for (int i = 0; i < 4; i++)
        emit(samples[i]);
    TH_END(t);
}

int reads_the_newest(struct thread *t) {
    int samples[4];
    static int count;
    TH_BEGIN(t);
    for (count = 0; count < 4; count++) {
        TH_YIELD(t);
        samples[count] = sample();
        emit(samples[count]);
    }
    TH_END(t);
}
