// rules: all parameter-across-await shared-static drop-unmade-child
// A whole, correct program with combinators, channels, optionals and a future written by hand.
#include <std/async/async.h>
#include <std/async/net.h>

#define STEP_ACCEPT 1
#define STEP_READ 2
#define STEP_REPLY 3
#define WAIT(k, slot, made) do { slot = made; AWAIT(k, slot); } while (0)

enum Verdict : unsigned char { Served, TimedOut };
trait Sink { void put(int value); }

struct Countdown { int left; }

struct Poll<int> Countdown::poll(&Context cx) { // points: 1
    if (self.left == 0) return Poll::ready(0);
    self.left = self.left - 1;
    cx.waker().wake();
    return Poll::pending();
}

void Countdown::drop() {}

struct Server {
    int st; ?int got; bool holds_permit; unsigned long served;
    &AsyncSemaphore permits;
    struct AsyncTcpListener listener; struct AsyncTcpStream peer;
    unsigned char buffer[64];
    struct AcceptFut accepting; struct Timeout<struct ReadFut> reading; struct WriteAllFut replying;
    struct SemAcquire acquiring; struct Countdown pause;
    struct Poll<enum Verdict> poll(&Context cx);
    void drop();
    []unsigned char filled();
};

[]unsigned char Server::filled() { return self.buffer[0..self.got.default(0)]; }

struct Poll<enum Verdict> Server::poll(&Context cx) { // points: 5
    const unsigned long limit = 10UL;
    ASYNC_BEGIN(self.st, 5);
    serving: while (self.served < limit) {
        self.accepting = self.listener.accept();
        AWAIT_INTO(STEP_ACCEPT, self.peer, self.accepting);
        WAIT(4, self.acquiring, self.permits.acquire(1UL));
        self.holds_permit = true;
        for (;;) {
            self.reading = timeout(self.peer.read(self.buffer[..]), 50LL);
            AWAIT_INTO(STEP_READ, self.got, self.reading)
            self.reading.drop();
            match (self.got) {
                case none: ASYNC_RETURN(TimedOut);
                case some(count): { if (count == 0) break; }
            }
            WAIT(STEP_REPLY, self.replying, self.peer.write_all(self.filled()));
        }
        self.permits.release(1UL);
        self.holds_permit = false;
        self.served = self.served +% 1UL;
        if (self.served % 2UL == 0UL) continue serving;
        self.pause.left = 3;
        AWAIT(5, self.pause);
    }
    ASYNC_RETURN(Served);
    ASYNC_END;
}

void Server::drop() {
    int st = self.st;
    self.st = ASYNC_DONE;
    switch (st) {
    case STEP_ACCEPT: self.accepting.drop(); return;
    case STEP_READ: self.reading.drop(); break;
    case STEP_REPLY: self.replying.drop(); break;
    case 4: self.acquiring.drop(); break;
    case 5: self.pause.drop(); break;
    }
    if (self.holds_permit) self.permits.release(1UL);
}

generic<F> ?int run_for(&F future, &Context cx, int budget) {
    for (int i = 0; i < budget; i += 1) {
        auto step = future.poll(cx);
        if (step.is_ready()) return step.take();
    }
    future.drop();
    return null;
}

extern struct Server server_new();

int main() {
    struct LocalExecutor executor = LocalExecutor::new();
    defer executor.drop();
    auto task = AsyncTask::new(server_new());
    defer drop(task);
    auto handle = executor.spawn(&task);
    executor.run();
    auto both = join2(server_new(), Sleep::new(1LL));
    block_on(&both);
    both.drop();
    return handle.is_finished() ? 0 : 1;
}
