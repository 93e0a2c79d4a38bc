// rules: all
extern void *queue;
int sample(void);
void use(int value);

void correct(CoRoutineHandle_t handle, UBaseType_t index) // points: 5
{
    static int item;
    BaseType_t result;
    crSTART(handle);
    for (;;) {
        crQUEUE_RECEIVE(handle, queue, &item, 10, &result);
        if (result == pdPASS) {
            crQUEUE_SEND(handle, queue, &item, 10, &result);
        }
        crDELAY(handle, index);
    }
    crEND();
}

void faulty(xCoRoutineHandle handle, unsigned portBASE_TYPE index) // points: 1
{
    unsigned portSHORT seen; // expect: local-across-await
    crSTART(handle);
    for (;;) {
        seen = sample();
        crDELAY(handle, 10);
        use(seen);
    }
    crEND();
}

void start(void)
{
    xCoRoutineCreate(correct, 0, 0);
    vCoRoutineSchedule();
}
