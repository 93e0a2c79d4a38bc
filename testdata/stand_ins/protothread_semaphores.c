// rules: all
static struct pt_sem slots;
int next(void);

PT_THREAD(producer(struct pt *pt)) // points: 1
{
    int item; // expect: local-across-await
    PT_BEGIN(pt);
    item = next();
    PT_SEM_WAIT(pt, &slots);
    if (item)
        next();
    PT_SEM_SIGNAL(pt, &slots);
    PT_END(pt);
}

void start(void)
{
    PT_SEM_INIT(&slots, 2);
}
