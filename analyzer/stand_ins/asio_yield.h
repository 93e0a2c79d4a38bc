/* Stands in for asio/yield.hpp. */
#include "asio_coroutine.h"
#include "asio_keywords.h"
