/*
 * A backtracking search over a list of goals. A test on a macro is first followed into the lines that define
 * the macro, so that the settings are those a user would give: for
 *
 *     #ifdef RADIO_CONF_ACK
 *     #define RADIO_ACK RADIO_CONF_ACK
 *     #else
 *     #define RADIO_ACK 0
 *     #endif
 *
 * `#if RADIO_ACK` is turned on with -DRADIO_CONF_ACK=1, and all other macros that follow from that agree with
 * it.
 */
#include "project/branch_solver.h"

#include "base/each.h"

#include <inttypes.h>

enum { MOST_STEPS = 200000, DEEPEST_GOAL = 400, LONGEST_CHAIN = 8, MOST_REPAIRS = 4 };

/* To make `term` true or false. If `lever` is set, by changing a macro in that term and no other. */
struct goal {
    const struct term *term;
    bool truth;
    struct span where;
    const struct term *lever;
    unsigned chain; /* of definitions that were followed to get here */
    const struct goal *next;
};

struct search {
    struct macro_values *values;
    const struct branch_problem *problem;
    struct arena *arena;
    unsigned depth, repairs;
};

static bool reach(struct search *search, const struct goal *goal);

static const struct goal *push(struct search *search, struct goal goal)
{
    struct goal *copy = ARENA_NEW(search->arena, struct goal);
    *copy = goal;
    return copy;
}

static const struct goal *push_condition(struct search *search, const struct branch *branch, bool truth,
                                         unsigned chain, const struct goal *next)
{
    const struct term *term = branch_condition(search->values, branch);
    return term ? push(search, (struct goal){term, truth, branch->opening.whole, NULL, chain, next}) : next;
}

static const struct goal *push_branch(struct search *search, const struct branch *branch, unsigned chain,
                                      const struct goal *next)
{
    for (; real_branch(branch); branch = branch->parent) {
        next = push_condition(search, branch, true, chain, next);
        for (const struct branch *earlier = branch->previous; earlier; earlier = earlier->previous)
            next = push_condition(search, earlier, false, chain, next);
    }
    return next;
}

static const struct branch *first_that_is(struct macro_values *values, const GPtrArray *branches, bool on)
{
    for (guint i = 0; branches && i < branches->len; i++) {
        if (branch_is_on(values, branches->pdata[i]) == on)
            return branches->pdata[i];
    }
    return NULL;
}

static bool is_met(struct search *search, const struct goal *goal)
{
    return (value_of_term(search->values, goal->term, goal->where) != 0) == goal->truth;
}

static bool try_setting(struct search *search, const struct goal *goal, struct setting setting)
{
    GArray *settings = search->values->settings;
    g_array_append_val(settings, setting);
    if (is_met(search, goal) && reach(search, goal->next))
        return true;
    g_array_set_size(settings, settings->len - 1);
    return false;
}

static bool try_value(struct search *search, const struct goal *goal, struct setting setting, int64_t value)
{
    setting.value = arena_printf(search->values->arena, "%" PRId64, value);
    return try_setting(search, goal, setting);
}

/* The values that the test compares with, and their neighbours. */
static bool try_values_in(struct search *search, const struct goal *goal, struct setting setting,
                          const struct term *term)
{
    if (term->kind != TERM_NUMBER && (term->kind != TERM_NAME || g_str_equal(term->name, setting.name))) {
        for (size_t i = 0; i < G_N_ELEMENTS(term->operands) && term->operands[i]; i++) {
            if (try_values_in(search, goal, setting, term->operands[i]))
                return true;
        }
        return false;
    }
    int64_t value = CLAMP(value_of_term(search->values, term, goal->where), INT64_MIN + 1, INT64_MAX - 1);
    return try_value(search, goal, setting, value) || try_value(search, goal, setting, value + 1) ||
           try_value(search, goal, setting, value - 1);
}

static bool try_flags(struct search *search, const struct goal *goal, struct setting setting)
{
    if (goal->term->kind == TERM_DEFINED && !goal->truth)
        return try_setting(search, goal, setting);
    /* A macro that is tested by name alone may also size an array, so 1 is better than nothing. */
    if (goal->term->kind == TERM_DEFINED || goal->term->kind == TERM_NAME)
        return try_value(search, goal, setting, goal->truth) ||
               (goal->lever && try_value(search, goal, setting, !goal->truth));
    return try_values_in(search, goal, setting, goal->term) || try_value(search, goal, setting, 1) ||
           try_value(search, goal, setting, 0);
}

/* Turns off the branch of a line, by its own condition or by an alternative before it. */
static bool try_without(struct search *search, const struct goal *goal, const struct branch *branch)
{
    for (const struct branch *at = branch; real_branch(at); at = at->previous) {
        const struct goal *first = push_condition(search, at, at != branch, goal->chain + 1, goal->next);
        if (first != goal->next && reach(search, first))
            return true;
    }
    return false;
}

static bool try_definitions(struct search *search, const struct goal *goal, const char *name)
{
    const GPtrArray *definitions = definitions_named(search->values, name);
    FOR_EACH(const struct definition_line *, definition, definitions) {
        static const struct term nothing = {.kind = TERM_NUMBER};
        const struct branch *branch = definition->line->branch;
        struct goal then = *goal;
        then.lever = definition->value ? definition->value : &nothing;
        then.chain++;
        if (reach(search, push_branch(search, branch, then.chain, push(search, then))) ||
            (branch_is_on(search->values, branch) && try_without(search, goal, branch)))
            return true;
    }
    return false;
}

static bool try_macro(struct search *search, const struct goal *goal, const char *name)
{
    const struct branch_problem *problem = search->problem;
    struct macro_values *values = search->values;
    if ((problem->fixed && g_hash_table_contains(problem->fixed, name)) ||
        (!setting_named(values, name) && values->sources.outside_value(name, values->sources.data)))
        return false;
    return (goal->chain < LONGEST_CHAIN && try_definitions(search, goal, name)) ||
           try_flags(search, goal, (struct setting){.name = name}) ||
           (problem->licence >= LICENCE_FORCE && definitions_named(values, name)->len > 0 &&
            try_flags(search, goal, (struct setting){.name = name, .is_forced = true}));
}

static bool try_macros_in(struct search *search, const struct goal *goal, const struct term *lever)
{
    if (lever->kind == TERM_NAME || lever->kind == TERM_DEFINED)
        return try_macro(search, goal, lever->name);
    for (size_t i = 0; i < G_N_ELEMENTS(lever->operands) && lever->operands[i]; i++) {
        if (try_macros_in(search, goal, lever->operands[i]))
            return true;
    }
    return false;
}

/* Whether taking the term as true or false would go against neither a number nor a macro that is fixed. */
static bool is_open(struct search *search, const struct term *term, struct span where)
{
    struct macro_values *values = search->values;
    g_autoptr(GPtrArray) names = values->consulted = g_ptr_array_new();
    value_of_term(values, term, where);
    values->consulted = NULL;
    FOR_EACH(const char *, name, names) {
        if (search->problem->fixed && g_hash_table_contains(search->problem->fixed, name))
            return false;
    }
    return names->len > 0 || term->kind == TERM_OPAQUE ||
           (term->operands[0] && is_open(search, term->operands[0], where));
}

static bool try_test(struct search *search, const struct goal *goal)
{
    if (goal->lever)
        return try_macros_in(search, goal, goal->lever);
    if (try_macros_in(search, goal, goal->term))
        return true;
    if (search->problem->licence < LICENCE_OPAQUE || goal->chain > 0 ||
        !is_open(search, goal->term, goal->where))
        return false;
    struct setting setting = {opaque_name_of(search->values, goal->term), goal->truth ? "1" : "0",
                              .is_opaque = true};
    return !setting_named(search->values, setting.name) && try_setting(search, goal, setting);
}

static bool try_operands(struct search *search, const struct goal *goal)
{
    struct goal first = *goal;
    struct goal second = *goal;
    first.term = goal->term->operands[0];
    second.term = goal->term->operands[1];
    if (goal->term->kind == TERM_NOT) {
        first.truth = !goal->truth;
        return reach(search, &first);
    }
    if ((goal->term->kind == TERM_AND) == goal->truth) {
        first.next = &second;
        return reach(search, &first);
    }
    /* Either will do, and one that holds already needs no setting. */
    return is_met(search, &second) ? reach(search, &second) || reach(search, &first)
                                   : reach(search, &first) || reach(search, &second);
}

/* A later setting may have undone an earlier goal, or turned on what must stay off. */
static bool conclude(struct search *search)
{
    struct macro_values *values = search->values;
    const struct branch_problem *problem = search->problem;
    if (!branch_is_on(values, problem->wanted) || first_that_is(values, problem->kept_on, false))
        return false;
    const struct branch *unwanted = first_that_is(values, problem->kept_off, true);
    if (!unwanted || search->repairs == MOST_REPAIRS)
        return !unwanted && values->steps_left > 0;
    search->repairs++;
    bool is_repaired = try_without(search, &(struct goal){0}, unwanted);
    search->repairs--;
    return is_repaired;
}

static bool reach(struct search *search, const struct goal *goal)
{
    if (search->depth >= DEEPEST_GOAL)
        search->values->steps_left = 0;
    if (search->values->steps_left == 0)
        return false;
    search->depth++;
    bool is_reached = false;
    if (!goal)
        is_reached = conclude(search);
    else if (goal->term->kind == TERM_NOT || goal->term->kind == TERM_AND || goal->term->kind == TERM_OR)
        is_reached = try_operands(search, goal);
    else
        is_reached = is_met(search, goal) ? reach(search, goal->next) : try_test(search, goal);
    search->depth--;
    return is_reached;
}

enum solution solve_branch(struct macro_values *values, const struct branch_problem *problem)
{
    struct search search = {values, problem, arena_new(), 0, 0};
    values->steps_left = MOST_STEPS;
    bool is_solved = reach(&search, push_branch(&search, problem->wanted, 0, NULL));
    bool has_given_up = values->steps_left == 0;
    values->steps_left = MOST_STEPS;
    arena_free(search.arena);
    if (is_solved)
        return SOLUTION_FOUND;
    return has_given_up ? SOLUTION_TOO_HARD : SOLUTION_NONE;
}
