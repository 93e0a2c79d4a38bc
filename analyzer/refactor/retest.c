/* Carries new await numbers over to the code that tests the state. */
#include "refactor/renumber.h"
#include "refactor/state_tests.h"

/* A set of the numbers 1 to 32, each as its bit. */
typedef uint64_t number_set;
#define ONLY(number) (UINT64_C(1) << (number))

struct update {
    struct draft *draft;
    const GPtrArray *awaits;
    const GPtrArray *tests;
};

static bool is_exact(const struct state_test *test)
{
    return test->kind != TEST_ORDER && test->low == test->high;
}

static bool names_child(const struct state_test *test, const struct renumbered *await)
{
    return await->child && has_word(test->guarded, await->child);
}

static unsigned count_awaits(const struct update *update, int64_t old)
{
    unsigned count = 0;
    FOR_EACH(const struct renumbered *, await, update->awaits)
        count += await->old == old;
    return count;
}

static bool is_tested(const struct update *update, int64_t old)
{
    FOR_EACH(const struct state_test *, test, update->tests) {
        if (old > 0 && test->kind != TEST_ORDER && test->low <= old && old <= test->high)
            return true;
    }
    return false;
}

/* A test for a number that no await has may show what a mistyped await was meant to have. */
static void match_stray_test(const struct update *update, const struct state_test *test)
{
    struct renumbered *meant = NULL;
    g_autofree char *spelling = words_text(test->number);
    FOR_EACH(struct renumbered *, await, update->awaits) {
        if (await->old == UNKNOWN_NUMBER && g_strcmp0(await->spelling, spelling) == 0)
            await->old = test->low;
    }
    if (count_awaits(update, test->low) > 0)
        return;
    FOR_EACH(struct renumbered *, await, update->awaits) {
        bool is_suspect = count_awaits(update, await->old) > 1 || !is_tested(update, await->old);
        bool fits =
            names_child(test, await) || (await->new == test->low &&count_awaits(update, await->old) > 1);
        if (is_suspect && fits && (!meant || meant->new != test->low))
            meant = await;
    }
    if (meant)
        meant->old = test->low;
}

/* Of awaits that shared a number, a test is about those whose child it handles; if it handles none, about
 * all. */
static number_set numbers_for(const struct update *update, const struct state_test *test)
{
    number_set all = 0;
    number_set handled = 0;
    FOR_EACH(const struct renumbered *, await, update->awaits) {
        if (await->old < test->low || await->old > test->high)
            continue;
        all |= ONLY(await->new);
        handled |= is_exact(test) && names_child(test, await) ? ONLY(await->new) : 0;
    }
    return handled ? handled : all;
}

static const char *listed(const struct update *update, number_set numbers, const char *before,
                          const char *after, const char *separator)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint number = 1; number <= update->awaits->len; number++) {
        if (numbers & ONLY(number))
            g_string_append_printf(text, "%s%s%u%s", text->len > 0 ? separator : "", before, number, after);
    }
    return arena_string(update->draft->arena, text->str);
}

static bool is_typed_out(const struct state_test *test)
{
    return test->number.source && !(test->node->flags & FLAG_FROM_MACRO) &&
           span_contains(test->node->span, test->number);
}

static bool is_parenthesised(const struct state_test *test)
{
    struct span span = test->node->span;
    return word_is(word_before(test->function->extent, span), "(") && word_is(word_after(span), ")");
}

static bool repeat_comparison(const struct update *update, const struct state_test *test, number_set numbers)
{
    struct arena *arena = update->draft->arena;
    const struct node *node = test->node;
    if (!is_typed_out(test))
        return false;
    enum operation joint = node->operation == OPERATION_EQUAL ? OPERATION_OR : OPERATION_AND;
    const char *text =
        listed(update, numbers, text_of(arena, span_between(start_of(node->span), test->number)),
               text_of(arena, span_between(test->number, end_of(node->span))),
               joint == OPERATION_OR ? " || " : " && ");
    bool is_operand = node->parent->kind == NODE_BINARY && node->parent->operation != joint;
    draft_replace(update->draft, node->span,
                  is_operand && !is_parenthesised(test) ? arena_printf(arena, "(%s)", text) : text);
    return true;
}

static const struct state_test *test_at(const struct update *update, const struct node *node,
                                        struct span number)
{
    FOR_EACH(const struct state_test *, test, update->tests) {
        if (node ? test->node == node
                 : test->number.begin == number.begin && test->number.source == number.source)
            return test;
    }
    return NULL;
}

static bool is_stray(const struct update *update, const struct state_test *test)
{
    return test && test->low > 0 && !numbers_for(update, test);
}

static bool remove_operand(const struct update *update, const struct state_test *test)
{
    const struct node *node = test->node;
    const struct node *either = node->parent;
    if (either->kind != NODE_BINARY || !is_typed_out(test) || is_parenthesised(test) ||
        either->operation != (node->operation == OPERATION_EQUAL ? OPERATION_OR : OPERATION_AND) ||
        is_stray(update, test_at(update, either->children[1 - node->index], test->number)))
        return false;
    struct span span = node->span;
    struct span extent = test->function->extent;
    if (node->index == 0)
        span.end = word_after(word_after(word_after(span))).begin;
    else
        span.begin = word_before(extent, word_before(extent, word_before(extent, span))).end;
    draft_replace(update->draft, span, "");
    return !has_comment(span);
}

static bool remove_label(const struct update *update, const struct state_test *test)
{
    const struct node *label = test->node;
    const struct node *neighbours[] = {label->index > 0 ? label->parent->children[label->index - 1] : NULL,
                                       node_next_sibling(label)};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        const struct state_test *other = neighbours[i] ? test_at(update, neighbours[i], test->number) : NULL;
        if (other && other->kind == TEST_LABEL && !is_stray(update, other)) {
            draft_remove(update->draft, span_join(peek_word(label->span), word_after(test->number)));
            return true;
        }
    }
    return false;
}

static bool remove_pattern(const struct update *update, const struct state_test *test)
{
    struct span before = word_before(test->node->span, test->number);
    struct span after = word_after(test->number);
    if (word_is(before, ","))
        draft_replace(update->draft, span_join(before, test->number), "");
    else if (word_is(after, ",") && !is_stray(update, test_at(update, NULL, word_after(after))))
        draft_replace(update->draft, span_between(start_of(test->number), word_after(after)), "");
    else
        return false;
    return true;
}

/* It never held, and must not begin to. It can go if it only shares a branch: no statement is ever removed.
 */
static bool retire_test(const struct update *update, const struct state_test *test)
{
    if (test->low > update->awaits->len)
        return true;
    if (test->kind == TEST_EQUAL)
        return remove_operand(update, test);
    return test->kind == TEST_LABEL ? remove_label(update, test)
                                    : test->kind == TEST_PATTERN && remove_pattern(update, test);
}

static bool holds(const struct state_test *test, int64_t state, int64_t bound)
{
    bool is_number_first = test->node->children[0]->span.begin == test->number.begin;
    return compares(test->node->operation, is_number_first ? bound : state, is_number_first ? state : bound);
}

static bool divides_alike(const struct update *update, const struct state_test *test, int64_t bound)
{
    FOR_EACH(const struct renumbered *, await, update->awaits) {
        if (holds(test, await->new, bound) != holds(test, await->old > 0 ? await->old : 1, test->low))
            return false;
    }
    return holds(test, 0, bound) == holds(test, 0, test->low);
}

static bool update_bound(const struct update *update, const struct state_test *test)
{
    if (divides_alike(update, test, test->low))
        return true;
    for (guint bound = 0; bound <= update->awaits->len + 1; bound++) {
        if (divides_alike(update, test, bound)) {
            draft_replace(update->draft, test->number, arena_printf(update->draft->arena, "%u", bound));
            return spelled_number(test->number, &(int64_t){0});
        }
    }
    return false;
}

static bool update_range(const struct update *update, const struct state_test *test, number_set numbers)
{
    struct draft *draft = update->draft;
    int64_t low = 1;
    while (!(numbers & ONLY(low)))
        low++;
    int64_t high = low;
    while (numbers & ONLY(high + 1))
        high++;
    if (numbers >> (high + 1) || (test->low < 1 && low > 1))
        return false;
    if (test->low > 0)
        draft_replace(draft, peek_word(test->number), listed(update, ONLY(low), "", "", ""));
    draft_replace(draft, word_before(test->number, end_of(test->number)),
                  listed(update, ONLY(high), "", "", ""));
    return true;
}

static bool is_await_spelling(const struct update *update, struct span number)
{
    g_autofree char *spelling = words_text(number);
    FOR_EACH(const struct renumbered *, await, update->awaits) {
        if (await->typed.source && g_strcmp0(await->spelling, spelling) == 0)
            return true;
    }
    return false;
}

static bool update_test(const struct update *update, const struct state_test *test)
{
    struct draft *draft = update->draft;
    if (test->kind == TEST_ORDER)
        return update_bound(update, test);
    number_set numbers = numbers_for(update, test);
    if (test->high < 1 || (is_exact(test) && test->low <= update->awaits->len && numbers == ONLY(test->low)))
        return true;
    if (!numbers)
        return retire_test(update, test);
    if (!is_exact(test))
        return update_range(update, test, numbers);
    if (!spelled_number(test->number, &(int64_t){0}) && !is_await_spelling(update, test->number))
        return false;
    bool are_several = (numbers & (numbers - 1)) != 0;
    if (are_several && (test->kind == TEST_EQUAL || test->kind == TEST_STORE))
        return test->kind == TEST_EQUAL && repeat_comparison(update, test, numbers);
    struct span label = test->node->span;
    bool has_own_line =
        test->kind == TEST_LABEL && starts_line(label) && line_tail(word_after(test->number)).source;
    const char *separator = laid_out(draft, has_own_line ? label : (struct span){0}, ":" BREAK "case ");
    draft_replace(draft, test->number,
                  listed(update, numbers, "", "", test->kind == TEST_LABEL ? separator : ", "));
    return true;
}

bool update_state_tests(struct draft *draft, const struct coroutine *coroutine, const GPtrArray *awaits)
{
    struct update update = {draft, awaits, state_tests_of(draft, coroutine)};
    if (!update.tests)
        return false;
    FOR_EACH(const struct state_test *, test, update.tests) {
        if (is_exact(test) && test->low > 0)
            match_stray_test(&update, test);
    }
    FOR_EACH(const struct state_test *, test, update.tests) {
        if (!update_test(&update, test))
            return false;
    }
    return true;
}
