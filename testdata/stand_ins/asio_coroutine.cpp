// rules: all
int sample();
void use(int value);

struct Session : asio::coroutine {
    void start(Session &next);
    int kept;

    void correct() // points: 3
    {
        int fresh;
        ASIO_CORO_REENTER(this)
        {
            fresh = sample();
            ASIO_CORO_YIELD use(fresh);
            kept = sample();
            ASIO_CORO_YIELD
            {
                int inner = sample();
                use(inner);
            }
            if (kept)
                ASIO_CORO_YIELD;
            else
                use(kept);
        }
    }

    void faulty() // points: 1
    {
        int seen; // expect: local-across-await
        ASIO_CORO_REENTER(*this) for (;;)
        {
            seen = sample();
            ASIO_CORO_YIELD start(*this);
            use(seen);
        }
    }
};
