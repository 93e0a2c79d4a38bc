// rules: all
using namespace ace_routine;
int sample();
void use(int value);
Channel<int> channel;
EXTERN_COROUTINE(elsewhere);

COROUTINE(correct) // points: 7
{
    int received;
    COROUTINE_BEGIN();
    COROUTINE_YIELD();
    COROUTINE_AWAIT(elsewhere.isDone());
    COROUTINE_DELAY(10);
    COROUTINE_DELAY_MICROS(10);
    COROUTINE_DELAY_SECONDS(1);
    COROUTINE_CHANNEL_READ(channel, received);
    COROUTINE_CHANNEL_WRITE(channel, received);
    COROUTINE_END();
}

struct Blinker : Coroutine {
    int laps;
};

COROUTINE(Blinker, faulty) // points: 1
{
    int seen; // expect: local-across-await
    COROUTINE_LOOP()
    {
        seen = sample();
        COROUTINE_DELAY(10);
        use(seen + laps++);
    }
}

void loop()
{
    CoroutineScheduler::loop();
}

COROUTINE(prints) // points: 1
{
    COROUTINE_LOOP()
    {
        char label[2] = {'a', 0};        // expect: local-across-await
        unsigned char frame[2] = {1, 2}; // expect: local-across-await
        unsigned char reply[2] = {1, 2};
        COROUTINE_YIELD();
        Serial.println(label);
        Serial.write(frame, 2);
        Serial.readBytes(reply, 2);
        Serial.write(reply, 2);
    }
}
