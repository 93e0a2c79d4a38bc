// rules: all
// Each poll works a count out from the state, and the body moves the two together.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

struct text { int length; };
struct copy { struct thread th; int total, done; struct text *out; };
void append(struct text *text, int count);
void transfer(struct copy *copy, int count);
static void advance(struct copy *copy, int count) { copy->done += count; }

int state_moves_first(struct copy *copy) {
    int left = copy->total - copy->done;
    TH_BEGIN(&copy->th);
    while (left > 0) {
        int count = sample();
        copy->done += count;
        left -= count;
        TH_YIELD(&copy->th);
    }
    TH_END(&copy->th);
}

int callee_moves_the_state(struct copy *copy) {
    int left = copy->total - copy->done;
    TH_BEGIN(&copy->th);
    while (left > 0) {
        left -= 4;
        advance(copy, 4);
        TH_YIELD(&copy->th);
    }
    TH_END(&copy->th);
}

int unseen_callee_gets_the_progress(struct copy *copy) {
    int left = copy->total - copy->out->length;
    TH_BEGIN(&copy->th);
    while (left > 0) {
        append(copy->out, 4);
        left -= 4;
        TH_YIELD(&copy->th);
    }
    TH_END(&copy->th);
}

int nothing_moves_the_state(struct copy *copy) {
    int left = copy->total - copy->done; // expect: local-across-await
    TH_BEGIN(&copy->th);
    while (left > 0) {
        emit(4);
        left -= 4;
        TH_YIELD(&copy->th);
    }
    TH_END(&copy->th);
}

int starts_from_the_total_each_time(struct copy *copy) {
    int left = copy->total; // expect: local-across-await
    TH_BEGIN(&copy->th);
    while (left > 0) {
        transfer(copy, 4);
        advance(copy, 4);
        left -= 4;
        TH_YIELD(&copy->th);
    }
    TH_END(&copy->th);
}

int state_moved_before_the_loop(struct copy *copy) {
    int left = copy->total - copy->done; // expect: local-across-await
    TH_BEGIN(&copy->th);
    copy->done += 1;
    while (left > 0) {
        left -= 4;
        TH_YIELD(&copy->th);
    }
    TH_END(&copy->th);
}
