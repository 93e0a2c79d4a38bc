/* Protothreads that wait for conditions and for children. */
#pragma once

struct thread { unsigned short at; };
enum { WAITING, ENDED };

#define INIT(t) (t)->at = 0
#define BEGIN(t) { char has_resumed = 1; (void)has_resumed; switch ((t)->at) { case 0:
#define END(t) } INIT(t); return ENDED; }
#define EXIT(t) do { INIT(t); return ENDED; } while (0)
#define UNTIL(t, test) do { (t)->at = __LINE__; case __LINE__: if (!(test)) return WAITING; } while (0)
#define YIELD_UNTIL(t, test) \
    do { has_resumed = 0; (t)->at = __LINE__; case __LINE__: if (!has_resumed || !(test)) return WAITING; } while (0)
#define YIELD(t) do { has_resumed = 0; (t)->at = __LINE__; case __LINE__: if (!has_resumed) return WAITING; } while (0)
#define SPAWN(t, child, call) do { INIT(child); UNTIL(t, (call) == ENDED); } while (0)

int sense(void);
void emit(int value);
