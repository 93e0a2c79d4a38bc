#ifndef CO_H
#define CO_H
struct co { int at; };
#define CO_BEGIN(c) switch ((c)->at) { case 0:
#define CO_PAUSE(c) do { (c)->at = __LINE__; return 0; case __LINE__:; } while (0)
#define CO_WAIT(c, ok) do { (c)->at = __LINE__; case __LINE__: if (!(ok)) return 0; } while (0)
#define CO_END(c) } (c)->at = 0; return 1
#endif
