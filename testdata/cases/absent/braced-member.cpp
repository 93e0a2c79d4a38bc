// rules: local-across-await
// A member whose type fails is taken out with its braces, and the class goes on.
#include <absent/board.hpp> // expect-incomplete (harmless)
#include "../analysis/step.h"

template <class Bus> struct Driver : sdk::Device<Bus>::Missing {
    static_assert(sizeof(Bus) == sdk::size);
    Bus bus[-1];
};

class Reader {
    Driver<int> driver{1};
    using Ready = Board::D2;

  public:
    int run(mark *m) {
        int level; // expect: local-across-await
        OPEN(m);
        level = Ready::read() + driver.sample();
        PAUSE(m);
        emit(level + 1);
        CLOSE(m);
    }
};
