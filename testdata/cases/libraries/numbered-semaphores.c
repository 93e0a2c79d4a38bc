// rules: lock-not-released
/* A kernel that knows its semaphores by number, and has the entry points of cocoOS. */
typedef unsigned char Sem_t;
extern unsigned char running;
unsigned short point_of(unsigned char task);
void set_point(unsigned char task, unsigned short point);
int os_sem_larger_than_zero(Sem_t semaphore);
void os_sem_decrement(Sem_t semaphore);
void os_sem_increment(Sem_t semaphore);
void os_task_wait_sem_set(unsigned char task, Sem_t semaphore);
int os_task_waiting_this_semaphore(Sem_t semaphore);
void os_task_release_waiting_task(Sem_t semaphore);
Sem_t sem_bin_create(unsigned char count);
int sample(void);

#define OPEN() unsigned short point = point_of(running); switch (point) { case 0:
#define CLOSE() return; }
#define SWITCH_TASK() set_point(running, __LINE__); return; case __LINE__:
#define TAKE(s) do { if (!os_sem_larger_than_zero(s)) { os_task_wait_sem_set(running, s); SWITCH_TASK(); } \
                     else os_sem_decrement(s); } while (0)
#define GIVE(s) do { if (os_task_waiting_this_semaphore(s)) { os_task_release_waiting_task(s); SWITCH_TASK(); } \
                     else os_sem_increment(s); } while (0)

static Sem_t bus;

static void set_up(void) { bus = sem_bin_create(1); }
void start(void) { set_up(); }

void faulty(void) {
    OPEN();
    for (;;) {
        TAKE(bus); // expect: lock-not-released
        if (sample() < 0)
            continue;
        GIVE(bus);
    }
    CLOSE();
}

void correct(void) {
    OPEN();
    for (;;) {
        TAKE(bus);
        int reading = sample();
        if (reading < 0) {
            GIVE(bus);
            continue;
        }
        GIVE(bus);
    }
    CLOSE();
}
