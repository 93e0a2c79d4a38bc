// rules: lock-not-released
#include "thread.h"

#include <stdbool.h>
#include <stddef.h>

enum { IS_SENDING = 1, IS_RECEIVING = 2, HAS_MAIL = 4 };
unsigned flags;

int takes_a_bit(struct thread *t) {
    BEGIN(t);
    UNTIL(t, !(flags & IS_SENDING));
    flags |= IS_SENDING;
    flags &= ~HAS_MAIL;
    if (sense())
        EXIT(t); // expect: lock-not-released
    YIELD(t);
    flags &= ~IS_SENDING;
    END(t);
}

int forgets_the_bit(struct thread *t) {
    BEGIN(t);
    UNTIL(t, ~flags & IS_SENDING);
    flags |= IS_SENDING;
    YIELD(t);
    END(t); // expect: lock-not-released
}

void on_received(void) { flags &= ~IS_RECEIVING; }

int leaves_a_bit_to_an_interrupt(struct thread *t) {
    BEGIN(t);
    UNTIL(t, (flags & IS_RECEIVING) == 0);
    flags |= IS_RECEIVING;
    if (sense())
        EXIT(t);
    flags &= ~IS_RECEIVING;
    END(t);
}

struct port { char *message; volatile bool is_busy; bool is_open, has_failed; };

int notes_an_owner(struct thread *t, struct port *port, char *message) {
    BEGIN(t);
    UNTIL(t, port->message == NULL);
    port->message = message;
    YIELD(t);
    if (sense())
        EXIT(t); // expect: lock-not-released
    port->message = NULL;
    END(t);
}

int opens_once(struct thread *t, struct port *port) {
    BEGIN(t);
    if (port->is_open)
        EXIT(t);
    port->is_open = true;
    YIELD(t);
    if (sense()) {
        port->is_open = false;
        EXIT(t);
    }
    END(t);
}

static void check_reply(struct port *port) {
    if (sense())
        port->has_failed = true;
}

int gives_up_on_bad_news(struct thread *t, struct port *port) {
    BEGIN(t);
    UNTIL(t, !port->is_busy && sense());
    port->is_busy = true;
    port->has_failed = false;
    YIELD(t);
    check_reply(port);
    if (port->has_failed)
        EXIT(t); // expect: lock-not-released
    port->is_busy = false;
    END(t);
}

struct permits { unsigned count; };
static struct permits bus, tokens;

static bool try_take(struct permits *permits) {
    if (permits->count == 0)
        return false;
    permits->count--;
    return true;
}

static void give(struct permits *permits) { permits->count++; }

int tries_through_a_function(struct thread *t) {
    BEGIN(t);
    UNTIL(t, try_take(&bus));
    if (sense())
        EXIT(t); // expect: lock-not-released
    give(&bus);
    END(t);
}

int keeps_to_a_rate(struct thread *t) {
    BEGIN(t);
    if (sense())
        give(&tokens);
    UNTIL(t, try_take(&tokens));
    END(t);
}

struct queue { int items[4], count; };

static bool pop(struct queue *queue, int *item) {
    if (queue->count == 0)
        return false;
    queue->count--;
    *item = queue->items[queue->count];
    return true;
}

static void push(struct queue *queue, int item) { queue->items[queue->count++] = item; }

int puts_an_item_back(struct thread *t, struct queue *queue) {
    static int item;
    BEGIN(t);
    UNTIL(t, pop(queue, &item));
    if (sense())
        push(queue, item);
    END(t);
}

static volatile bool is_transferring, is_draining;
static void end_transfer(void) { is_transferring = false; }
void on_transferred(void) { end_transfer(); }

int leaves_it_to_a_handlers_helper(struct thread *t) {
    BEGIN(t);
    UNTIL(t, !is_transferring);
    is_transferring = true;
    if (sense())
        EXIT(t);
    end_transfer();
    END(t);
}

int sees_it_cleared(struct thread *t) {
    BEGIN(t);
    UNTIL(t, !is_draining);
    is_draining = true;
    UNTIL(t, !is_draining || sense());
    if (!is_draining)
        EXIT(t);
    is_draining = false;
    END(t);
}

extern volatile unsigned char converter_control;

int starts_a_conversion(struct thread *t) {
    BEGIN(t);
    UNTIL(t, !(converter_control & 0x40));
    converter_control |= 0x40;
    if (sense())
        EXIT(t);
    converter_control &= ~0x40;
    END(t);
}

static struct permits card;

static int wait_for_permit(struct thread *t, struct permits *permits) {
    BEGIN(t);
    while (permits->count == 0)
        YIELD(t);
    permits->count--;
    END(t);
}

int takes_through_a_child(struct thread *t) {
    static struct thread child;
    BEGIN(t);
    SPAWN(t, &child, wait_for_permit(&child, &card));
    if (sense())
        EXIT(t); // expect: lock-not-released
    give(&card);
    END(t);
}

static _Atomic bool is_printing;

int prints_a_header(struct thread *t) {
    BEGIN(t);
    UNTIL(t, !is_printing);
    is_printing = true;
    YIELD(t);
    is_printing = false;
    END(t);
}

int prints_a_line(struct thread *t) {
    BEGIN(t);
    UNTIL(t, !is_printing);
    is_printing = true;
    if (sense())
        EXIT(t); // expect: lock-not-released
    is_printing = false;
    END(t);
}

struct status { int code; };
#define CALL(t, call) UNTIL(t, (call).code == ENDED)

static struct status wait_for_count(struct thread *t, unsigned *count) {
    switch (t->at) {
    case 0:
        while (*count == 0) {
            t->at = 1;
            return (struct status){WAITING};
        case 1:;
        }
    }
    (*count)--;
    return (struct status){ENDED};
}

static void give_count(unsigned *count) { (*count)++; }

int takes_through_a_child_with_a_struct_for_status(struct thread *t, unsigned *count) {
    static struct thread child;
    BEGIN(t);
    CALL(t, wait_for_count(&child, count));
    if (sense())
        EXIT(t); // expect: lock-not-released
    give_count(count);
    END(t);
}
