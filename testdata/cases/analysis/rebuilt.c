// rules: all
// A local that the prologue derives is lost unless the state follows each change.
#include <stdlib.h>
#include "step.h"

struct point { int x, y; };
struct job { mark m; int input, at; char data[16]; struct point saved; };
void show(int);
int get(void);
static void touch(struct job *job) { job->input++; }
static void maybe(int *value) { if (get()) *value = 1; }

int follows_a_callee(struct job *job) {
    int copy = job->input;
    OPEN(&job->m);
    copy++;
    touch(job);
    PAUSE(&job->m);
    show(copy);
    CLOSE(&job->m);
}

int outruns_a_callee(struct job *job) {
    int copy = job->input; // expect: local-across-await
    OPEN(&job->m);
    copy += 74;
    touch(job);
    PAUSE(&job->m);
    show(copy);
    CLOSE(&job->m);
}

int saves_an_offset(struct job *job) {
    char *next = job->data + job->at;
    OPEN(&job->m);
    *next++ = get();
    job->at = next - job->data;
    PAUSE(&job->m);
    show(*next);
    CLOSE(&job->m);
}

int saves_the_wrong_amount(struct job *job) {
    int total = job->input; // expect: local-across-await
    OPEN(&job->m);
    total += get();
    job->input = total + 1;
    PAUSE(&job->m);
    show(total);
    CLOSE(&job->m);
}

int saves_a_struct(struct job *job) {
    struct point at = job->saved;
    OPEN(&job->m);
    at.x += get();
    job->saved = at;
    PAUSE(&job->m);
    show(at.x);
    CLOSE(&job->m);
}

int callee_may_not_write(struct job *job) {
    int value = 0; // expect: local-across-await
    OPEN(&job->m);
    value = get();
    PAUSE(&job->m);
    maybe(&value);
    show(value);
    CLOSE(&job->m);
}

struct decoder { unsigned point; };
struct input { char *data; int read; };

// Switching on a copy of the state excuses no pointer that is not rebuilt.
int loses_a_mark(struct decoder *self, struct input *in) {
    char *next = in->data + in->read;
    char *floor = next;
    char *mark = in->data; // expect: local-across-await
    unsigned point = self->point;
    switch (point) {
    case 0:
        {
            char *before = floor;
            floor = ++next;
            show(*floor);
            floor = before;
            mark = next;
            point = 1;
            goto suspend;
    case 1:
            show(*mark + *floor + *next);
        }
        point = 0;
    }
suspend:
    self->point = point;
    in->read = next - in->data;
    return point != 0;
}
