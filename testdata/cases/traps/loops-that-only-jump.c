// rules: captured-jump jump-past-dispatch timer-not-rearmed
#include "../analysis/step.h"

/* Runs the statement that follows, and then leaves. Only the saved line shows that its loop has one lap. */
#define THEN_PAUSE(m) \
    if (0) { case __LINE__:; } else for ((m)->at = 0;; (m)->at = __LINE__) if ((m)->at) return BUSY; else

int has_failed(void);
void start(void);
unsigned long ticks(void);

int breaks_out_of_the_macro(mark *m) {
    OPEN(m);
    while (ticks() < 100) {
        THEN_PAUSE(m) {
            if (has_failed())
                break; // expect: captured-jump
            start();
        }
    }
    CLOSE(m);
}

struct job { mark at; int level; };

int jumps_to_a_loop_with_work(struct job *job) {
    if (job->level == 0)
        goto forever; // expect: jump-past-dispatch
    OPEN(&job->at);
forever:
    for (;;) {
        PAUSE(&job->at);
        job->level = has_failed();
    }
    CLOSE(&job->at);
}

static mark child;

static int never_waits(mark *m) {
    OPEN(m);
    start();
    CLOSE(m);
}

int child_sets_no_pace(mark *m) {
    static unsigned long due;
    OPEN(m);
    due = ticks() + 10;
    for (;;) {
        RUN(m, &child, never_waits(&child));
        UNTIL(m, ticks() >= due); // expect: timer-not-rearmed
    }
    CLOSE(m);
}
