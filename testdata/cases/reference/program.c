// rules: all parameter-across-await shared-static drop-unmade-child
// A whole, correct program: futures written by hand, a combinator, tasks on the heap and a scheduler.
#include <std/async/task.h>
#include <string.h>

typedef struct channel { int items[4], count; bool is_closed; struct async_waker reader; } channel_t;

typedef struct receive { ASYNC_FUTURE(int); channel_t *channel; } receive_t;

static enum async_poll receive_poll(receive_t *self, struct async_context *cx) { // points: 1
    if (self->channel->count == 0 && !self->channel->is_closed) {
        self->channel->reader = cx->waker;
        return ASYNC_PENDING;
    }
    self->output = self->channel->count ? self->channel->items[--self->channel->count] : -1;
    return ASYNC_READY;
}
static void receive_drop(receive_t *self) { self->channel->reader = (struct async_waker){0}; }
ASYNC_IMPLEMENT(receive);
static receive_t receive(channel_t *channel) { return (receive_t){ASYNC_METHODS(receive), 0, channel}; }

struct race { ASYNC_FUTURE(int); async_future *left, *right; };

static enum async_poll race_poll(struct race *self, struct async_context *cx) {
    if (async_poll(self->left, cx) == ASYNC_READY) {
        async_drop(self->right);
        self->output = 0;
        return ASYNC_READY;
    }
    if (ASYNC_READY == async_poll(self->right, cx)) {
        async_drop(self->left);
        self->output = 1;
        return ASYNC_READY;
    }
    return ASYNC_PENDING;
}
static void race_drop(struct race *self) { async_drop(self->left); async_drop(self->right); }
ASYNC_IMPLEMENT(race);

typedef struct { int sum, timeouts; } tally_t;

typedef struct reader {
    ASYNC_FUTURE(tally_t);
    int state;
    channel_t *channel;
    tally_t tally;
    receive_t next;
    struct async_sleep limit;
    union { struct race race; struct async_yield_now turn; } child;
} reader_t;

static enum async_poll reader_poll(reader_t *self, struct async_context *cx) { // points: 2
    tally_t *const tally = &self->tally;
    int winner;
    ASYNC_BEGIN(self->state, 2);
    while (tally->timeouts < 3) {
        self->next = receive(self->channel);
        self->limit = async_sleep(5);
        self->child.race = (struct race){ASYNC_METHODS(race), 0, &self->next.future, &self->limit.future};
        AWAIT_INTO(1, winner, self->child.race);
        if (winner == 1)
            tally->timeouts++;
        else if (self->next.output < 0)
            break;
        else
            tally->sum += self->next.output;
        self->child.turn = async_yield_now();
        AWAIT(2, self->child.turn);
    }
    ASYNC_RETURN((tally_t){tally->sum, tally->timeouts});
    ASYNC_END;
}

static void reader_drop(reader_t *self) {
    async_future *const children[] = {NULL, &self->child.race.future, &self->child.turn.future};
    if (self->state > 0)
        async_drop(children[self->state]);
    self->state = ASYNC_DONE;
}
ASYNC_IMPLEMENT(reader);

static void reader_init(reader_t *self, channel_t *channel) {
    memset(self, 0, sizeof *self);
    self->future = ASYNC_METHODS(reader);
    self->channel = channel;
}

struct boss { ASYNC_FUTURE(int); int state, i; channel_t channel; reader_t *readers[2], own; struct async_join join; };

static enum async_poll boss_poll(struct boss *self, struct async_context *cx) { // points: 2
    ASYNC_BEGIN(self->state, 2);
    for (int i = 0; i < 2; i++) {
        reader_t *reader = self->readers[i] = malloc(sizeof *reader);
        reader_init(reader, &self->channel);
        async_spawn(cx->executor, &reader->future);
    }
    for (self->i = 0; self->i < 2; self->i++) {
        self->join = async_join(&self->readers[self->i]->future);
        AWAIT(1, self->join);
        free(self->readers[self->i]);
        reader_init(&self->own, &self->channel);
        AWAIT(2, self->own);
    }
    ASYNC_RETURN(self->own.output.sum);
    ASYNC_END;
}

static void boss_drop(struct boss *self) {
    switch (self->state) {
    case 1 ... 2:
        if (self->state & 1)
            async_join_drop(&self->join);
        else
            reader_drop(&self->own);
    }
    self->state = ASYNC_DONE;
}
ASYNC_IMPLEMENT(boss);

int round_robin(channel_t *channel) {
    reader_t readers[2];
    bool is_done[2] = {false, false};
    struct async_context context = {0};
    for (int i = 0; i < 2; i++)
        reader_init(&readers[i], channel);
    for (int left = 2, i = 0; left > 0; i = !i) {
        if (!is_done[i] && reader_poll(&readers[i], &context) == ASYNC_READY) {
            is_done[i] = true;
            left--;
        }
    }
    return readers[0].output.sum;
}

int with_a_budget(channel_t *channel) {
    reader_t reader;
    struct async_context context = {0};
    enum async_poll status = ASYNC_PENDING;
    reader_init(&reader, channel);
    for (int polls = 0; polls < 10 && status != ASYNC_READY; polls++)
        status = reader_poll(&reader, &context);
    if (status == ASYNC_PENDING)
        reader_drop(&reader);
    reader_init(&reader, channel);
    for (;;) {
        switch (reader_poll(&reader, &context)) {
        case ASYNC_READY: return reader.output.sum;
        case ASYNC_PENDING: continue;
        }
    }
}

int main(void) {
    struct async_executor executor = {0};
    struct boss boss = {.future = ASYNC_METHODS(boss)};
    async_block_on(&executor, &boss.future);
    struct boss finished = boss;
    boss_drop(&boss);
    return finished.output;
}
