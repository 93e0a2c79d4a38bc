// rules: all
// A begin macro makes a coroutine, whatever its first label and wherever it keeps the state.
#include "../libraries/lib/world.h"
#include <setjmp.h>
#include <unistd.h>

struct fibre { int at; };
int saved_line(void);

#define FROM_MINUS_ONE(f) switch ((f)->at) { case -1:
#define FROM_A_CALL switch (saved_line()) { case 0:
#define FROM_A_COPY int line_ = saved_line(); switch (line_) { case 0:
#define CLOSE }
#define CLOSE_AND_STAY(f) (f)->at = -2; case -2:; }

void starts_at_minus_one(struct fibre *f) { // points: 0
    FROM_MINUS_ONE(f);
    sleep(1); // expect: blocking-call
    CLOSE_AND_STAY(f)
}

void asks_the_kernel(void) { // points: 0
    FROM_A_CALL;
    sleep(1); // expect: blocking-call
    CLOSE
}

void copies_from_the_kernel(void) { // points: 0
    FROM_A_COPY;
    sleep(1); // expect: blocking-call
    CLOSE
}

#define CHOOSE(value) switch (value) { case -1:
#define WHEN(value) break; case value:

void chooses(struct fibre *f) { // not a coroutine
    CHOOSE(f->at)
    WHEN(1) sleep(1);
    WHEN(2) emit(2);
    CLOSE
}

#define SCOPE switch (0) case 0:

void takes_a_statement(void) { // not a coroutine
    SCOPE sleep(1);
}

#define TRY(buffer) int code_ = setjmp(buffer); switch (code_) { case 0:

void tries(jmp_buf *buffer) { // not a coroutine
    TRY(*buffer)
    sleep(1);
    CLOSE
}
