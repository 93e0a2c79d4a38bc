// rules: all
int sample();
void use(int value);

struct Reader {
    boost::asio::coroutine coroutine;

    int operator()() // points: 2
    {
        int seen; // expect: local-across-await
        BOOST_ASIO_CORO_REENTER(coroutine)
        {
            seen = sample();
            BOOST_ASIO_CORO_YIELD return 1;
            BOOST_ASIO_CORO_YIELD return seen;
        }
        return coroutine.is_complete();
    }
};
