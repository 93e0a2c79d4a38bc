/* Stands in for AceRoutine.h. */
#pragma once

#ifdef __cplusplus

#ifndef COROUTINE_BEGIN
namespace ace_routine
{
class ClockInterface;
class CoroutineProfiler;

template <class Clock, class Delay = unsigned short> class CoroutineTemplate
{
  public:
    virtual int runCoroutine() = 0;
    virtual void setupCoroutine();
    template <class Text> void setupCoroutine(const Text *name);
    int runCoroutineWithProfiler();
    void reset()
    {
        mJumpPoint = nullptr;
    }
    void suspend();
    void resume();

    bool isSuspended() const;
    bool isYielding() const;
    bool isDelaying() const;
    bool isRunning() const;
    bool isEnding() const;
    bool isTerminated() const;
    bool isDone() const;
    bool isDelayExpired() const;
    bool isDelayMicrosExpired() const;
    bool isDelaySecondsExpired() const;

    void setName(const void *name);
    const char *getCName() const;
    template <class Printer> void printNameTo(Printer &printer, unsigned char width = 0) const;
    void setProfiler(CoroutineProfiler *profiler);
    CoroutineProfiler *getProfiler() const;
    static CoroutineTemplate **getRoot();
    CoroutineTemplate **getNext();

  protected:
    void *getJump() const
    {
        return mJumpPoint;
    }
    void setJump(void *label)
    {
        mJumpPoint = label;
    }
    void setRunning();
    void setYielding();
    void setDelaying();
    void setEnding();
    void setDelayMillis(Delay duration);
    void setDelayMicros(Delay duration);
    void setDelaySeconds(Delay duration);
    static unsigned long coroutineMillis();
    static unsigned long coroutineMicros();
    static unsigned long coroutineSeconds();

    void *mJumpPoint = nullptr;
};
using Coroutine = CoroutineTemplate<ClockInterface>;

template <class Scheduled> struct CoroutineSchedulerTemplate {
    static void setup();
    static void setupCoroutines();
    static void loop();
    static void loopWithProfiler();
    template <class Printer> static void list(Printer &printer);
};
using CoroutineScheduler = CoroutineSchedulerTemplate<Coroutine>;

template <class Value> class Channel
{
  public:
    void setValue(const Value &value)
    {
        held = value;
    }
    bool write();
    bool write(const Value &value)
    {
        held = value;
        return write();
    }
    bool read(Value &value)
    {
        if (!is_full())
            return false;
        value = held;
        return true;
    }

  private:
    bool is_full();
    Value held;
};
} // namespace ace_routine
#endif

/* Of `name` or `Base, name`, the first picks the macro for that form. */
#define COROLINT_ACE_FORM(first, second, form, ...) form
#define COROLINT_ACE_CLASS(type, base) \
    struct type : base { \
        type(); \
        int runCoroutine() override; \
    }
#define COROLINT_ACE_DEFINE(type, base, name) \
    COROLINT_ACE_CLASS(type, base) name; \
    type::type() \
    { \
    } \
    int type::runCoroutine()
#define COROLINT_ACE_DEFINE_PLAIN(name) COROLINT_ACE_DEFINE(Coroutine_##name, ace_routine::Coroutine, name)
#define COROLINT_ACE_DEFINE_DERIVED(base, name) COROLINT_ACE_DEFINE(base##_##name, base, name)
#define COROLINT_ACE_DECLARE_PLAIN(name) \
    extern COROLINT_ACE_CLASS(Coroutine_##name, ace_routine::Coroutine) name
#define COROLINT_ACE_DECLARE_DERIVED(base, name) extern COROLINT_ACE_CLASS(base##_##name, base) name
/* Every wait leaves once before its first test. */
#define COROLINT_ACE_DELAY(start, is_over) \
    do { \
        this->start; \
        COROUTINE_AWAIT(this->is_over); \
    } while (false)

#ifndef COROUTINE
#define COROUTINE(...) \
    COROLINT_ACE_FORM(__VA_ARGS__, COROLINT_ACE_DEFINE_DERIVED, COROLINT_ACE_DEFINE_PLAIN, )(__VA_ARGS__)
#endif
#ifndef EXTERN_COROUTINE
#define EXTERN_COROUTINE(...) \
    COROLINT_ACE_FORM(__VA_ARGS__, COROLINT_ACE_DECLARE_DERIVED, COROLINT_ACE_DECLARE_PLAIN, )(__VA_ARGS__)
#endif
#ifndef COROUTINE_BEGIN
#define COROUTINE_BEGIN() \
    void *corolint_label = this->getJump(); \
    if (corolint_label) { \
        goto *corolint_label; \
    }
#endif
#ifndef COROUTINE_LOOP
#define COROUTINE_LOOP() \
    COROUTINE_BEGIN(); \
    while (true)
#endif
#ifndef COROUTINE_YIELD_INTERNAL
#define COROUTINE_YIELD_INTERNAL() \
    do { \
        __label__ resumed; \
        this->setJump(&&resumed); \
        return 0; \
    resumed:; \
    } while (false)
#endif
#ifndef COROUTINE_YIELD
#define COROUTINE_YIELD() COROUTINE_YIELD_INTERNAL()
#endif
#ifndef COROUTINE_AWAIT
#define COROUTINE_AWAIT(condition) \
    do { \
        COROUTINE_YIELD_INTERNAL(); \
    } while (!(condition))
#endif
#ifndef COROUTINE_DELAY
#define COROUTINE_DELAY(duration) COROLINT_ACE_DELAY(setDelayMillis(duration), isDelayExpired())
#endif
#ifndef COROUTINE_DELAY_MICROS
#define COROUTINE_DELAY_MICROS(duration) COROLINT_ACE_DELAY(setDelayMicros(duration), isDelayMicrosExpired())
#endif
#ifndef COROUTINE_DELAY_SECONDS
#define COROUTINE_DELAY_SECONDS(duration) \
    COROLINT_ACE_DELAY(setDelaySeconds(duration), isDelaySecondsExpired())
#endif
#ifndef COROUTINE_CHANNEL_READ
#define COROUTINE_CHANNEL_READ(channel, value) COROUTINE_AWAIT((channel).read(value))
#endif
#ifndef COROUTINE_CHANNEL_WRITE
#define COROUTINE_CHANNEL_WRITE(channel, value) \
    do { \
        (channel).setValue(value); \
        COROUTINE_AWAIT((channel).write()); \
    } while (false)
#endif
#ifndef COROUTINE_END
#define COROUTINE_END() \
    do { \
        __label__ ended; \
        this->setJump(&&ended); \
    ended: \
        return 0; \
    } while (false)
#endif

#endif
