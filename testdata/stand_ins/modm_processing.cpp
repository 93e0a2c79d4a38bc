// rules: all
int sample();
void use(int value);

struct Sensor : modm::NestedResumable<2> {
    modm::ResumableResult<void> settle() // points: 3
    {
        RF_BEGIN();
        RF_YIELD();
        RF_WAIT_UNTIL(sample());
        RF_WAIT_WHILE(sample());
        if (sample())
            RF_RETURN();
        RF_END();
    }

    modm::ResumableResult<int> faulty() // points: 1
    {
        int seen; // expect: local-across-await
        RF_BEGIN();
        seen = sample();
        RF_CALL(settle());
        RF_END_RETURN(seen);
    }

    modm::ResumableResult<int> twice() // points: 3
    {
        RF_BEGIN();
        if (RF_CALL(faulty()))
            RF_RETURN_CALL(faulty());
        RF_END_RETURN_CALL(faulty());
    }
};

struct Child : modm::pt::Protothread {
    bool run() // points: 1
    {
        int seen; // expect: local-across-await
        PT_BEGIN();
        seen = sample();
        PT_YIELD();
        use(seen);
        PT_END();
    }
};

struct Parent : modm::pt::Protothread, modm::Resumable<1> {
    Sensor sensor;
    Child child;
    int kept;

    bool run() // points: 5
    {
        PT_BEGIN();
        PT_WAIT_UNTIL(sample());
        PT_WAIT_WHILE(areAnyResumablesRunning({0}));
        kept = PT_CALL(sensor.twice());
        PT_SPAWN(child);
        child.restart();
        PT_WAIT_THREAD(child);
        if (kept)
            PT_RESTART();
        if (RF_CALL_BLOCKING(sensor.twice()))
            PT_EXIT();
        PT_END();
    }
};
