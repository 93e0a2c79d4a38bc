// rules: all
// Less common ways to save a point and to start.
#include "../libraries/lib/world.h"

struct job { int at; long offset; void *label; };
int saved_line(void);
void save_line(int line);
void save_label(void *label);

#define GLUE2(a, b) a##b
#define GLUE(a, b) GLUE2(a, b)
#define HERE GLUE(resume, __LINE__)
#define END }

#define SHIFTED_BEGIN(job) switch ((job)->at >> 2) { case 0:
#define SHIFTED_YIELD(job) do { (job)->at = __LINE__ << 2 | 1; return; case __LINE__:; } while (0)
#define SHIFTED_WAIT(job, done) do { (job)->at = __LINE__ << 2; case __LINE__: if (!(done)) return; } while (0)

void shares_its_state_with_flags(struct job *job) { // points: 2
    int value = 0; // expect: local-across-await
    SHIFTED_BEGIN(job);
    SHIFTED_YIELD(job);
    value = sample();
    SHIFTED_WAIT(job, ready());
    emit(value);
    END
}

#define KERNEL_BEGIN switch (saved_line()) { case 0:
#define KERNEL_WAIT(done) case __LINE__: if (!(done)) { save_line(__LINE__); return; }
#define KERNEL_YIELD do { save_line(__LINE__); if (0) { case __LINE__:; } else return; } while (0)

void saves_through_a_setter(void) { // points: 2
    int first = 0; // expect: local-across-await
    int second = 0; // expect: local-across-await
    KERNEL_BEGIN;
    first = sample();
    KERNEL_WAIT(ready());
    emit(first);
    second = sample();
    KERNEL_YIELD;
    emit(second);
    END
}

#define JUMP_YIELD(label) do { label = &&HERE; return; HERE:; } while (0)
#define STORED_START(label) if (!label) label = &&start; goto *label; start:
#define STATIC_START static void *label = &&start; goto *label; start:

void stores_its_start(struct job *job) { // points: 1
    int value = 0; // expect: local-across-await
    STORED_START(job->label);
    value = sample();
    JUMP_YIELD(job->label);
    emit(value);
}

void starts_from_a_static(void) { // points: 1
    int value = 0; // expect: local-across-await
    STATIC_START;
    value = sample();
    JUMP_YIELD(label);
    emit(value);
}

void only_starts(struct job *job) { // points: 0
    STORED_START(job->label);
    emit(0);
}

#define GUARDED_BEGIN(job) if ((job)->label) goto *(job)->label
#define YIELD_TO_EXIT do { save_label(&&HERE); goto leave; HERE:; } while (0)

void leaves_by_a_shared_exit(struct job *job) { // points: 1
    int value = 0; // expect: local-across-await
    GUARDED_BEGIN(job);
    value = sample();
    YIELD_TO_EXIT;
    emit(value);
leave:;
}

#define BEGIN(job) int error_ = 0; switch ((job)->at) { case 0:
#define STOP(job) (job)->at = __LINE__; case __LINE__: return
#define RAISE(job, code) do { (job)->at = 1000 + code; return; } while (0)
#define CATCH(job, code) do { STOP(job); case 1000 + code: error_ = (job)->at - 1000; } while (0)

void has_handlers(struct job *job) { // points: 0
    BEGIN(job);
    if (!ready())
        RAISE(job, 0);
    CATCH(job, 0);
    emit(error_);
    END
}
