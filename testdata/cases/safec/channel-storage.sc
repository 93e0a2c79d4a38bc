// rules: borrow-across-await
#include <std/async/async.h>

struct Job { int st; int slots[4]; struct AsyncChannel<int> inbox; struct ChanRecv<int> next; };

struct Poll<int> Job::on_the_stack(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    {
        int slots[4];
        self.inbox = AsyncChannel::new(slots[..]); // expect: borrow-across-await
    }
    self.next = self.inbox.recv();
    AWAIT(1, self.next);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::in_the_state(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.inbox = AsyncChannel::new(self.slots[..]);
    self.next = self.inbox.recv();
    AWAIT(1, self.next);
    ASYNC_RETURN(0);
    ASYNC_END;
}
