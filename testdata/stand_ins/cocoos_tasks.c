// rules: all
extern Evt_t event;
extern Sem_t semaphore;
int sample(void);
void use(int value);

void correct(void) // points: 14
{
    static Msg_t sent;
    Msg_t received;
    task_open();
    task_wait(10);
    task_wait_id(1, 10);
    task_suspend(1);
    task_resume(1);
    event_wait(event);
    event_wait_timeout(event, 10);
    event_wait_multiple(1, event, event);
    event_signal(event);
    sem_wait(semaphore);
    sem_signal(semaphore);
    msg_post(1, sent);
    msg_post_in(1, sent, 10);
    msg_post_every(1, sent, 10);
    msg_receive(os_get_running_tid(), &received);
    msg_post_async(1, sent);
    event_ISR_signal(event);
    sem_ISR_signal(semaphore);
    use(received.signal);
    msg_receive_async(os_get_running_tid(), &received);
    task_close();
}

void faulty(void) // points: 1
{
    int seen; // expect: local-across-await
    task_open();
    for (;;) {
        seen = sample();
        task_wait(10);
        use(seen);
    }
    task_close();
}

static Sem_t bus, port, is_ready;

void skips_the_signal(void) // points: 2
{
    task_open();
    for (;;) {
        sem_wait(bus); // expect: lock-not-released
        if (sample() < 0)
            continue;
        sem_signal(bus);
    }
    task_close();
}

void signals_another(void) // points: 3
{
    task_open();
    sem_wait(port);
    if (sample() < 0) {
        sem_signal(is_ready);
        goto end;
    }
    sem_signal(port);
end:
    task_close(); // expect: lock-not-released
}

void signals_on_each_path(void) // points: 4
{
    task_open();
    for (;;) {
        sem_wait(bus);
        if (sample() < 0) {
            sem_signal(bus);
            continue;
        }
        task_wait(1);
        sem_signal(bus);
    }
    task_close();
}

void waits_for_a_signal(void) // points: 1
{
    task_open();
    for (;;) {
        sem_wait(is_ready);
        if (sample() < 0)
            continue;
        use(1);
    }
    task_close();
}
