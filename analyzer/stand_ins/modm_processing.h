/* Stands in for modm's protothreads and resumable functions. */
#pragma once

#ifdef __cplusplus

#ifndef RF_BEGIN
namespace modm
{
namespace rf
{
enum ResultState { Stop = 0, NestingError = 1, WrongState = 127, Running = 255 };
}

template <class Value> struct ResumableResult {
    ResumableResult(unsigned char state);
    ResumableResult(unsigned char state, Value value);
    unsigned char getState() const;
    Value getResult() const;
};

template <> struct ResumableResult<void> {
    ResumableResult(unsigned char state, unsigned char ignored = 0);
    unsigned char getState() const;
    unsigned char getResult() const;
};

template <unsigned char Functions = 1> class Resumable
{
    struct Indices {
        template <class... Index> Indices(Index... indices);
    };

  public:
    void stopAllResumables();
    bool stopResumable(unsigned char index);
    bool isResumableRunning(unsigned char index) const;
    bool areAnyResumablesRunning() const;
    bool areAnyResumablesRunning(Indices indices) const;
    bool areAllResumablesRunning(Indices indices) const;
    bool joinResumables(Indices indices) const;
};

template <unsigned char Levels = 1> struct NestedResumable {
    void stopResumable();
    bool isResumableRunning() const;
    signed char getResumableDepth() const;
};
} // namespace modm
#endif

#ifndef PT_CALL
#include "protothread_macros.h"

namespace modm
{
namespace pt
{
struct Protothread : corolint_protothread {
    Protothread();
    void restart()
    {
        ptState = 0;
    }
    void stop()
    {
        ptState = 0xffff;
    }
    bool isRunning() const
    {
        return ptState != 0xffff;
    }
};

struct Semaphore {
    Semaphore(unsigned short permits);
    bool acquire();
    void release();
};
} // namespace pt
} // namespace modm
#endif

/* Which of an object's states a function uses depends on its index, or on how deeply it is nested. */
unsigned &corolint_resumable_state(const void *object);

#define COROLINT_RF_MARK(point) \
    corolint_point = (point) + 1; \
    case (point) + 1:;
#define COROLINT_RF_YIELD(point) \
    do { \
        corolint_point = (point) + 1; \
        return {::modm::rf::Running}; \
    case (point) + 1:; \
    } while (0)
#define COROLINT_RF_IS_RUNNING(result) ((result).getState() > ::modm::rf::NestingError)

#ifndef PT_CALL
#define PT_CALL(...) \
    ({ \
        COROLINT_MEMBER_STATE = __LINE__; \
    case __LINE__:; \
        auto corolint_result = __VA_ARGS__; \
        if (COROLINT_RF_IS_RUNNING(corolint_result)) \
            return true; \
        corolint_result.getResult(); \
    })
#endif

#ifndef RF_BEGIN
#define RF_BEGIN(...) \
    switch (unsigned &corolint_point = ::corolint_resumable_state(this)) { \
    case 0:
#endif
#ifndef RF_YIELD
#define RF_YIELD() COROLINT_RF_YIELD(__COUNTER__)
#endif
#ifndef RF_WAIT_WHILE
#define RF_WAIT_WHILE(...) \
    do { \
        COROLINT_RF_MARK(__COUNTER__) if (__VA_ARGS__) return {::modm::rf::Running}; \
    } while (0)
#endif
#ifndef RF_WAIT_UNTIL
#define RF_WAIT_UNTIL(...) RF_WAIT_WHILE(!(__VA_ARGS__))
#endif
#ifndef RF_WAIT_THREAD
#define RF_WAIT_THREAD(...) RF_WAIT_WHILE((__VA_ARGS__).run())
#endif
#ifndef RF_CALL
#define RF_CALL(...) \
    ({ \
        COROLINT_RF_MARK(__COUNTER__) auto corolint_result = __VA_ARGS__; \
        if (COROLINT_RF_IS_RUNNING(corolint_result)) \
            return {::modm::rf::Running}; \
        corolint_result.getResult(); \
    })
#endif
#ifndef RF_CALL_BLOCKING
#define RF_CALL_BLOCKING(...) \
    ({ \
        auto corolint_result = __VA_ARGS__; \
        while (COROLINT_RF_IS_RUNNING(corolint_result)) \
            corolint_result = __VA_ARGS__; \
        corolint_result.getResult(); \
    })
#endif
#ifndef RF_RETURN
#define RF_RETURN(...) \
    do { \
        corolint_point = 0; \
        return {::modm::rf::Stop __VA_OPT__(, (__VA_ARGS__))}; \
    } while (0)
#endif
#ifndef RF_RETURN_CALL
#define RF_RETURN_CALL(...) \
    do { \
        COROLINT_RF_MARK(__COUNTER__) \
        { \
            auto corolint_result = __VA_ARGS__; \
            if (COROLINT_RF_IS_RUNNING(corolint_result)) \
                return {::modm::rf::Running}; \
            RF_RETURN(corolint_result.getResult()); \
        } \
    } while (0)
#endif
#ifndef RF_END_RETURN
#define RF_END_RETURN(...) \
    RF_RETURN(__VA_ARGS__); \
    } \
    return {::modm::rf::WrongState};
#endif
#ifndef RF_END
#define RF_END() RF_END_RETURN()
#endif
#ifndef RF_END_RETURN_CALL
#define RF_END_RETURN_CALL(...) \
    RF_RETURN_CALL(__VA_ARGS__); \
    } \
    return {::modm::rf::WrongState};
#endif

#endif
