// rules: all
// With no label to follow, this flavour cannot be analysed, and must not pass in silence.
#include <setjmp.h>

struct step { jmp_buf place; int is_set; };
#define t_begin(t) do { if ((t)->is_set) longjmp((t)->place, 0); } while (0)
#define t_wait(t, c) do { (t)->is_set = 1; setjmp((t)->place); if (!(c)) return; } while (0)

int ready(void);

void waits(struct step *t) { // expect-incomplete
    t_begin(t);
    t_wait(t, ready());
}
