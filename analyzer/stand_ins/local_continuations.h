/* Stands in for lc.h, on which protothreads are built, in its switch flavour. */
#pragma once

#ifndef LC_RESUME
typedef unsigned short lc_t;
#endif

#ifndef LC_INIT
#define LC_INIT(lc) (lc) = 0;
#endif
#ifndef LC_RESUME
#define LC_RESUME(lc) \
    switch (lc) { \
    case 0:
#endif
#ifndef LC_SET
#define LC_SET(lc) \
    (lc) = __LINE__; \
    case __LINE__:;
#endif
#ifndef LC_END
#define LC_END(lc) }
#endif
