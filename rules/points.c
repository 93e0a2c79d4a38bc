/* The numbers of a coroutine's resume points. */
#include "refactor/offer.h"
#include "rules/examples.h"
#include "rules/lint.h"

#include <inttypes.h>

enum { MOST_POINTS = 32 };

/* The n of ASYNC_BEGIN, or -1 if it is not a plain number. */
static int64_t declared_count(const struct coroutine *coroutine)
{
    const struct node *begin = coroutine->dispatch;
    bool is_known = coroutine->mechanism == MECHANISM_ASYNC && begin && (begin->flags & FLAG_CONSTANT);
    return is_known ? begin->value : -1;
}

/* The compiler drops the code around a repeated label, so its error is all there is to go by. */
static void explain_duplicate_labels(struct lint *lint, struct function *function)
{
    FOR_EACH(const struct problem *, problem, lint->program->unit->problems) {
        if (problem->function != function || problem->kind != PROBLEM_DUPLICATE_POINT ||
            !problem->span.source)
            continue;
        const struct source *source = problem->span.source;
        bool shares_line =
            problem->related.source == source && source_position(source, problem->related.begin).line ==
                                                     source_position(source, problem->span.begin).line;
        struct finding *finding = lint_report(lint, problem->span, first_word(lint, problem->span),
                                              "has the same resume point as an earlier suspension");
        if (!span_equal(problem->related, problem->span))
            lint_note(lint, finding, problem->related, "the point is first used here");
        lint_help(lint, finding,
                  shares_line ? "put each suspension on a line of its own, since the line is its number"
                              : "give each suspension a number of its own");
        offer_own_line(lint->drafter, finding, lint->function, problem->span, problem->related);
        lint_explain(lint, finding, problem);
    }
}

static void check_duplicates(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    FOR_EACH(struct point *, point, coroutine->points) {
        if (!point->has_number || coroutine->mechanism == MECHANISM_POLL_STATUS)
            continue;
        const struct point *first = g_hash_table_lookup(firsts, &point->number);
        if (!first) {
            g_hash_table_insert(firsts, &point->number, point);
            continue;
        }
        struct finding *finding = lint_report(lint, point->span, point_name(lint, point),
                                              "uses point %" PRId64 " a second time", point->number);
        lint_note(lint, finding, first->span, "the point is first used here");
        lint_help(lint, finding, "give each suspension a number of its own");
        offer_renumbering(lint->drafter, finding, coroutine);
    }
}

static bool is_in_goto_table(struct function *function, const char *label)
{
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        const struct node *owner = node->kind == NODE_GOTO ? node_ancestor(node, NODE_SWITCH) : NULL;
        if (owner && same_expansion(owner, node) && (!node->name || g_strcmp0(node->name, label) == 0))
            return true;
    }
    return false;
}

static void explain_missing_labels(struct lint *lint, struct function *function)
{
    FOR_EACH(const struct problem *, problem, lint->program->unit->problems) {
        if (problem->function != function || problem->kind != PROBLEM_MISSING_LABEL ||
            !function->shows_coroutine || !is_in_goto_table(function, problem->subject))
            continue;
        struct finding *finding = lint_report(lint, problem->span, first_word(lint, problem->span),
                                              "declares a point that is never awaited");
        lint_help(lint, finding, "number the awaits from 1 without gaps, and declare that many");
        lint_explain(lint, finding, problem);
    }
}

static bool lacks_header(const struct unit *unit)
{
    FOR_EACH(const struct problem *, problem, unit->problems) {
        if (problem->kind == PROBLEM_MISSING_HEADER)
            return true;
    }
    return false;
}

static void check_missing(struct lint *lint, const struct coroutine *coroutine)
{
    int64_t count = declared_count(coroutine);
    /* A macro of a missing header may hold the await. */
    if (count > MOST_POINTS || lacks_header(lint->program->unit))
        return;
    bool is_used[MOST_POINTS + 1] = {0};
    unsigned unreadable = 0;
    FOR_EACH(const struct point *, point, coroutine->points) {
        unreadable += !point->has_number;
        if (point->has_number && point->number >= 1 && point->number <= count)
            is_used[point->number] = true;
    }
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned missing = 0;
    for (int number = 1; number <= count; number++) {
        if (!is_used[number])
            g_string_append_printf(list, "%s%d", missing++ > 0 ? ", " : "", number);
    }
    /* An await whose number cannot be read has a finding of its own, and is probably the missing one. */
    if (missing <= unreadable)
        return;
    struct finding *finding =
        lint_report(lint, coroutine->dispatch->span, first_word(lint, coroutine->dispatch->span),
                    missing == 1 ? "declares point %s, which is never awaited"
                                 : "declares points %s, which are never awaited",
                    list->str);
    lint_help(lint, finding, "number the awaits from 1 without gaps, and declare that many");
    offer_renumbering(lint->drafter, finding, coroutine);
}

static void report_unreadable(struct lint *lint, const struct coroutine *coroutine, const struct node *node)
{
    struct finding *finding =
        lint_report(lint, node->span, first_word(lint, node->span), "needs a plain decimal number, not '%s'",
                    node->name ? node->name : "");
    lint_help(lint, finding,
              "write the number itself, or a macro that expands to it: it becomes part of a label");
    offer_renumbering(lint->drafter, finding, coroutine);
}

static void check_declared_count(struct lint *lint, const struct coroutine *coroutine,
                                 const struct node *begin)
{
    if (!(begin->flags & FLAG_CONSTANT)) {
        report_unreadable(lint, coroutine, begin);
    } else if (begin->value > MOST_POINTS) {
        struct finding *finding =
            lint_report(lint, begin->span, first_word(lint, begin->span),
                        "declares %" PRId64 " points, and the most is %d", begin->value, MOST_POINTS);
        lint_help(lint, finding, "move some of the awaits into a child coroutine");
        offer_renumbering(lint->drafter, finding, coroutine);
    }
}

static void report_missing_case(struct lint *lint, const struct point *point)
{
    bool overflows = point->number == (point->entry ? point->entry : point->label)->value;
    struct finding *finding =
        lint_report(lint, point->span, point_name(lint, point), "saves point %" PRId64 ", %s", point->number,
                    overflows ? "which does not fit in the state" : "which has no case");
    if (point->is_by_hand && !overflows)
        lint_note(lint, finding, point->label->span, "the case after it is %" PRId64, point->label->value);
    lint_help(lint, finding,
              overflows ? "give the state a wider type"
                        : "save the number of the case at which the coroutine goes on");
}

static void check_range(struct lint *lint, const struct coroutine *coroutine)
{
    bool is_async = coroutine->mechanism == MECHANISM_ASYNC;
    int64_t count = declared_count(coroutine);
    if (is_async && coroutine->dispatch)
        check_declared_count(lint, coroutine, coroutine->dispatch);
    FOR_EACH(const struct point *, point, coroutine->points) {
        bool is_unknown = is_async ? point->number < 1 || (count >= 0 && point->number > count)
                                   : coroutine->mechanism == MECHANISM_GOTO_TABLE && !point->entry;
        if (is_async && !point->has_number) {
            report_unreadable(lint, coroutine, point->label);
        } else if (point->lacks_case) {
            report_missing_case(lint, point);
        } else if (is_unknown) {
            struct finding *finding =
                lint_report(lint, point->span, point_name(lint, point),
                            "uses point %" PRId64 ", at which the coroutine cannot resume", point->number);
            if (coroutine->dispatch)
                lint_note(lint, finding, head_of(coroutine->dispatch), "the points are declared here");
            lint_help(lint, finding, "number the awaits from 1 without gaps, and declare that many");
            offer_renumbering(lint->drafter, finding, coroutine);
        }
    }
}

/* A mistyped number also leaves a label missing, which damages a goto table but hides none of its points. */
static void check_range_despite_labels(struct lint *lint, struct function *function)
{
    bool lacks_label = false;
    FOR_EACH(const struct problem *, problem, lint->program->unit->problems) {
        if (problem->function == function && problem->kind == PROBLEM_OTHER)
            return;
        lacks_label |= problem->function == function && problem->kind == PROBLEM_MISSING_LABEL;
    }
    const GPtrArray *coroutines = coroutines_of(lint->program, function);
    FOR_EACH(const struct coroutine *, coroutine, coroutines) {
        if (lacks_label && coroutine->mechanism == MECHANISM_GOTO_TABLE)
            check_range(lint, coroutine);
    }
}

#define YIELDS(count, first, second) \
    C_JOB("") \
    C_POLL("    ASYNC_BEGIN(self->state, " #count ");\n" \
           "    ASYNC_YIELD(" #first ");\n" \
           "    ASYNC_YIELD(" #second ");\n" \
           "    ASYNC_RETURN(42);\n" \
           "    ASYNC_END;\n")

const struct rule rule_duplicate_point = {
    .id = "duplicate-point",
    .severity = SEVERITY_ERROR,
    .summary = "Two suspensions have the same resume point.",
    .why =
        "The saved number is all that tells the next poll where to go on, so it cannot stand for two places. "
        "Libraries that number their points by line have this fault when two suspensions share a line, or one macro.",
    .ignore_when = "Never: the code does not compile, or resumes at the wrong place.",
    .example = {LANGUAGE_C, YIELDS(1, 1, 1), YIELDS(2, 1, 2)},
    .check_coroutine = check_duplicates,
    .check_function = explain_duplicate_labels,
};

const struct rule rule_missing_point = {
    .id = "missing-point",
    .severity = SEVERITY_ERROR,
    .summary = "A declared resume point is never awaited.",
    .why =
        "`ASYNC_BEGIN(state, n)` jumps to a label for each number from 1 to n, and only an await makes that label. "
        "The compiler's message names the label, not the number.",
    .ignore_when = "Never: the code does not compile.",
    .example = {LANGUAGE_C, YIELDS(3, 1, 3), YIELDS(2, 1, 2)},
    .check_coroutine = check_missing,
    .check_function = explain_missing_labels,
};

const struct rule rule_point_out_of_range = {
    .id = "point-out-of-range",
    .severity = SEVERITY_ERROR,
    .summary = "An await's number is not one that the coroutine declares.",
    .why =
        "The dispatch knows the numbers 1 to n, and n is at most 32. In SafeC an await with another number compiles, "
        "and the next poll panics or starts afresh.\n\n"
        "The number becomes part of a label, so after macro expansion it must be a plain decimal: `(1)`, `01`, `1U` "
        "and enumerators do not work.\n\n"
        "With other libraries, a point is reported if the number that it saves has no `case`, or does not fit in the "
        "state, as line 300 does not in eight bits.",
    .ignore_when = "Never: the coroutine cannot resume there.",
    .example = {LANGUAGE_C, YIELDS(1, 1, 2), YIELDS(2, 1, 2)},
    .check_coroutine = check_range,
    .check_function = check_range_despite_labels,
};
