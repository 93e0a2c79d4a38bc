#include "lib/thread.h"

#include <stdlib.h>
#include <string.h>

struct job { struct thread thread; int input; };
struct old_style { struct thread thread; char bytes[1]; };
typedef long late_type;

#define SHOW emit(value)
#define LABEL(name) (emit_text(#name), emit(name))
#define SAVE(name) (job->name = name)
#define START BEGIN(&job->thread)
#define PAUSE YIELD(&job->thread)
#define STOP END(&job->thread)

int used_by_a_macro(struct job *job)
{
    START;
    int value = sample();
    PAUSE;
    SHOW;
    STOP;
}

int quoted_by_a_macro(struct job *job)
{
    START;
    int value = sample();
    PAUSE;
    LABEL(value);
    STOP;
}

int also_a_member_name(struct job *job)
{
    START;
    int input = sample();
    PAUSE;
    SAVE(input);
    STOP;
}

int state_is_shadowed(struct job *job)
{
    START;
    int value = sample();
    PAUSE;
    {
        int job = 1;
        emit(value + job);
    }
    STOP;
}

int type_comes_after_the_struct(struct job *job)
{
    START;
    late_type value = sample();
    PAUSE;
    emit(value);
    STOP;
}

int variable_length(struct job *job, int length)
{
    int values[length];
    START;
    values[0] = sample();
    PAUSE;
    emit(values[0]);
    STOP;
}

int read_by_the_prologue(struct job *job)
{
    int value = 1;
    emit(value);
    START;
    value += sample();
    PAUSE;
    emit(value);
    STOP;
}

int prologue_changes_the_source(struct job *job)
{
    int value = job->input;
    job->input = 0;
    START;
    value += sample();
    PAUSE;
    emit(value);
    STOP;
}

int state_is_freed(struct job *job)
{
    START;
    int value = sample();
    PAUSE;
    free(job);
    return value;
    STOP;
}

int state_is_cleared(struct job *job)
{
    START;
    int value = sample();
    memset(job, 0, sizeof *job);
    PAUSE;
    emit(value);
    STOP;
}

int declared_for_each_build(struct job *job)
{
    START;
#ifndef WIDE
    int value = sample();
#else
    long value = sample();
#endif
    PAUSE;
    emit(value);
    STOP;
}

int may_be_flexible(struct old_style *old)
{
    BEGIN(&old->thread);
    int value = sample();
    YIELD(&old->thread);
    emit(value);
    END(&old->thread);
}

static void start_afresh(struct job *job)
{
    memset(job, 0, sizeof *job);
}

int state_cleared_by_a_helper(struct job *job)
{
    int tries = 3;
    START;
    start_afresh(job);
    while (tries-- > 0)
        PAUSE;
    STOP;
}
