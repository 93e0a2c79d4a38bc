// rules: local-across-await borrow-across-await
// What a callee does with a pointer, through chains and recursion.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

struct pair { int x, y; };

static void write_2(int *out) { set_to_seven(out); }
static void write_3(int *out) { int *same = out; write_2(same); }
static void read_1(int *in) { emit(*in); }
static void read_2(void *in) { read_1(in); }
static void write_then_read(int *value) { *value = sample(); read_2(value); }
static void write_on_both_paths(int *out) { if (ready()) *out = 1; else write_3(out); }
static void write_unless_null(int *out) { if (out) *out = 1; }
static void ignore(int *unused) { (void)unused; }
static void swap_roles(int *to, int *from, int depth) { if (depth) swap_roles(from, to, depth - 1); else *to = *from; }
static void write_at_the_bottom(int *out, int depth) { if (depth) write_at_the_bottom(out, depth - 1); else *out = 0; }
static void read_when_odd(int *in, int depth);
static void read_when_even(int *in, int depth) { if (depth) read_when_odd(in, depth - 1); }
static void read_when_odd(int *in, int depth) { if (depth) read_when_even(in, depth - 1); else emit(*in); }
static void set_x(struct pair *pair) { pair->x = sample(); }
static void show_x(struct pair *pair) { emit(pair->x); }
static void clear(struct pair *pair) { memset(pair, 0, sizeof *pair); }
void show_const(const int *in);

#define AROUND_A_YIELD(before, after) TH_BEGIN(t); before; TH_YIELD(t); after; TH_END(t)

int rewritten(struct thread *t) {
    int a, b, c, d, e, f;
    AROUND_A_YIELD(a = b = c = d = e = f = sample(),
                   write_3(&a); write_then_read(&b); write_on_both_paths(&c); write_unless_null(&d);
                   write_at_the_bottom(&e, 3); ignore(&f); emit(a + b + c + d + e));
}

int read_again(struct thread *t) {
    int chained; // expect: local-across-await
    int recursive; // expect: local-across-await
    int swapped; // expect: local-across-await
    int constant; // expect: local-across-await
    int ignored; // expect: local-across-await
    int other = 0;
    AROUND_A_YIELD(chained = recursive = swapped = constant = ignored = sample(),
                   read_2(&chained); read_when_even(&recursive, 3); swap_roles(&swapped, &other, 1);
                   show_const(&constant); ignore(&ignored); emit(ignored));
}

int only_read_before(struct thread *t) {
    int limit = 3;
    AROUND_A_YIELD(read_2(&limit); show_const(&limit), emit(limit));
}

int written_by_a_chain(struct thread *t) {
    int value = 0; // expect: local-across-await
    AROUND_A_YIELD(write_3(&value), emit(value));
}

int members_through_callees(struct thread *t) {
    struct pair fine, cleared;
    struct pair half; // expect: local-across-await
    struct pair unread = {0};
    AROUND_A_YIELD(set_x(&fine); clear(&half); cleared.x = 1; unread.y = 1,
                   set_x(&fine); show_x(&fine); set_x(&half); emit(half.y); clear(&cleared); show_x(&cleared);
                   show_x(&unread));
}

int library_functions(struct thread *t) {
    char appended[8]; // expect: local-across-await
    char measured[8]; // expect: local-across-await
    char source[8]; // expect: local-across-await
    char copied[8], scanned[8], got[8];
    char *end;
    int number;
    AROUND_A_YIELD(strcpy(appended, "a"); strcpy(measured, "a"); strcpy(source, "a"); strcpy(copied, "a");
                   strcpy(scanned, "a"); strcpy(got, "a"); number = 1; end = got,
                   strcat(appended, "b"); printf("%s", measured); memcpy(copied, source, 8);
                   sscanf("x 1", "%s %d", scanned, &number); fgets(got, 8, stdin); strtol("1", &end, 10);
                   emit_text(copied); emit_text(scanned); emit_text(got); emit_text(end); emit(number));
}

struct timer { struct timer *next; int due; };
static struct timer *timers;
static void link_in(struct timer **list, struct timer *timer) { timer->next = *list; *list = timer; }
static void timer_start(struct timer *timer, int due) { timer->due = due; link_in(&timers, timer); }
static void timer_stop(struct timer *timer) { if (timers == timer) timers = timer->next; }
static void append(struct timer *list, struct timer *timer) { if (list->next) append(list->next, timer); else list->next = timer; }
static void note_due(struct timer *timer) { timers->due = timer->due; }

int timer_on_a_list(struct thread *t) {
    struct timer timer;
    TH_BEGIN(t);
    timer_start(&timer, 5); // expect: borrow-across-await
    TH_YIELD(t);
    TH_END(t);
}

int appended_by_recursion(struct thread *t) {
    struct timer timer = {0};
    TH_BEGIN(t);
    append(timers, &timer); // expect: borrow-across-await
    TH_YIELD(t);
    TH_END(t);
}

int timer_is_stopped_first(struct thread *t) {
    static struct timer lasting;
    struct timer timer, *own_list = NULL;
    TH_BEGIN(t);
    timer_start(&lasting, 5);
    timer_start(&timer, 5);
    timer_stop(&timer);
    note_due(&timer);
    link_in(&own_list, &timer);
    TH_YIELD(t);
    TH_END(t);
}
