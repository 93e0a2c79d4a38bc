/* Stands in for boost/asio/coroutine.hpp. */
#pragma once

#include "asio_flow.h"

#if defined(__cplusplus) && !defined(BOOST_ASIO_CORO_REENTER)
namespace boost
{
namespace asio
{
COROLINT_ASIO_CLASS;
}
} // namespace boost
#endif

#ifndef BOOST_ASIO_CORO_REENTER
#define BOOST_ASIO_CORO_REENTER(coroutine) COROLINT_ASIO_REENTER(coroutine)
#endif
#ifndef BOOST_ASIO_CORO_YIELD
#define BOOST_ASIO_CORO_YIELD COROLINT_ASIO_YIELD
#endif
#ifndef BOOST_ASIO_CORO_FORK
#define BOOST_ASIO_CORO_FORK COROLINT_ASIO_FORK
#endif
