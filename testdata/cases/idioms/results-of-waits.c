// rules: all
// A number that one wait fills in is a result, and the next wait that gets its address fills it again.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

int skip_header(int *received);
int read_body(int *received);
int read_line(char *line);
int write_line(char *line);
void set_deadline(int *deadline);
int has_passed(int *deadline);

int count_shared_by_two_waits(struct thread *t) {
    int received = 0;
    TH_BEGIN(t);
    TH_UNTIL(t, skip_header(&received));
    TH_UNTIL(t, read_body(&received));
    emit(received);
    TH_END(t);
}

int count_needed_after_another_wait(struct thread *t) {
    int received = 0; // expect: local-across-await
    TH_BEGIN(t);
    TH_UNTIL(t, skip_header(&received));
    TH_UNTIL(t, ready());
    emit(received);
    TH_END(t);
}

int number_set_up_for_the_wait(struct thread *t) {
    int deadline; // expect: local-across-await
    TH_BEGIN(t);
    set_deadline(&deadline);
    TH_UNTIL(t, has_passed(&deadline));
    TH_END(t);
}

int buffer_handed_on(struct thread *t) {
    char line[16]; // expect: local-across-await
    TH_BEGIN(t);
    TH_UNTIL(t, read_line(line));
    TH_UNTIL(t, write_line(line));
    TH_END(t);
}
