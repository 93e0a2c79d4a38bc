// rules: all
#include "../libraries/lib/jump.h"
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

int with_a_switch(struct thread *t) { // points: 0
    TH_BEGIN(t);
    emit(1);
    TH_END(t);
}

int with_a_computed_goto(struct jump *j) { // points: 0
    JUMP_BEGIN(j);
    emit(1);
    JUMP_END(j);
}
