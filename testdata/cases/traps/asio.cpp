// rules: all
#include <asio/coroutine.hpp>
#include <asio/yield.hpp>
#include <chrono>
#include <mutex>
#include <vector>

void read_some(void *handler);
bool sense();

struct Retrying : asio::coroutine {
    int tries;
    void operator()() {
        tries = 0; // expect: reset-every-poll
        reenter (this) {
            while (tries < 3) {
                ++tries;
                yield read_some(this);
            }
        }
    }
};

struct Consuming : asio::coroutine {
    unsigned left;
    void operator()(int error, unsigned length) {
        left = length;
        reenter (this) {
            while (!error) {
                yield read_some(this);
                while (left > 0)
                    left--;
            }
        }
    }
};

struct Failing : asio::coroutine {
    bool has_failed;
    void operator()() {
        if (has_failed)
            goto report; // expect: jump-past-dispatch
        reenter (this) {
            yield read_some(this);
        report:
            yield read_some(this);
            has_failed = false;
        }
    }
};

struct Limited : asio::coroutine {
    std::chrono::steady_clock::time_point end;
    void operator()() {
        end = std::chrono::steady_clock::now() + std::chrono::seconds(1); // expect: reset-every-poll
        reenter (this) {
            while (std::chrono::steady_clock::now() < end)
                yield read_some(this);
        }
    }
};

struct Flushing : asio::coroutine {
    std::vector<int> queue;
    void operator()() {
        bool is_empty = queue.empty(); // expect: stale-prologue
        reenter (this) {
            queue.push_back(1);
            while (!is_empty)
                yield read_some(this);
        }
    }
};

struct Locking : asio::coroutine {
    std::mutex mutex;
    void operator()() {
        reenter (this) {
            while (!mutex.try_lock())
                yield read_some(this);
            if (sense())
                return; // expect: lock-not-released
            mutex.unlock();
        }
    }
};
