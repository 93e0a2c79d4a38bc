// rules: all
// Protothreads on a switch, with the process and socket layers that an operating system builds on them.
#include "../libraries/lib/world.h"

struct fibre { unsigned short line; };
enum { F_WAITING, F_YIELDED, F_EXITED, F_ENDED };

#define MARK_INIT(s) s = 0;
#define MARK_RESUME(s) switch (s) { case 0:
#define MARK_SET(s) s = __LINE__; case __LINE__:
#define MARK_END(s) }

#define F_THREAD(heading) char heading
#define F_INIT(f) MARK_INIT((f)->line)
#define F_BEGIN(f) { char F_FLAG = 1; if (F_FLAG) {;} MARK_RESUME((f)->line)
#define F_END(f) MARK_END((f)->line); F_FLAG = 0; F_INIT(f); return F_ENDED; }
#define F_UNTIL(f, c) do { MARK_SET((f)->line); if (!(c)) { return F_WAITING; } } while (0)
#define F_WHILE(f, c) F_UNTIL((f), !(c))
#define F_RUNS(call) ((call) < F_EXITED)
#define F_JOIN(f, call) F_WHILE((f), F_RUNS(call))
#define F_SPAWN(f, child, call) do { F_INIT((child)); F_JOIN((f), (call)); } while (0)
#define F_RESTART(f) do { F_INIT(f); return F_WAITING; } while (0)
#define F_EXIT(f) do { F_INIT(f); return F_EXITED; } while (0)
#define F_YIELD(f) do { F_FLAG = 0; MARK_SET((f)->line); if (F_FLAG == 0) { return F_YIELDED; } } while (0)
#define F_YIELD_UNTIL(f, c) \
    do { F_FLAG = 0; MARK_SET((f)->line); if ((F_FLAG == 0) || !(c)) { return F_YIELDED; } } while (0)
#define F_TAKE(f, count) do { F_UNTIL(f, *(count) > 0); --*(count); } while (0)

enum { EVENT_POLL = 1, EVENT_EXIT, EVENT_TIMER };
#define SERVICE(name, event, data) static F_THREAD(service_##name(struct fibre *service_fibre, int event, void *data))
#define SERVICE_BEGIN() F_BEGIN(service_fibre)
#define SERVICE_END() F_END(service_fibre)
#define SERVICE_WAIT() F_YIELD(service_fibre)
#define SERVICE_WAIT_UNTIL(c) F_YIELD_UNTIL(service_fibre, c)
#define SERVICE_ON_EXIT(handler) if (event == EVENT_EXIT) { handler; }

struct wire { struct fibre outer, inner; };
char wire_send(struct wire *wire, const char *text, size_t length);
#define WIRE_BEGIN(w) F_BEGIN(&((w)->outer))
#define WIRE_SEND(w, text) F_JOIN(&((w)->outer), wire_send(w, text, strlen(text)))
#define WIRE_END(w) F_END(&((w)->outer))

F_THREAD(child(struct fibre *f, int amount)) { // points: 1
    F_BEGIN(f);
    F_YIELD(f);
    emit(amount);
    F_END(f);
}

F_THREAD(every_kind(struct fibre *f, struct fibre *other, int *permits)) { // points: 6
    int first; // expect: local-across-await
    F_BEGIN(f);
    F_YIELD(f);
    F_YIELD_UNTIL(f, ready());
    F_UNTIL(f, ready());
    F_WHILE(f, ready());
    if (sample())
        F_RESTART(f);
    first = sample();
    F_TAKE(f, permits);
    if (first)
        F_EXIT(f);
    F_SPAWN(f, other, child(other, 1));
    F_END(f);
}

F_THREAD(argument_is_evaluated_at_each_resume(struct fibre *f, struct fibre *other)) { // points: 1
    F_BEGIN(f);
    int amount = sample(); // expect: local-across-await
    F_SPAWN(f, other, child(other, amount));
    F_END(f);
}

F_THREAD(never_suspends(struct fibre *f)) { // points: 0
    F_BEGIN(f);
    int value = sample();
    emit(value);
    F_END(f);
}

F_THREAD(restart_begins_afresh(struct fibre *f)) { // points: 1
    int value = 0;
    F_BEGIN(f);
    emit(value);
    F_YIELD(f);
    value = sample();
    if (value)
        F_RESTART(f);
    F_END(f);
}

SERVICE(fresh_events, event, data) { // points: 2
    SERVICE_BEGIN();
    while (1) {
        SERVICE_WAIT();
        if (event == EVENT_TIMER)
            emit_text(data);
        SERVICE_WAIT_UNTIL(event == EVENT_POLL && data != NULL);
    }
    SERVICE_END();
}

SERVICE(exit_handler_jumps_in, event, data) { // points: 1
    char *block = NULL; // expect: local-across-await
    SERVICE_ON_EXIT(goto done);
    SERVICE_BEGIN();
    block = malloc(8);
    for (;;)
        SERVICE_WAIT();
done:
    free(block);
    SERVICE_END();
}

F_THREAD(sends_from_the_stack(struct wire *w)) { // points: 2
    char line[16]; // expect: local-across-await
    WIRE_BEGIN(w);
    WIRE_SEND(w, "hello");
    sprintf(line, "%d", sample());
    WIRE_SEND(w, line);
    WIRE_END(w);
}
