/* Typed iteration over a GPtrArray, which may grow meanwhile. */
#pragma once

#include <glib.h>

/* The inner loop declares the element; it leaves `stopped` set when the body breaks. */
#define FOR_EACH(type, element, array) \
    for (guint element##_at = 0, element##_stopped = 0; !element##_stopped && element##_at < (array)->len; \
         element##_at++) \
        for (type element = (element##_stopped = 1, (array)->pdata[element##_at]); element##_stopped; \
             element##_stopped = 0)
