/* The words that yield.hpp defines. There is no guard: it may be included again after unyield.hpp. */
#include "asio_flow.h"

#ifdef __cplusplus
#ifndef reenter
#define reenter(coroutine) COROLINT_ASIO_REENTER(coroutine)
#endif
#ifndef yield
#define yield COROLINT_ASIO_YIELD
#endif
#ifndef fork
#define fork COROLINT_ASIO_FORK
#endif
#endif
