// rules: child-not-awaited
struct task { int at; };
enum { OK, BUSY, FAILED };
#define BEGIN(task) switch ((task)->at) { case 0:
#define UNTIL(task, test) do { (task)->at = __LINE__; case __LINE__: if (!(test)) return BUSY; } while (0)
#define END(task) } (task)->at = 0; return OK

int is_ready(void);
int receive(struct task *task);
static struct task child;

static int transmit(struct task *task)
{
    BEGIN(task);
    UNTIL(task, is_ready());
    END(task);
}

int takes_busy_for_success(struct task *task)
{
    BEGIN(task);
    UNTIL(task, is_ready());
    if (transmit(&child) == FAILED) // expect: child-not-awaited
        return FAILED;
    END(task);
}

int hands_busy_up(struct task *task)
{
    BEGIN(task);
    UNTIL(task, is_ready());
    {
        int status = transmit(&child);
        if (status != OK)
            return status;
    }
    END(task);
}

int awaits_only_once(struct task *task)
{
    BEGIN(task);
    UNTIL(task, receive(&child) != BUSY);
    receive(&child); // expect: child-not-awaited
    is_ready();
    UNTIL(task, is_ready());
    END(task);
}

int only_starts_it(struct task *task)
{
    BEGIN(task);
    receive(&child);
    UNTIL(task, receive(&child) != BUSY);
    END(task);
}
