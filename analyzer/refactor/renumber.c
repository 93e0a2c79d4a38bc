/* Numbers the awaits from 1 without gaps, and declares that many. */
#include "refactor/renumber.h"

#include "refactor/offer.h"
#include "refactor/state_tests.h"

#include <inttypes.h>

enum { MOST_POINTS = 32 };

/* The argument that spells the number, in the macro's call or in that of a macro around it. */
static struct span typed_number(const struct node *node)
{
    struct span call = node->expansion.source ? node->expansion : node->span;
    struct span name = peek_word(call);
    struct span found = {0};
    struct span sign = word_after(name);
    for (unsigned index = 0; word_is_among(sign, "( ,") && span_contains(call, sign); index++) {
        struct span next = find_sign(text_from(sign.source, sign.end), ",");
        struct span argument = trimmed(span_between(sign, next));
        g_autofree char *text = words_text(argument);
        bool is_in_place = !word_is(name, node->owner) || index == (node->kind == NODE_ASYNC_BEGIN);
        if (is_in_place && g_strcmp0(text, node->name) == 0) {
            if (found.source)
                return (struct span){0};
            found = argument;
        }
        sign = next;
    }
    return found;
}

static const char *child_name(const struct node *await)
{
    const struct node *child = node_child(await, 0);
    while (child && (child->kind == NODE_INDEX || child->kind == NODE_DEREFERENCE))
        child = child->children[0];
    if (!child)
        return NULL;
    return child->variable ? child->variable->name : child->name;
}

static GPtrArray *read_awaits(struct draft *draft, const struct coroutine *coroutine)
{
    GPtrArray *awaits = arena_list(draft->arena);
    FOR_EACH(const struct point *, point, coroutine->points) {
        struct renumbered *await = ARENA_NEW(draft->arena, struct renumbered);
        *await = (struct renumbered){typed_number(point->label), point->label->name, child_name(point->label),
                                     point->number, 0};
        if (!point->has_number && !spelled_number(await->typed, &await->old))
            await->old = UNKNOWN_NUMBER;
        g_ptr_array_add(awaits, await);
    }
    return awaits;
}

static bool has_every_number(const GPtrArray *awaits)
{
    uint64_t seen = 0;
    FOR_EACH(const struct renumbered *, await, awaits)
        seen |= await->old >= 1 && await->old <= awaits->len ? UINT64_C(1) << await->old : 0;
    return seen == (UINT64_C(2) << awaits->len) - 2;
}

/* In the order of the text, around the numbers that have names. A full set stays in the order it has. */
static bool choose_numbers(const GPtrArray *awaits)
{
    bool is_taken[MOST_POINTS + 1] = {false};
    bool keeps_all = has_every_number(awaits);
    FOR_EACH(struct renumbered *, await, awaits) {
        if (await->typed.source && !keeps_all)
            continue;
        if (await->old < 1 || await->old > awaits->len || is_taken[await->old])
            return false;
        await->new = await->old;
        is_taken[await->new] = true;
    }
    int64_t next = 1;
    FOR_EACH(struct renumbered *, await, awaits) {
        while (!await->new && is_taken[next])
            next++;
        await->new = await->new ? await->new : next++;
    }
    return true;
}

/* An await in a skipped #if branch has its number in another build. */
static bool has_unread_await(const struct coroutine *coroutine)
{
    FOR_EACH_WORD(word, coroutine->function->extent) {
        bool is_read =
            !word_is_among(word, "AWAIT AWAIT_INTO AWAIT_POINTER ASYNC_YIELD") || is_in_directive(word);
        FOR_EACH(const struct point *, point, coroutine->points)
            is_read |= span_contains(point->span, word);
        if (!is_read)
            return true;
    }
    return false;
}

static bool write_number(struct draft *draft, const struct node *node, struct span typed, int64_t number)
{
    if ((node->flags & FLAG_CONSTANT) && node->value == number)
        return true;
    if (typed.source)
        draft_replace(draft, typed, arena_printf(draft->arena, "%" PRId64, number));
    return typed.source != NULL;
}

void offer_renumbering(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine)
{
    const struct node *begin = coroutine->dispatch;
    struct draft *draft = draft_new(drafter, finding, coroutine->function);
    if (!draft || coroutine->mechanism != MECHANISM_ASYNC || !begin || coroutine->points->len > MOST_POINTS ||
        has_unread_await(coroutine))
        return;
    const GPtrArray *awaits = read_awaits(draft, coroutine);
    if (!choose_numbers(awaits) || !write_number(draft, begin, typed_number(begin), awaits->len))
        return;
    bool changes_states = false;
    FOR_EACH(const struct renumbered *, await, awaits) {
        const struct point *point = coroutine->points->pdata[await_at];
        if (!write_number(draft, point->label, await->typed, await->new))
            return;
        changes_states |= await->new != await->old;
    }
    if (!changes_states || update_state_tests(draft, coroutine, awaits))
        draft_offer(draft, "Renumber the awaits");
}
