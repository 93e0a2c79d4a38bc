/* Where the field goes, and how the code reaches it. */
#include "lib/thread.h"

typedef struct {
    struct thread  thread;
    const char    *name;
    unsigned       flags;
#ifdef TRACING
    int            depth;
#endif
} aligned;

aligned positional = {{0}, "first", 1};

int in_columns(aligned *self)
{
    struct thread *thread = &self->thread;
    BEGIN(thread);
    char *value = (char *)self->name + sample();
    YIELD(thread);
    emit_text(value);
    END(thread);
}

static struct {
    struct thread thread;
} single, table[4];

int global(void)
{
    BEGIN(&single.thread);
    int value = sample();
    YIELD(&single.thread);
    emit(value);
    END(&single.thread);
}

int element(int id)
{
    BEGIN(&table[id].thread);
    int value = sample();
    YIELD(&table[id].thread);
    emit(value);
    END(&table[id].thread);
}

struct derived {
    struct thread base;
    int input;
};

int through_a_cast(struct thread *thread)
{
    struct derived *derived = (struct derived *)thread;
    BEGIN(thread);
    int value = derived->input++;
    YIELD(thread);
    emit(value);
    END(thread);
}

#define TASK_STATE int task_at
#define TASK(task) for (int *at_ = &(task)->task_at; *at_ >= 0; *at_ = -1) switch (*at_) case 0:
#define PAUSE do { *at_ = __LINE__; return 0; case __LINE__:; } while (0)

struct task {
    TASK_STATE;
};

int block_macro(struct task *task)
{
    int value = 1;
    TASK(task) {
        value += sample();
        PAUSE;
        emit(value);
    }
    return 1;
}
