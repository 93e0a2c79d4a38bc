// rules: captured-jump
#include <asio/coroutine.hpp>
#include <asio/yield.hpp>

bool is_closed();
void start_read();

struct Session : asio::coroutine {
    int lap;

    void in_a_block() {
        reenter(this) {
            for (lap = 0; lap < 5; lap++) {
                yield {
                    if (is_closed())
                        break; // expect: captured-jump
                    if (lap == 2)
                        continue; // expect: captured-jump
                    start_read();
                }
            }
        }
    }

    void as_the_library_means() {
        reenter(this) {
            for (;;) {
                if (is_closed())
                    yield break;
                if (lap == 2)
                    break;
                yield {
                    for (int i = 0; i < 3; i++) {
                        if (is_closed())
                            break;
                    }
                    start_read();
                }
            }
        }
    }
};
