#include "lib/thread.h"

// because: it moves the flexible array 'bytes'
struct packet {
    struct thread thread;
    int length;
    char bytes[];
};

int flexible(struct packet *packet)
{
    BEGIN(&packet->thread);
    int value = sample();
    YIELD(&packet->thread);
    emit(value);
    END(&packet->thread);
}

struct job {
    struct thread thread;
};

// because: what sets 'second' before the dispatch may have effects
int in_order(struct job *job)
{
    int first = sample();
    int second = sample();
    BEGIN(&job->thread);
    emit(first++ + second++);
    YIELD(&job->thread);
    emit(first + second);
    END(&job->thread);
}

void release(struct job *job);

// because: hands the state to code that is out of sight
int handed_over(struct job *job)
{
    BEGIN(&job->thread);
    int value = sample();
    YIELD(&job->thread);
    release(job);
    emit(value);
    END(&job->thread);
}

#pragma pack(push, 1)
struct frame {
    struct thread thread;
};
#pragma pack(pop)

// because: packs the state
int packed(struct frame *frame)
{
    BEGIN(&frame->thread);
    int value = sample();
    YIELD(&frame->thread);
    emit(value);
    END(&frame->thread);
}

struct traced {
    struct thread thread;
};

#ifdef TRACING
#define TRACE emit(depth)
#else
#define TRACE
#endif

// because: the body of a macro names 'depth'
int in_another_build(struct traced *traced)
{
    BEGIN(&traced->thread);
    int depth = sample();
    YIELD(&traced->thread);
    TRACE;
    emit(depth);
    END(&traced->thread);
}
