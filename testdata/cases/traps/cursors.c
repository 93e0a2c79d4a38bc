// rules: reset-every-poll
#include "thread.h"

#include <stddef.h>

int has_room(void);

int writes_a_string(struct thread *t, const char *text) {
    static const char *next;
    next = text; // expect: reset-every-poll
    BEGIN(t);
    while (*next) {
        UNTIL(t, has_room());
        emit(*next++);
    }
    END(t);
}

int put(char byte);

int puts_each_byte(struct thread *t, const char *text) {
    static int i;
    i = 0; // expect: reset-every-poll
    BEGIN(t);
    while (text[i]) {
        UNTIL(t, put(text[i]));
        i++;
    }
    END(t);
}

int counts_down_its_argument(struct thread *t, int count) {
    static int left;
    left = count; // expect: reset-every-poll
    BEGIN(t);
    while (left--)
        UNTIL(t, has_room());
    END(t);
}

struct route { struct route *next; int hops; };
static struct route *routes;
static struct route *first_route(void) { return routes; }

int lists_routes(struct thread *t) {
    static struct route *route;
    route = first_route(); // expect: reset-every-poll
    BEGIN(t);
    while (route != NULL) {
        emit(route->hops);
        UNTIL(t, has_room());
        route = route->next;
    }
    END(t);
}

int drains_routes(struct thread *t) {
    static struct route *route;
    route = first_route();
    BEGIN(t);
    while (route != NULL) {
        UNTIL(t, has_room());
        routes = route->next;
        route = route->next;
    }
    END(t);
}

struct route *oldest_request(void);

int drains_a_queue_out_of_sight(struct thread *t) {
    static struct route *request;
    request = oldest_request();
    BEGIN(t);
    while (request) {
        UNTIL(t, has_room());
        emit(request->hops);
        request = request->next;
    }
    END(t);
}

struct buffer { char *at; int left; };
struct reader { struct thread t; struct buffer line; char *storage; int size; };

static void rewind_to(struct buffer *buffer, char *storage, int size) {
    buffer->at = storage;
    buffer->left = size;
}

static int append(struct buffer *buffer, int byte) {
    *buffer->at++ = (char)byte;
    return --buffer->left > 0;
}

int reads_a_line(struct reader *r) {
    rewind_to(&r->line, r->storage, r->size); // expect: reset-every-poll
    BEGIN(&r->t);
    do
        UNTIL(&r->t, has_room());
    while (append(&r->line, sense()));
    END(&r->t);
}

int fills_one_buffer_per_poll(struct reader *r) {
    rewind_to(&r->line, r->storage, r->size);
    BEGIN(&r->t);
    while (!append(&r->line, sense()))
        YIELD(&r->t);
    END(&r->t);
}

struct parser { struct thread t; const char *at, *end; };

int asks_for_more_input(struct parser *p, const char *input, size_t size) {
    p->at = input;
    p->end = input + size;
    BEGIN(&p->t);
    while (*p->at != '\n') {
        if (++p->at == p->end)
            YIELD(&p->t);
    }
    END(&p->t);
}

struct stream { struct thread t; const char *input; size_t unread; };

int tells_what_is_unread(struct stream *s, const char *input, size_t size) {
    s->input = input;
    s->unread = size;
    BEGIN(&s->t);
    while (s->unread > 0) {
        UNTIL(&s->t, has_room());
        emit(*s->input++);
        s->unread--;
    }
    END(&s->t);
}

void feed(struct stream *s, const char *input, size_t size) {
    while (tells_what_is_unread(s, input, size) == WAITING) {
        input += size - s->unread;
        size = s->unread;
    }
}

struct sender { struct thread t; const char *at, *text; size_t sent; };

int goes_on_where_it_was(struct sender *s) {
    s->at = s->text + s->sent;
    BEGIN(&s->t);
    while (*s->at) {
        UNTIL(&s->t, has_room());
        emit(*s->at++);
        s->sent++;
    }
    END(&s->t);
}

int lap;

int counts_in_a_global(struct thread *t) {
    lap = 0; // expect: reset-every-poll
    BEGIN(t);
    for (;;) {
        UNTIL(t, sense());
        while (lap < 4) {
            UNTIL(t, has_room());
            emit(1);
            lap++;
        }
    }
    END(t);
}

int works_off_a_budget(struct thread *t) {
    static int done;
    done = 0;
    BEGIN(t);
    for (;;) {
        while (done < 4) {
            UNTIL(t, has_room());
            done++;
        }
        YIELD(t);
    }
    END(t);
}

int times_out(struct thread *t) {
    static unsigned long since;
    since = ticks(); // expect: reset-every-poll
    BEGIN(t);
    while (!sense()) {
        unsigned long waited = 0;
        waited = ticks() - since;
        if (waited > 50)
            break;
        UNTIL(t, has_room());
    }
    END(t);
}

struct average { struct thread t; int sum, count; };

int sums_in_its_state(struct average *a) {
    a->sum = 0; // expect: reset-every-poll
    BEGIN(&a->t);
    for (a->count = 0; a->count < 4; a->count++) {
        a->sum += sense();
        YIELD(&a->t);
    }
    emit(a->sum);
    END(&a->t);
}

struct writer { struct thread t; int written; char chunk[8]; };

int writes_a_chunk_per_poll(struct writer *w) {
    w->written = 0;
    BEGIN(&w->t);
    for (;;) {
        w->chunk[w->written] = (char)sense();
        w->written++;
        YIELD(&w->t);
    }
    END(&w->t);
}

void flush(struct writer *w) {
    writes_a_chunk_per_poll(w);
    emit(w->written);
}

struct packet { const char *bytes; size_t size; };

int takes_a_packet_per_poll(struct thread *t, const struct packet *packet) {
    static const char *at;
    static size_t left;
    at = packet->bytes;
    left = packet->size;
    BEGIN(t);
    for (;;) {
        UNTIL(t, left > 0);
        left--;
        emit(*at++);
    }
    END(t);
}

int indexes_each_chunk(struct thread *t, const char *chunk, size_t size) {
    static size_t i;
    i = 0;
    BEGIN(t);
    while (chunk[i] != '\n') {
        if (++i == size)
            YIELD(t);
    }
    END(t);
}

static int reply_length;
static char reply[8];

static int makes_a_reply_per_poll(struct thread *t) {
    reply_length = 0;
    BEGIN(t);
    for (;;) {
        reply[reply_length] = (char)sense();
        reply_length++;
        YIELD(t);
    }
    END(t);
}

void send_reply(struct thread *t) {
    makes_a_reply_per_poll(t);
    reply[reply_length++] = '\n';
}

struct letter { struct letter *next; int is_sent; };
static struct letter *outbox;

int passes_over_what_it_has_sent(struct thread *t) {
    static struct letter *letter;
    letter = outbox;
    BEGIN(t);
    for (; letter; letter = letter->next) {
        if (letter->is_sent)
            continue;
        letter->is_sent = 1;
        YIELD(t);
    }
    END(t);
}

int send_up_to(int size);

int spends_a_quota(struct thread *t) {
    static int quota;
    quota = 1460;
    BEGIN(t);
    for (;;) {
        while (quota > 0) {
            UNTIL(t, has_room());
            quota -= send_up_to(quota);
        }
        YIELD(t);
    }
    END(t);
}
