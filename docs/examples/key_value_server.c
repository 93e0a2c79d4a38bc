/*
 * A key-value server on slow flash memory, and three clients, all in one process.
 *
 *     clients --requests--> workers --replies--> clients
 *                              |
 *                              +--changes--> journal
 *
 * The clock is simulated, so the program ends at once and always prints the same.
 */
#include <std/async/channel.h>
#include <std/async/combinator.h>

#include <stdio.h>

enum { KEYS = 4, WORKERS = 2, CLIENTS = 3, QUEUED_REQUESTS = 1, QUEUED_REPLIES = 2, BATCH = 2 };

/* In milliseconds. */
enum { READ_TIME = 2, ERASE_TIME = 10, WORN_ERASE_TIME = 5000, WRITE_TIME = 5 };
enum { PATIENCE = 40, FLUSH_DELAY = 25, GRACE = 100 };

/* Its page takes far too long to erase. */
enum { WORN_KEY = 3 };

enum operation { STOP, GET, PUT };

struct command {
    enum operation operation;
    int key, value;
};

struct request {
    struct command command;
    int number;
    struct async_channel *replies;
};

struct reply {
    int number, value;
};

struct server {
    int values[KEYS];
    int open_writes;
    struct request request_slots[QUEUED_REQUESTS];
    int change_slots[BATCH];
    struct async_channel requests, changes;
};

static uint64_t microseconds;

static uint64_t simulated_now(void)
{
    return microseconds;
}

static void simulated_wait(uint64_t duration)
{
    microseconds += duration;
}

static void say(const char *who, const char *what, int number)
{
    printf("%4d ms  %s %s %d\n", (int)(microseconds / 1000), who, what, number);
}

/* Handlers: each kind of request has a future of its own type. */

struct get {
    ASYNC_FUTURE(int);
    int state;
    struct server *server;
    int key;
    struct async_sleep flash;
};

static enum async_poll get_poll(struct get *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->flash = async_sleep(READ_TIME);
    AWAIT(1, self->flash);
    ASYNC_RETURN(self->server->values[self->key]);
    ASYNC_END;
}

static void get_drop(struct get *self)
{
    if (self->state == 1)
        async_drop(&self->flash.future);
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(get);

struct put {
    ASYNC_FUTURE(int);
    int state;
    struct server *server;
    int key, value;
    struct async_sleep flash;
    struct async_channel_send notice;
};

static enum async_poll put_poll(struct put *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    self->server->open_writes++;
    self->flash = async_sleep(self->key == WORN_KEY ? WORN_ERASE_TIME : ERASE_TIME);
    AWAIT(1, self->flash);
    self->flash = async_sleep(WRITE_TIME);
    AWAIT(2, self->flash);
    self->server->values[self->key] = self->value;
    self->server->open_writes--;
    self->notice = async_channel_send(&self->server->changes, &self->key);
    AWAIT(3, self->notice);
    ASYNC_RETURN(self->value);
    ASYNC_END;
}

/* A write that is cut short leaves the old value. */
static void put_drop(struct put *self)
{
    if (self->state == 1 || self->state == 2) {
        async_drop(&self->flash.future);
        self->server->open_writes--;
        say("flash", "abandons the write of key", self->key);
    } else if (self->state == 3) {
        async_drop(&self->notice.future);
    }
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(put);

/* A worker serves requests until their channel is closed. Its output is how many. */

struct worker {
    ASYNC_FUTURE(int);
    int state, served;
    struct server *server;
    struct request request;
    struct async_channel_recv next;
    struct get get;
    struct put put;
    async_future *handler;
};

static enum async_poll worker_poll(struct worker *self, struct async_context *cx)
{
    const struct command *command = &self->request.command;
    ASYNC_BEGIN(self->state, 2);
    for (;;) {
        self->next = async_channel_recv(&self->server->requests, &self->request);
        AWAIT(1, self->next);
        if (!self->next.output)
            break;
        if (command->operation == GET) {
            self->get =
                (struct get){.future = ASYNC_METHODS(get), .server = self->server, .key = command->key};
            self->handler = &self->get.future;
        } else {
            self->put = (struct put){.future = ASYNC_METHODS(put),
                                     .server = self->server,
                                     .key = command->key,
                                     .value = command->value};
            self->handler = &self->put.future;
        }
        AWAIT_POINTER(2, self->handler);
        /* The reply is copied at once, so it may be a local. A client that does not read must not hold us up.
         */
        struct reply reply = {self->request.number,
                              command->operation == GET ? self->get.output : self->put.output};
        self->served += async_channel_try_send(self->request.replies, &reply);
    }
    ASYNC_RETURN(self->served);
    ASYNC_END;
}

static void worker_drop(struct worker *self)
{
    if (self->state == 1)
        async_drop(&self->next.future);
    else if (self->state == 2)
        async_drop(self->handler);
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(worker);

/* The journal flushes changes in batches, or after a quiet spell. Its output is the number of flushes. */

struct journal {
    ASYNC_FUTURE(int);
    int state, key, unflushed, flushes;
    struct server *server;
    struct async_channel_recv change;
    struct async_sleep quiet;
    struct async_select either;
};

static void flush(struct journal *journal)
{
    if (journal->unflushed == 0)
        return;
    say("journal", "flushes a batch of", journal->unflushed);
    journal->unflushed = 0;
    journal->flushes++;
}

static enum async_poll journal_poll(struct journal *self, struct async_context *cx)
{
    enum { CHANGE, QUIET };
    ASYNC_BEGIN(self->state, 1);
    for (;;) {
        self->change = async_channel_recv(&self->server->changes, &self->key);
        self->quiet = async_sleep(FLUSH_DELAY);
        /* With nothing to flush there is no reason to wake up. */
        self->either = async_select(&self->change.future, self->unflushed > 0 ? &self->quiet.future : NULL);
        AWAIT(1, self->either);
        if (self->either.output == CHANGE && !self->change.output)
            break;
        if (self->either.output == QUIET || ++self->unflushed == BATCH)
            flush(self);
    }
    flush(self);
    ASYNC_RETURN(self->flushes);
    ASYNC_END;
}

static void journal_drop(struct journal *self)
{
    if (self->state == 1)
        async_drop(&self->either.future);
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(journal);

/* A call sends one request and waits for its reply. Its output is the value, or -1 if the server has closed.
 */

struct call {
    ASYNC_FUTURE(int);
    int state;
    struct server *server;
    struct request request;
    struct reply reply;
    struct async_channel_send send;
    struct async_channel_recv receive;
};

static enum async_poll call_poll(struct call *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    self->send = async_channel_send(&self->server->requests, &self->request);
    AWAIT(1, self->send);
    if (!self->send.output)
        ASYNC_RETURN(-1);
    /* The reply to a call that timed out may still arrive. */
    do {
        self->receive = async_channel_recv(self->request.replies, &self->reply);
        AWAIT(2, self->receive);
    } while (self->receive.output && self->reply.number != self->request.number);
    ASYNC_RETURN(self->receive.output ? self->reply.value : -1);
    ASYNC_END;
}

static void call_drop(struct call *self)
{
    if (self->state == 1)
        async_drop(&self->send.future);
    else if (self->state == 2)
        async_drop(&self->receive.future);
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(call);

/* A client makes the calls of its script. Its output is how many timed out. */

struct client {
    ASYNC_FUTURE(int);
    int state, step, timeouts;
    const char *name;
    const struct command *script;
    struct server *server;
    struct reply reply_slots[QUEUED_REPLIES];
    struct async_channel replies;
    struct call call;
    struct async_timeout limit;
};

static enum async_poll client_poll(struct client *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->replies = ASYNC_CHANNEL(self->reply_slots);
    for (self->step = 0; self->script[self->step].operation != STOP; self->step++) {
        self->call = (struct call){.future = ASYNC_METHODS(call),
                                   .server = self->server,
                                   .request = {self->script[self->step], self->step, &self->replies}};
        self->limit = async_timeout(&self->call.future, PATIENCE);
        AWAIT(1, self->limit);
        const struct command *command = &self->script[self->step];
        if (self->limit.output)
            say(self->name, command->operation == GET ? "reads" : "has written", self->call.output);
        else
            say(self->name, "gives up on key", command->key);
        self->timeouts += !self->limit.output;
    }
    async_channel_close(&self->replies);
    ASYNC_RETURN(self->timeouts);
    ASYNC_END;
}

static void client_drop(struct client *self)
{
    if (self->state == 1) {
        async_drop(&self->limit.future);
        async_channel_close(&self->replies);
    }
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(client);

/* The supervisor starts all tasks and shuts them down. Its output is how many workers it had to cancel. */

struct supervisor {
    ASYNC_FUTURE(int);
    int state, i, cancelled;
    struct server server;
    struct journal journal;
    struct worker workers[WORKERS];
    struct client clients[CLIENTS];
    struct async_join join;
    struct async_timeout grace;
};

static void start_tasks(struct supervisor *self, struct async_executor *executor)
{
    static const char *const names[CLIENTS] = {"red", "green", "blue"};
    static const struct command scripts[CLIENTS][4] = {
        {{PUT, 0, 11}, {GET, 0, 0}, {GET, 1, 0}, {STOP, 0, 0}},
        {{PUT, 1, 22}, {PUT, WORN_KEY, 33}, {GET, WORN_KEY, 0}, {STOP, 0, 0}},
        {{GET, 2, 0}, {PUT, 2, 44}, {GET, 2, 0}, {STOP, 0, 0}},
    };
    struct server *server = &self->server;
    server->requests = ASYNC_CHANNEL(server->request_slots);
    server->changes = ASYNC_CHANNEL(server->change_slots);
    self->journal = (struct journal){.future = ASYNC_METHODS(journal), .server = server};
    async_spawn(executor, &self->journal.future);
    for (int i = 0; i < WORKERS; i++) {
        self->workers[i] = (struct worker){.future = ASYNC_METHODS(worker), .server = server};
        async_spawn(executor, &self->workers[i].future);
    }
    for (int i = 0; i < CLIENTS; i++) {
        self->clients[i] = (struct client){
            .future = ASYNC_METHODS(client), .name = names[i], .script = scripts[i], .server = server};
        async_spawn(executor, &self->clients[i].future);
    }
}

static enum async_poll supervisor_poll(struct supervisor *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    start_tasks(self, cx->executor);
    for (self->i = 0; self->i < CLIENTS; self->i++) {
        self->join = async_join(&self->clients[self->i].future);
        AWAIT(1, self->join);
    }
    async_channel_close(&self->server.requests);
    for (self->i = 0; self->i < WORKERS; self->i++) {
        /* A timeout drops only the join. The task itself goes on until it is cancelled. */
        self->join = async_join(&self->workers[self->i].future);
        self->grace = async_timeout(&self->join.future, GRACE);
        AWAIT(2, self->grace);
        if (async_cancel(cx->executor, &self->workers[self->i].future)) {
            say("supervisor", "has cancelled worker", self->i);
            self->cancelled++;
        }
    }
    async_channel_close(&self->server.changes);
    self->join = async_join(&self->journal.future);
    AWAIT(3, self->join);
    ASYNC_RETURN(self->cancelled);
    ASYNC_END;
}

static void supervisor_drop(struct supervisor *self)
{
    if (self->state == 1 || self->state == 3)
        async_drop(&self->join.future);
    else if (self->state == 2)
        async_drop(&self->grace.future);
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(supervisor);

int main(void)
{
    struct async_executor executor = {.now = simulated_now, .wait = simulated_wait};
    struct supervisor supervisor = {.future = ASYNC_METHODS(supervisor)};
    async_block_on(&executor, &supervisor.future);
    const int *values = supervisor.server.values;
    printf("values %d %d %d %d; %d flushes, %d cancelled, %d writes left open\n", values[0], values[1],
           values[2], values[3], supervisor.journal.output, supervisor.output, supervisor.server.open_writes);
    return supervisor.server.open_writes;
}
