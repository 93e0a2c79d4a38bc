// rules: local-across-await defer-in-coroutine borrow-across-await
#include <std/async/async.h>
#include <std/async/net.h>

extern int sample();
extern void emit(int value);
extern void release(int handle);
region Scratch { capacity: 256 }

struct Job {
    int st; int count; int *raw; []unsigned char rest; unsigned char frame[8];
    &arena<Scratch> int cell;
    struct AsyncTcpStream peer; struct ReadFut read; struct WriteAllFut write; struct Sleep nap;
    struct Timeout<struct ReadFut> timed; struct MutexLock lock; struct ChanSend<int> send;
    struct AsyncChannel<int> channel; struct AsyncMutex mutex; struct JoinHandle<int> handle;
    void remember(&int value);
    void copy_from(&int value);
};

void Job::remember(&int value) { unsafe { self.raw = (int *)value; } }
void Job::copy_from(&int value) { self.count = *value; }

struct Poll<int> Job::scopes(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    unsafe { int inside = sample(); emit(inside); }
    switch (self.count) {
    case 0: int own_scope = sample(); emit(own_scope); break;
    case 1: ASYNC_YIELD(1);
    }
    if (sample()) {
        ASYNC_YIELD(2);
        int after = sample();
        emit(after);
    } else {
        int unused; // expect: local-across-await
        &Job me = self; // expect: local-across-await
        unsafe { ASYNC_YIELD(3); }
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::prologue_locals(&Context cx) {
    &Job me = self;
    tuple(int, int) half = (0, 0); // expect: local-across-await
    tuple(int, int) other = (0, 0);
    int count = self.count;
    int digits[4]; // expect: local-across-await
    ASYNC_BEGIN(me.st, 1);
    half.0 = sample();
    other.0 = sample();
    digits[0] = 1;
    count = count +| 1;
    self.count = count;
    ASYNC_YIELD(1);
    []int view = digits[0..2];
    ASYNC_RETURN(half.0 + other.1 + count + view[0]);
    ASYNC_END;
}

struct Poll<int> Job::defers(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    if (sample()) { defer release(1); } // expect: defer-in-coroutine
    errdefer release(2);
    { char *block = malloc_defer(8); } // expect: defer-in-coroutine
    ASYNC_YIELD(1);
    defer { release(3); }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::defer_below_the_await_of_a_loop(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (sample()) {
        ASYNC_YIELD(1);
        defer release(1);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::slices(&Context cx) {
    unsigned char buffer[8];
    ASYNC_BEGIN(self.st, 4);
    self.read = self.peer.read(buffer[..]); // expect: borrow-across-await
    AWAIT(1, self.read);
    self.timed = std::timeout(self.peer.read(buffer[2..]), 100LL); // expect: borrow-across-await
    AWAIT(2, self.timed);
    { []unsigned char part = buffer[0..4]; self.rest = part[1..]; } // expect: borrow-across-await
    ASYNC_YIELD(3);
    emit(self.rest[0]);
    std::replace(&self.write, self.peer.write_all(buffer[0..1])).drop(); // expect: borrow-across-await
    AWAIT(4, self.write);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::nothing_of_the_frame(&Context cx) {
    []unsigned char own = self.frame[..];
    ASYNC_BEGIN(self.st, 5);
    self.read = self.peer.read(own[0..4]);
    AWAIT(1, self.read);
    { struct AsyncTcpStream copy = AsyncTcpStream::from_fd(1); self.read = copy.read(self.frame[..]); }
    AWAIT(2, self.read);
    { int value = sample(); self.send = self.channel.send(value); self.copy_from(&value); }
    AWAIT(3, self.send);
    { unsigned char line[4]; []unsigned char view = line[..]; self.nap = Sleep::new((long long)view.len); }
    AWAIT(4, self.nap);
    self.lock = self.mutex.lock();
    AWAIT(5, self.lock);
    ASYNC_RETURN(self.count);
    ASYNC_END;
}

struct Poll<int> Job::receiver_on_the_stack(&Context cx) {
    ASYNC_BEGIN(self.st, 2);
    { struct AsyncMutex own = AsyncMutex::new(); self.lock = own.lock(); } // expect: borrow-across-await
    AWAIT(1, self.lock);
    { auto task = AsyncTask::new(Sleep::new(1LL)); self.handle = async_spawn(cx, &task); } // expect: borrow-across-await
    AWAIT(2, self.handle);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::kept_by_a_method(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    { int value = sample(); self.remember(&value); } // expect: borrow-across-await
    ASYNC_YIELD(1);
    unsafe { emit(*self.raw); }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::arenas(&Context cx) {
    ASYNC_BEGIN(self.st, 2);
    self.cell = new<Scratch> int;
    *self.cell = 1;
    self.count = *self.cell;
    ASYNC_YIELD(1);
    { &arena<Scratch> int fresh = new<Scratch> int; self.cell = fresh; } // expect: borrow-across-await
    ASYNC_YIELD(2);
    ASYNC_RETURN(*self.cell);
    ASYNC_END;
}
