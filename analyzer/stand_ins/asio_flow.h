/* The flow of Asio's stackless coroutines, which the stand-ins for its two editions share. */
#pragma once

#ifdef __cplusplus

/* It takes the coroutine, a pointer to it, or an object of a class whose base is out of sight. */
template <class Coroutine> int &corolint_resume_point(const Coroutine &coroutine);

#define COROLINT_ASIO_CLASS \
    class coroutine \
    { \
      public: \
        coroutine(); \
        bool is_child() const; \
        bool is_parent() const; \
        bool is_complete() const; \
\
      private: \
        int resume_point; \
    }

/* A suspension leaves the block, not the function, so the code after the block runs each time. */
#define COROLINT_ASIO_REENTER(coroutine) \
    switch (int &corolint_point = ::corolint_resume_point(coroutine)) \
        if (false) { \
        corolint_finish: \
            corolint_point = -1; \
        corolint_leave: \
            break; \
        } else \
        case 0:

/* The statement that follows runs, and then it leaves. A `break` there ends the inner loop, and finishes. */
#define COROLINT_ASIO_YIELD \
    if (false) { \
    case __LINE__:; \
    } else \
        for (corolint_point = __LINE__;;) \
            switch (corolint_point ? 0 : 1) \
                for (;;) \
                    if (true) \
                        goto corolint_finish; \
                    else \
                        for (;;) \
                            if (true) \
                            case 1: \
                                goto corolint_leave; \
                            else \
                            case 0:

/* The statement copies the coroutine. The original goes on after it, as the copy does when it is called. */
#define COROLINT_ASIO_FORK \
    for (corolint_point = -__LINE__;; corolint_point = __LINE__) \
        if (corolint_point > 0) { \
        case -__LINE__: \
            break; \
        } else

#endif
