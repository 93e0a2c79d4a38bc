// rules: local-across-await
// A callee that may not write leaves the lost value, unless a test may tell that it wrote.
#include "step.h"

struct port { int has_data, data; };
struct job { mark m; struct port port; };
int sample(void);
void emit(int value);

static void fetch(struct port *port, int *value) {
    if (port->has_data)
        *value = port->data;
}

static int try_fetch(struct port *port, int *value) {
    if (!port->has_data)
        return -1;
    *value = port->data;
    return 0;
}

static int fetch_or_zero(struct port *port, int *value) {
    int status = try_fetch(port, value);
    if (status < 0)
        *value = 0;
    return status;
}

int test_is_about_something_else(struct job *job, int verbose) {
    int level; // expect: local-across-await
    OPEN(&job->m);
    level = 50;
    PAUSE(&job->m);
    fetch(&job->port, &level);
    if (verbose)
        emit(level);
    CLOSE(&job->m);
}

int test_may_tell(struct job *job) {
    int level;
    OPEN(&job->m);
    for (;;) {
        int had_data = job->port.has_data;
        fetch(&job->port, &level);
        if (had_data)
            emit(level);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int default_is_lost(struct job *job) {
    int level; // expect: local-across-await
    OPEN(&job->m);
    level = 50;
    PAUSE(&job->m);
    try_fetch(&job->port, &level);
    emit(level);
    CLOSE(&job->m);
}

int old_value_is_used_on_failure(struct job *job) {
    int level; // expect: local-across-await
    OPEN(&job->m);
    for (;;) {
        if (try_fetch(&job->port, &level) != 0)
            emit(level);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int used_only_on_success(struct job *job) {
    int direct, kept, masked, trusted, defaulted;
    OPEN(&job->m);
    for (;;) {
        if (try_fetch(&job->port, &direct) == 0)
            emit(direct);
        int status = try_fetch(&job->port, &kept);
        if (!status)
            emit(kept);
        if (try_fetch(&job->port, &masked) == sample())
            emit(masked);
        try_fetch(&job->port, &trusted);
        emit(trusted);
        if (fetch_or_zero(&job->port, &defaulted))
            emit(defaulted);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

static void pick(int kind, int *value) {
    if (kind == 1)
        *value = sample();
}

static int pick_or_not(int kind, int *value) {
    if (kind > 0)
        *value = sample();
    return 0;
}

int constant_decides(struct job *job, int kind) {
    int picked, untold;
    OPEN(&job->m);
    for (;;) {
        pick(1, &picked);
        emit(picked);
        if (pick_or_not(kind, &untold) == 0)
            emit(untold);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}
