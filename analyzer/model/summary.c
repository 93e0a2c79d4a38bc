#include "model/summary.h"

#include "base/each.h"

#include <string.h>

effect_set topic_effects(enum topic topic)
{
    static const effect_set effects[TOPIC_COUNT] = {
        [TOPIC_ACCESS] = EFFECT_KEEP - 1,
        [TOPIC_ESCAPE] = EFFECT_KEEP | EFFECT_LINK | EFFECT_UNLINK,
        [TOPIC_FREE] = EFFECT_FREE,
        [TOPIC_LOCK] = EFFECT_LOCK | EFFECT_UNLOCK | EFFECT_SEMAPHORE | EFFECT_ACQUIRE,
        [TOPIC_BLOCK] = EFFECT_BLOCK,
        [TOPIC_UNWIND] = EFFECT_UNWIND | EFFECT_LONGJMP | EFFECT_THROW,
        [TOPIC_HALT] = EFFECT_HALT | EFFECT_UNWIND | EFFECT_THROW,
        [TOPIC_NORETURN] = EFFECT_NORETURN,
        [TOPIC_FUTURE] = EFFECTS_THAT_HANDLE | EFFECT_RESET | EFFECT_JOIN | EFFECT_AWAITS,
        [TOPIC_CANCEL] = EFFECT_CANCEL | EFFECT_DROP,
        [TOPIC_SUSPEND] = EFFECT_SUSPEND | EFFECT_FINISH,
        [TOPIC_DRIVE] = EFFECT_DRIVE | EFFECT_POLL | EFFECT_FINISH,
        [TOPIC_RETURN] = EFFECT_RETURN | EFFECT_AT_MOST,
        [TOPIC_ATTEMPT] = EFFECT_ACQUIRE | EFFECT_SEMAPHORE,
        [TOPIC_TIME] = EFFECT_CLOCK | EFFECT_ARM | EFFECT_EXPIRY | EFFECT_TERM | EFFECT_RESET,
        [TOPIC_WAKE] = EFFECT_WAKE,
    };
    return effects[topic];
}

struct clause clause_of(effect_set kinds, const char *object)
{
    return (struct clause){
        .kinds = kinds, .object = object, .value = any_value, .result = any_value, .guard_range = any_value};
}

struct summary *summary_new(struct arena *arena)
{
    struct summary *summary = ARENA_NEW(arena, struct summary);
    summary->clauses = arena_list(arena);
    return summary;
}

static bool ranges_equal(struct range a, struct range b)
{
    return range_is_within(a, b) && range_is_within(b, a);
}

static bool has_clause(const struct summary *summary, const struct clause *b)
{
    FOR_EACH(const struct clause *, a, summary->clauses) {
        if (a->kinds == b->kinds && g_strcmp0(a->object, b->object) == 0 &&
            g_strcmp0(a->holder, b->holder) == 0 && a->is_certain == b->is_certain && a->guard == b->guard &&
            ranges_equal(a->value, b->value) && ranges_equal(a->result, b->result))
            return true;
    }
    return false;
}

void summary_add(struct arena *arena, struct summary *summary, struct clause clause)
{
    if (!clause.kinds || has_clause(summary, &clause))
        return;
    struct clause *kept = ARENA_NEW(arena, struct clause);
    *kept = clause;
    g_ptr_array_add(summary->clauses, kept);
    summary->kinds |= clause.kinds;
}

bool summaries_equal(const struct summary *a, const struct summary *b)
{
    FOR_EACH(const struct clause *, clause, a->clauses) {
        if (!has_clause(b, clause))
            return false;
    }
    return a->clauses->len == b->clauses->len;
}

/* Two boards' drivers each have a lock of their own, so only paths from the arguments must agree. */
static bool is_about_same(const struct clause *a, const struct clause *b)
{
    if (!a->object || !b->object || a->object[0] != '$' || b->object[0] != '$')
        return (!a->object || a->object[0] != '$') && (!b->object || b->object[0] != '$');
    size_t length = MIN(strlen(a->object), strlen(b->object));
    return strncmp(a->object, b->object, length) == 0 && !g_ascii_isalnum(a->object[length]) &&
           !g_ascii_isalnum(b->object[length]);
}

static void add_shared(struct arena *arena, struct summary *met, const struct summary *own,
                       const struct summary *other)
{
    const effect_set benign = EFFECT_USE | EFFECT_CLOBBER | EFFECT_UNLINK | EFFECT_UNLOCK | EFFECT_SEMAPHORE |
                              EFFECT_HALT | EFFECT_RESET | EFFECT_JOIN | EFFECT_CANCEL | EFFECT_DRIVE |
                              EFFECT_RETURN | EFFECT_DEPENDS | EFFECT_RESUMES | EFFECT_TERM;
    FOR_EACH(const struct clause *, clause, own->clauses) {
        struct clause shared = *clause;
        effect_set kinds = benign;
        FOR_EACH(const struct clause *, twin, other->clauses) {
            if (!is_about_same(clause, twin))
                continue;
            kinds |= twin->kinds;
            if (twin->kinds == clause->kinds && clause->kinds != EFFECT_RETURN)
                shared.result = range_hull(shared.result, twin->result);
        }
        shared.is_certain &= has_clause(other, clause);
        shared.kinds = (clause->kinds & kinds) | (clause->kinds & EFFECT_WRITE & ~kinds ? EFFECT_CLOBBER : 0);
        summary_add(arena, met, shared);
    }
}

struct summary *summaries_meet(struct arena *arena, const struct summary *a, const struct summary *b)
{
    struct summary *met = summary_new(arena);
    add_shared(arena, met, a, b);
    add_shared(arena, met, b, a);
    return met;
}
