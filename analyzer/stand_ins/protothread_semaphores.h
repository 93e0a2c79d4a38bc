/* Stands in for pt-sem.h. */
#pragma once

#if !defined(PT_INIT) && __has_include("pt.h")
#include "pt.h"
#endif
#include "protothreads.h"

#ifndef PT_SEM_INIT
struct pt_sem {
    unsigned count;
};
#endif

#ifndef PT_SEM_INIT
#define PT_SEM_INIT(semaphore, permits) ((semaphore)->count = (permits))
#endif
#ifndef PT_SEM_COUNT
#define PT_SEM_COUNT(semaphore) ((semaphore)->count)
#endif
#ifndef PT_SEM_WAIT
#define PT_SEM_WAIT(pt, semaphore) \
    do { \
        PT_WAIT_WHILE(pt, (semaphore)->count == 0); \
        (semaphore)->count--; \
    } while (0)
#endif
#ifndef PT_SEM_SIGNAL
#define PT_SEM_SIGNAL(pt, semaphore) ((semaphore)->count++)
#endif
