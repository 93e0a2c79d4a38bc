// rules: join-deadlock
#include <std/async/async.h>

struct Work { int st; int n; struct Poll<int> poll(&Context cx); };
struct Poll<int> Work::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static struct Work work() { struct Work made; made.st = ASYNC_INIT; return made; }

struct Tick { int st; int n; struct Poll<int> poll(&Context cx); };
struct Poll<int> Tick::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (1) { ASYNC_YIELD(1); }
    ASYNC_END;
}
static struct Tick tick() { struct Tick made; made.st = ASYNC_INIT; return made; }

struct Careful { int st; struct AsyncTask<struct Work, int> child; struct AsyncTask<struct Tick, int> background; struct JoinHandle<int> handle; struct Poll<int> poll(&Context cx); };
struct Poll<int> Careful::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.background = AsyncTask::new(tick());
    self.handle = async_spawn(cx, &self.background);
    self.handle.drop();
    self.child = AsyncTask::new(work());
    self.handle = async_spawn(cx, &self.child);
    AWAIT(1, self.handle);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Patient { int st; struct AsyncTask<struct Tick, int> endless; struct JoinHandle<int> handle; struct Poll<int> poll(&Context cx); };
struct Poll<int> Patient::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.endless = AsyncTask::new(tick());
    self.handle = async_spawn(cx, &self.endless);
    AWAIT(1, self.handle); // expect: join-deadlock
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Firm { int st; struct AsyncTask<struct Tick, int> stopped; struct JoinHandle<int> stopper; struct Poll<int> poll(&Context cx); };
struct Poll<int> Firm::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.stopped = AsyncTask::new(tick());
    self.stopper = async_spawn(cx, &self.stopped);
    self.stopper.abort();
    AWAIT(1, self.stopper);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Forgetful { int st; struct AsyncTask<struct Work, int> idle; struct JoinHandle<int> handle; struct Poll<int> poll(&Context cx); };
struct Poll<int> Forgetful::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.idle = AsyncTask::new(work());
    self.handle = std::join_handle_for_(&self.idle);
    AWAIT(1, self.handle); // expect: join-deadlock
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Peer { int st; struct JoinHandle<int> other; struct Poll<int> poll(&Context cx); };
struct Poll<int> Peer::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    AWAIT(1, self.other); // expect: join-deadlock
    ASYNC_RETURN(0);
    ASYNC_END;
}

static struct AsyncTask<struct Peer, int> left;
static struct AsyncTask<struct Peer, int> right;

void each_joins_the_other() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    struct Peer peer;
    peer.st = ASYNC_INIT;
    peer.other = std::join_handle_for_(&right);
    left = AsyncTask::new(peer);
    struct Peer second;
    second.st = ASYNC_INIT;
    second.other = rt.spawn(&left);
    right = AsyncTask::new(second);
    drop(rt.spawn(&right));
    rt.run();
}

struct Follower { int st; struct JoinHandle<int> leader; struct Poll<int> poll(&Context cx); };
struct Poll<int> Follower::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    AWAIT(1, self.leader);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static struct Follower follower(struct JoinHandle<int> leader) {
    struct Follower made;
    made.st = ASYNC_INIT;
    made.leader = leader;
    return made;
}

static struct AsyncTask<struct Work, int> head;
static struct AsyncTask<struct Follower, int> middle;
static struct AsyncTask<struct Follower, int> tail;

void a_chain() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    head = AsyncTask::new(work());
    middle = AsyncTask::new(follower(rt.spawn(&head)));
    tail = AsyncTask::new(follower(rt.spawn(&middle)));
    drop(rt.spawn(&tail));
    rt.run();
}

static struct JoinHandle<int> own;

struct Selfish { int st; int n; struct Poll<int> poll(&Context cx); };
struct Poll<int> Selfish::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    AWAIT(1, own); // expect: join-deadlock
    ASYNC_RETURN(0);
    ASYNC_END;
}

static struct AsyncTask<struct Selfish, int> selfish;
static struct AsyncTask<struct Tick, int> ticker;
static struct AsyncTask<struct Tick, int> limited;

void from_plain_code() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    struct Selfish made;
    made.st = ASYNC_INIT;
    selfish = AsyncTask::new(made);
    own = rt.spawn(&selfish);
    limited = AsyncTask::new(tick());
    struct Timeout<struct JoinHandle<int>, ?int> limit = timeout(rt.spawn(&limited), 5LL); defer drop(limit);
    rt.block_on(&limit);
    ticker = AsyncTask::new(tick());
    struct JoinHandle<int> handle = rt.spawn(&ticker); defer drop(handle);
    rt.block_on(&handle); // expect: join-deadlock
}

struct AsyncTask<struct Tick, int> known_to_other_files;

void may_be_aborted_elsewhere() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    known_to_other_files = AsyncTask::new(tick());
    struct JoinHandle<int> handle = rt.spawn(&known_to_other_files); defer drop(handle);
    rt.block_on(&handle);
}

static struct AsyncTask<struct Work, int> never_spawned;

void aborts_what_no_executor_has() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    never_spawned = AsyncTask::new(work());
    struct JoinHandle<int> handle = std::join_handle_for_(&never_spawned); defer drop(handle);
    handle.abort();
    rt.block_on(&handle); // expect: join-deadlock
    never_spawned.is_aborted();
}

static struct AsyncTask<struct Work, int> waiting_its_turn;
static struct AsyncTask<struct Work, int> already_run;

void joins_on_another_executor() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    waiting_its_turn = AsyncTask::new(work());
    struct JoinHandle<int> handle = rt.spawn(&waiting_its_turn); defer drop(handle);
    block_on(&handle); // expect: join-deadlock
    rt.run();
}

void joins_after_the_run() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    already_run = AsyncTask::new(work());
    struct JoinHandle<int> handle = rt.spawn(&already_run); defer drop(handle);
    rt.run();
    block_on(&handle);
}

struct Late { int st; struct JoinHandle<int> other; struct Poll<int> poll(&Context cx); };
struct Poll<int> Late::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    AWAIT(1, self.other); // expect: join-deadlock
    ASYNC_RETURN(0);
    ASYNC_END;
}
static struct AsyncTask<struct Late, int> late;

void hands_a_task_its_own_handle() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    struct Late made;
    made.st = ASYNC_INIT;
    late = AsyncTask::new(made);
    late.fut.other = rt.spawn(&late);
    rt.run();
}
