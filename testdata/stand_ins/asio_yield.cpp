// rules: all
int sample();
void use(int value);

struct Server : asio::coroutine {
    void accept();

    void operator()() // points: 3
    {
        int seen; // expect: local-across-await
        int last;
        reenter(this)
        {
            do {
                yield accept();
                fork Server(*this)();
            } while (is_parent());
            last = sample();
            if (last < 0)
                yield break;
            use(last);
            seen = sample();
            yield accept();
            use(seen);
        }
    }
};
