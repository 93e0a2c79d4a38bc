// rules: wrong-state
#include "thread.h"

struct port { struct thread t, rx, tx; };

static int receive(struct thread *t) {
    BEGIN(t);
    UNTIL(t, sense());
    END(t);
}

static int send(struct thread *t) {
    BEGIN(t);
    YIELD(t);
    END(t);
}

int elsewhere(struct thread *t);

int macros(struct port *port) {
    BEGIN(&port->t);
    UNTIL(&port->rx, sense()); // expect: wrong-state
    YIELD(&port->t);
    if (sense())
        EXIT(&port->tx); // expect: wrong-state
    END(&port->t);
}

int waits_on_childs_state(struct thread *t) {
    static struct thread child;
    BEGIN(t);
    SPAWN(t, &child, send(&child));
    YIELD(&child); // expect: wrong-state
    END(t);
}

int children(struct port *port) {
    BEGIN(&port->t);
    SPAWN(&port->t, &port->rx, send(&port->tx)); // expect: wrong-state
    SPAWN(&port->t, &port->rx, elsewhere(&port->tx)); // expect: wrong-state
    UNTIL(&port->t, send(&port->t)); // expect: wrong-state
    UNTIL(&port->t, send(&port->tx) & receive(&port->tx)); // expect: wrong-state
    END(&port->t);
}

#define BOTH_IN_TURN(t, child) do { SPAWN(t, child, send(child)); INIT(child); } while (0)

int correct(struct port *port, int is_sending) {
    BEGIN(&port->t);
    SPAWN(&port->t, &port->rx, receive(&port->rx));
    SPAWN(&port->t, &port->rx, send(&port->rx));
    SPAWN(&port->t, &port->rx, is_sending ? send(&port->rx) : receive(&port->rx));
    BOTH_IN_TURN(&port->t, &port->tx);
    UNTIL(&port->t, send(&port->tx) & receive(&port->rx));
    INIT(&port->tx);
    END(&port->t);
}

static struct thread only;

int may_be_one_state(struct thread *t) {
    BEGIN(t);
    YIELD(&only);
    END(t);
}
