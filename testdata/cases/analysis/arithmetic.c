// rules: local-across-await
// A path that only arithmetic rules out is no path.
#include "step.h"

struct job { mark m; int used, size, flags; unsigned count, room; };
int sample(void);
void emit(int value);

int sides_exchanged(struct job *job) {
    int value;
    OPEN(&job->m);
    for (;;) {
        if (job->used < job->size)
            value = sample();
        if (job->size - job->used >= 1)
            emit(value);
        if (job->used + 2 == job->size)
            emit(value);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int off_by_one(struct job *job) {
    int value; // expect: local-across-await
    OPEN(&job->m);
    for (;;) {
        if (job->used < job->size)
            value = sample();
        if (job->size >= job->used)
            emit(value);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int shifted_by_a_constant(struct job *job) {
    int value;
    OPEN(&job->m);
    for (;;) {
        if (job->used > 0)
            value = sample();
        if (job->used - 1 >= 0)
            emit(value);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int one_mask_in_two_spellings(struct job *job) {
    int value;
    OPEN(&job->m);
    for (;;) {
        if (job->flags & 6)
            value = sample();
        if ((job->flags & 6) == 4)
            emit(value);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int every_remainder_has_a_case(struct job *job) {
    int value, other;
    int partly; // expect: local-across-await
    OPEN(&job->m);
    for (;;) {
        switch (job->flags & 3) {
        case 1: value = 1; break;
        case 3: value = 2; break;
        case 0: value = 4; break;
        case 2: value = 8; break;
        }
        if (job->count % 2 == 0)
            other = sample();
        else if (job->count % 2 == 1)
            other = 0;
        if (job->count % 3 == 0)
            partly = sample();
        else if (job->count % 3 == 1)
            partly = 0;
        emit(value + other + partly);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int clamped_first(struct job *job) {
    int value;
    OPEN(&job->m);
    value = sample();
    if (job->count > job->room)
        job->count = job->room;
    job->count /= 2;
    UNTIL(&job->m, job->count <= job->room);
    emit(value);
    CLOSE(&job->m);
}

int room_shrinks_after_the_clamp(struct job *job) {
    int value; // expect: local-across-await
    OPEN(&job->m);
    value = sample();
    if (job->count > job->room)
        job->count = job->room;
    job->room -= 1;
    UNTIL(&job->m, job->count <= job->room);
    emit(value);
    CLOSE(&job->m);
}

int answer_is_kept_in_a_local(struct job *job) {
    int value, other, last;
    OPEN(&job->m);
    for (;;) {
        int level = sample();
        int is_high = level > 10, copy = level;
        if (is_high)
            value = sample();
        if (level > 20)
            emit(value);
        if (level == 3)
            other = sample();
        if (copy == 3)
            emit(other);
        unsigned count = sample();
        if (count == 0)
            continue;
        for (unsigned i = 0; i < count; i++)
            last = sample();
        emit(last);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int kept_answer_goes_stale(struct job *job) {
    int value; // expect: local-across-await
    OPEN(&job->m);
    for (;;) {
        int level = sample();
        int is_high = level > 10;
        level++;
        if (is_high)
            value = sample();
        if (level > 10)
            emit(value);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int flags_are_gathered(struct job *job) {
    int value;
    int other; // expect: local-across-await
    OPEN(&job->m);
    for (;;) {
        unsigned found = 0;
        if (sample()) {
            value = other = sample();
            found |= 1;
        }
        if (sample())
            found |= 2;
        if (found & 1)
            emit(value);
        if (found & 2)
            emit(other);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int several_commands_have_an_operand(struct job *job) {
    int operand;
    int length; // expect: local-across-await
    OPEN(&job->m);
    for (;;) {
        int command = sample();
        switch (command) {
        case 'a': case 'p': length = sample(); /* falls through */
        case 'x': operand = sample();
        }
        if (command == 'a' || command == 'x' || command == 'p')
            emit(operand);
        switch (command) {
        case 'a': case 'q': emit(length);
        }
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int strcmp(const char *, const char *);
void receive(char *line);
static int mode;
static int is_verbose(void) { return mode > 3; }

int same_question_twice(struct job *job, char *line) {
    int value, detail;
    int changed; // expect: local-across-await
    OPEN(&job->m);
    for (;;) {
        if (strcmp(line, "get") == 0)
            value = changed = sample();
        if (is_verbose())
            detail = sample();
        if (!strcmp(line, "get"))
            emit(value);
        if (is_verbose())
            emit(detail);
        receive(line);
        if (strcmp(line, "get") == 0)
            emit(changed);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}
