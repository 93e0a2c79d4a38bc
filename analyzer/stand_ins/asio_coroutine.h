/* Stands in for asio/coroutine.hpp. Boost's edition is apart, since its users write `namespace asio =
 * boost::asio`. */
#pragma once

#include "asio_flow.h"

#if defined(__cplusplus) && !defined(ASIO_CORO_REENTER)
namespace asio
{
COROLINT_ASIO_CLASS;
}
#endif

#ifndef ASIO_CORO_REENTER
#define ASIO_CORO_REENTER(coroutine) COROLINT_ASIO_REENTER(coroutine)
#endif
#ifndef ASIO_CORO_YIELD
#define ASIO_CORO_YIELD COROLINT_ASIO_YIELD
#endif
#ifndef ASIO_CORO_FORK
#define ASIO_CORO_FORK COROLINT_ASIO_FORK
#endif
