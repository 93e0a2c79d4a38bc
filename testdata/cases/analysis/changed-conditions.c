// rules: all
// A test decides a later one only while nothing has changed what it read, and floats have values between whole ones.
#include "step.h"

struct job { mark m; int is_reset; const int *shown; };
int sample(void);
void emit(int value), log_parse_error(const char *format, ...);
static int mode, verbose;
static void set_mode(void) { mode = 1; }
static void switch_over(void) { set_mode(); }

int changed_by_callee(mark *m) {
    int lost; // expect: local-across-await
    int guarded;
    OPEN(m);
    lost = guarded = sample();
    PAUSE(m);
    if (mode == 0) {
        switch_over();
        if (mode == 1)
            emit(lost);
    }
    if (verbose)
        guarded = sample();
    switch_over();
    if (verbose)
        emit(guarded);
    CLOSE(m);
}

int changed_through_pointer(mark *m, int *out) {
    int lost; // expect: local-across-await
    int unread;
    OPEN(m);
    lost = unread = sample();
    PAUSE(m);
    int is_done = 0, has_failed = 0;
    int *flag = sample() ? &is_done : out;
    *flag = 1;
    if (is_done)
        emit(lost);
    if (has_failed)
        emit(unread);
    CLOSE(m);
}

int fractions(mark *m, float level) {
    int lost; // expect: local-across-await
    int same, wider;
    OPEN(m);
    lost = same = wider = sample();
    PAUSE(m);
    if (level > 0 && level < 1)
        emit(lost);
    if (level > 0)
        same = wider = sample();
    if (level > 0)
        emit(same);
    if (level >= 1)
        emit(wider);
    CLOSE(m);
}

int many_flags(mark *m, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
    int guarded;
    OPEN(m);
    guarded = sample();
    PAUSE(m);
    if (a)
        guarded = sample();
    if (b && c && d && e && f && g && h && i && j && a)
        emit(guarded + (b && c && d && e && f && g && h && i && j));
    CLOSE(m);
}

int cleared_by_some_polls(struct job *job) {
    if (job->is_reset)
        job->shown = 0;
    OPEN(&job->m);
    int value = sample();
    job->shown = &value; // expect: borrow-across-await
    PAUSE(&job->m);
    if (job->shown)
        emit(*job->shown);
    CLOSE(&job->m);
}

int cleared_by_every_poll(struct job *job) {
    if (job->shown)
        job->shown = 0;
    OPEN(&job->m);
    int value = sample();
    job->shown = &value;
    PAUSE(&job->m);
    if (job->shown)
        emit(*job->shown);
    CLOSE(&job->m);
}

int printed_whatever_the_name(mark *m) {
    char text[2]; // expect: local-across-await
    OPEN(m);
    text[0] = text[1] = 0;
    PAUSE(m);
    log_parse_error("%s", text);
    CLOSE(m);
}
