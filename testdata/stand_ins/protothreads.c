// rules: all
int ready(void);
void use(int value);

PT_THREAD(child(struct pt *pt)) // points: 1
{
    PT_BEGIN(pt);
    PT_YIELD(pt);
    PT_END(pt);
}

PT_THREAD(correct(struct pt *pt)) // points: 7
{
    static struct pt inner;
    int fresh;
    PT_BEGIN(pt);
    PT_YIELD(pt);
    PT_YIELD_UNTIL(pt, ready());
    PT_WAIT_UNTIL(pt, ready());
    PT_WAIT_WHILE(pt, ready());
    PT_SPAWN(pt, &inner, child(&inner));
    PT_INIT(&inner);
    PT_WAIT_THREAD(pt, child(&inner));
    PT_SLEEP(pt, 10);
    fresh = ready();
    if (fresh == 1)
        PT_RESTART(pt);
    else if (fresh == 2)
        PT_EXIT(pt);
    PT_END(pt);
}

PT_THREAD(faulty(struct pt *pt)) // points: 2
{
    int waited;  // expect: local-across-await
    int yielded; // expect: local-across-await
    PT_BEGIN(pt);
    waited = ready();
    PT_WAIT_UNTIL(pt, ready());
    yielded = waited;
    PT_YIELD(pt);
    use(yielded);
    PT_END(pt);
}
