/* Stands in for boost/asio/yield.hpp. */
#include "asio_keywords.h"
#include "boost_asio_coroutine.h"
