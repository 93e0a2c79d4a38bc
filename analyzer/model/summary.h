/*
 * What a call of a function does, as its caller sees it. A summary is worked out from a body or read from a
 * model. It holds only text and numbers, so it outlives the unit that it came from.
 *
 * docs/models.md describes the text form, such as `read $2; lock $1.mutex if result is 0`.
 */
#pragma once

#include "base/arena.h"
#include "base/source.h"
#include "model/range.h"

typedef uint64_t effect_set;

#define EFFECT(bit) (UINT64_C(1) << (bit))

/* Memory. A step that reads and writes does so in that order. */
#define EFFECT_READ EFFECT(0)
#define EFFECT_WRITE EFFECT(1)
#define EFFECT_USE EFFECT(2)     /* code out of sight may read or write */
#define EFFECT_CLOBBER EFFECT(3) /* the old value may be gone, but no new one is known to be there */
#define EFFECT_FILL EFFECT(4)    /* with one byte */
#define EFFECT_MOVE EFFECT(5)    /* the object's bytes go elsewhere */
#define EFFECT_RESUMES EFFECT(6) /* a coroutine does it, so the next two apply */
#define EFFECT_REREAD EFFECT(7)  /* it reads the old value after a resume */
#define EFFECT_EARLY EFFECT(8)   /* it waits after each write, so its last poll need not write */
#define EFFECT_PARTLY EFFECT(9)  /* the write may leave the old value, or other elements, as they were */
/* Addresses. */
#define EFFECT_KEEP EFFECT(10) /* the address is stored in the holder */
#define EFFECT_LINK EFFECT(11) /* it is stored where other code will come upon it */
#define EFFECT_UNLINK EFFECT(12)
#define EFFECT_FREE EFFECT(13)
/* The thread. */
#define EFFECT_LOCK EFFECT(14)
#define EFFECT_UNLOCK EFFECT(15)
#define EFFECT_SEMAPHORE EFFECT(16) /* it is a lock only where the taker also gives it back */
#define EFFECT_BLOCK EFFECT(17)
#define EFFECT_UNWIND EFFECT(18)
#define EFFECT_LONGJMP EFFECT(19)
#define EFFECT_THROW EFFECT(20)
#define EFFECT_HALT EFFECT(21)
#define EFFECT_NORETURN EFFECT(22)
/* Futures and coroutines. */
#define EFFECT_POLL EFFECT(23)
#define EFFECT_RUN EFFECT(24) /* polls to the end */
#define EFFECT_SPAWN EFFECT(25)
#define EFFECT_DROP EFFECT(26)
#define EFFECT_RESET EFFECT(27)
#define EFFECT_JOIN EFFECT(28)    /* tasks may have finished by the time it returns */
#define EFFECT_CANCEL EFFECT(29)  /* anything that may stand for a drop */
#define EFFECT_SUSPEND EFFECT(30) /* the function is a coroutine, and the object is its state */
#define EFFECT_FINISH EFFECT(31)
#define EFFECT_DRIVE EFFECT(32) /* it is a coroutine, or calls one */
/* Values. */
#define EFFECT_RETURN EFFECT(33)  /* one way to return: with `result`, and with `value` in the object */
#define EFFECT_DEPENDS EFFECT(34) /* a constant argument may bring on another effect */
/* What only a model can say. */
#define EFFECT_SETJMP EFFECT(35)
#define EFFECT_ALLOCA EFFECT(36)
#define EFFECT_VA_START EFFECT(37)
#define EFFECT_UNEVALUATED EFFECT(38) /* like sizeof */
#define EFFECT_IDENTITY EFFECT(39)    /* the result is the first argument */
#define EFFECT_ELEMENT EFFECT(40)     /* the result is an element of the receiver */
#define EFFECT_FORGET EFFECT(41)      /* it takes a value and does not drop it */
#define EFFECT_IS_READY EFFECT(42)
#define EFFECT_IS_PENDING EFFECT(43)
#define EFFECT_STREAM EFFECT(44) /* a type that may be awaited again */
#define EFFECT_LEAF EFFECT(45)   /* a type of future that waits for no task */
#define EFFECT_ALSO EFFECT(46)   /* the body answers for the topics that the model leaves out */
#define EFFECT_WEAK EFFECT(47)   /* a function of the project with this name is judged by its body */
#define EFFECT_SAFEC EFFECT(48)  /* the model is for SafeC alone */
#define EFFECT_WRAPS EFFECT(49)  /* a type of future that runs or drops those that its maker keeps in it */
/* Time. The holder, if there is one, is the clock. */
#define EFFECT_CLOCK EFFECT(50)  /* the result is the time; with the next two, the clock is sure to be one */
#define EFFECT_ARM EFFECT(51)    /* the object is a one-shot timer, and starts to run from now */
#define EFFECT_EXPIRY EFFECT(52) /* it gives `result` once that timer has run out, and leaves it so */
/* Tasks. */
#define EFFECT_WAKE EFFECT(53)    /* it wakes a waker, and keeps no copy */
#define EFFECT_ACQUIRE EFFECT(54) /* it takes an async lock, or its result does when it is awaited */
#define EFFECT_AWAITS EFFECT(55)  /* the result is a future that waits for the task to end */
#define EFFECT_TAKE EFFECT(56)    /* it takes a task's output, which can be done once */
#define EFFECT_EXECUTOR \
    EFFECT(57) /* a type that runs tasks only when told to, or a method of it that runs none */
#define EFFECT_FUTURE EFFECT(58) /* a type of future, or a function that only makes one */
/* Numbers. */
#define EFFECT_AT_MOST EFFECT(59) /* the result is no greater than that argument */
/* Types. */
#define EFFECT_METHODS EFFECT(60) /* a type: a member that points to one is the handle of a future */
#define EFFECT_CONTEXT EFFECT(61) /* a type: what a poll function is given beside its future */
/* The result is worked out from the object, or from a reading of the holder, with the sign `value`. With a
 * `result`, that is what the call gives if the sum is large enough. With EFFECT_USE, it may change unseen. */
#define EFFECT_TERM EFFECT(62)
/* Processors. */
#define EFFECT_LAUNCH EFFECT(63) /* it runs the function that it is given on a core or thread of its own */

#define EFFECTS_THAT_REPLACE (EFFECT_WRITE | EFFECT_USE | EFFECT_CLOBBER)
#define EFFECTS_THAT_HANDLE (EFFECT_POLL | EFFECT_RUN | EFFECT_SPAWN | EFFECT_DROP)

/* A summary is made one topic at a time, since each may take other files to be read. */
enum topic {
    TOPIC_ACCESS, /* this and the next two are about one argument or global */
    TOPIC_ESCAPE,
    TOPIC_FREE,
    TOPIC_LOCK,
    TOPIC_ATTEMPT, /* a lock of plain memory that it tries to take */
    TOPIC_BLOCK,
    TOPIC_UNWIND,
    TOPIC_HALT,
    TOPIC_NORETURN,
    TOPIC_FUTURE,
    TOPIC_CANCEL,
    TOPIC_SUSPEND,
    TOPIC_DRIVE,
    TOPIC_RETURN,
    TOPIC_TIME,      /* what the result is worked out from, and what is set to the time or a constant */
    TOPIC_WAKE,      /* the timers that it arms, and that will poll its coroutine with the clause's value */
    TOPIC_INSTANCES, /* what a file that calls a coroutine shows of it; see analysis/concurrency.h */
    TOPIC_COUNT,
};

effect_set topic_effects(enum topic topic);

/* One call on the way to an effect. */
struct witness {
    const char *file;
    struct position begin, end;
    const char *caller;
    const char *callee; /* empty for a throw or a suspension */
    const struct witness *next;
};

struct clause {
    effect_set kinds;
    const char *object; /* a path such as `$1.next*` or `@name`; NULL if there is none, or it has no name */
    const char *holder; /* a path, `result`, the types of what is thrown, or NULL */
    bool is_certain;    /* it happens on every path that returns */
    struct range value; /* what the object holds on return; by how much a write adds; its position in a use by
                           the holder */
    struct range result; /* what the call returns where this has happened */
    uint32_t guard;      /* if not 0, this happens only where that argument is within `guard_range` */
    struct range guard_range;
    bool is_exception; /* it happens unless the argument is known to be in that range */
    const struct witness *witness;
};

struct summary {
    GPtrArray *clauses;
    effect_set kinds; /* of all clauses */
};

struct clause clause_of(effect_set kinds, const char *object);
struct summary *summary_new(struct arena *arena);
/* Adds a copy, unless the summary says so already. */
void summary_add(struct arena *arena, struct summary *summary, struct clause clause);
/* Witnesses and the order of clauses make no difference. */
bool summaries_equal(const struct summary *a, const struct summary *b);
/* For a name with two definitions: the harm that both do, and the good that either does. */
struct summary *summaries_meet(struct arena *arena, const struct summary *a, const struct summary *b);

/* NULL if the text is not a summary; the error gives cause and remedy. */
struct summary *summary_parse(struct arena *arena, const char *text, GError **error);
/* Without the witnesses. */
char *summary_text(const struct summary *summary);
