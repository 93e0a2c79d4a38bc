/* A protothread library for the inputs in this folder. */
#define THREAD_BEGIN(at) switch (*(at)) { case 0:
#define THREAD_YIELD(at) do { *(at) = __LINE__; return 0; case __LINE__:; } while (0)
#define THREAD_END(at) } return 1
