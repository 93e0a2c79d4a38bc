/* A protothread library, and a world for its threads. */
#pragma once

struct thread { int at; };

#define BEGIN(t) switch ((t)->at) { case 0:
#define YIELD(t) do { (t)->at = __LINE__; return 0; case __LINE__:; } while (0)
#define LOOSE_YIELD(t) (t)->at = __LINE__; return 0; case __LINE__:
#define END(t) } (t)->at = 0; return 1

struct pair { int x, y; };
int sample(void);
void emit(long value);
void emit_text(const char *text);
