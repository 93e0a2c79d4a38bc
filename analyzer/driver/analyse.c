#include "driver/analyse.h"

#include "analysis/lost_values.h"
#include "base/each.h"
#include "lex/coroutine_text.h"
#include "refactor/offer.h"
#include "rules/lint.h"

static const struct function *function_of(const struct unit *unit, const struct problem *problem)
{
    for (guint i = 0; !problem->function && i < unit->functions->len; i++) {
        const struct function *function = unit->functions->pdata[i];
        if (span_contains(function->extent, problem->span))
            return function;
    }
    return problem->function;
}

static void add_incomplete(struct report *report, const struct unit *unit, const struct problem *problem,
                           bool in_coroutine)
{
    struct span span = problem->span;
    struct incomplete *entry = report_add_incomplete(
        report, span.source ? span.source->path : unit->path,
        span.source ? source_position(span.source, span.begin).line : 1, problem->reason, in_coroutine);
    if (problem->kind == PROBLEM_SETUP)
        return;
    const struct function *function = function_of(unit, problem);
    entry->has_stand_ins = problem->kind == PROBLEM_MISSING_HEADER && unit->language != LANGUAGE_SAFEC;
    entry->is_included = !g_str_equal(entry->file, unit->path);
    if (problem->text)
        report_identify_incomplete(report, entry, problem->text->name ? problem->text->name : "a coroutine",
                                   problem->text->extent);
    else if (function)
        report_identify_incomplete(report, entry, function->title, function->extent);
    else if (span.source || unit->source)
        report_identify_incomplete(report, entry, NULL,
                                   span.source ? span : (struct span){unit->source, 0, 0});
    else
        report_identify_file(report, entry);
}

static bool is_wanted(const struct rule *rule, const struct analysis_options *options)
{
    return !rule->off_by_default ||
           (options->optional_rules && g_strv_contains(options->optional_rules, rule->id));
}

static void list_suspensions(struct lint *lint, const struct coroutine *coroutine,
                             struct coroutine_entry *entry)
{
    struct arena *arena = lint->report->arena;
    GHashTable *live = variables_live_at_points(lint->program, coroutine);
    FOR_EACH(const struct point *, point, coroutine->points) {
        struct suspension_entry suspension = {report_locate(lint->report, point->span), arena_list(arena)};
        FOR_EACH(const struct variable *, variable, (GPtrArray *)g_hash_table_lookup(live, point))
            g_ptr_array_add(suspension.live_names, (void *)arena_string(arena, variable->name));
        g_array_append_val(entry->suspensions, suspension);
    }
}

static struct coroutine_entry *list_coroutine(const struct lint *lint, const struct function *function,
                                              guint points)
{
    struct coroutine_entry *entry = report_add_coroutine(
        lint->report, function->span.source->path,
        source_position(function->span.source, function->span.begin).line, function->title, points);
    entry->has_stand_ins = function->has_stand_ins;
    FOR_EACH(const struct problem *, problem, lint->program->unit->problems) {
        if (entry->has_stand_ins && problem->kind == PROBLEM_MISSING_HEADER && problem->subject)
            report_add_once(lint->report, entry->missing_headers, problem->subject);
    }
    return entry;
}

struct tally {
    guint explained, unexplained;
};

static struct tally count_problems(const struct lint *lint, const struct function *function)
{
    struct tally tally = {0};
    FOR_EACH(const struct problem *, problem, lint->program->unit->problems) {
        if (problem->function == function)
            (*(g_hash_table_contains(lint->explained, problem) ? &tally.explained : &tally.unexplained))++;
    }
    return tally;
}

/* A damaged function is either accounted for by findings, or reported as not read. */
static void account_for_damage(struct lint *lint, struct function *function, const GPtrArray *coroutines)
{
    struct unit *unit = lint->program->unit;
    struct tally tally = count_problems(lint, function);
    const struct coroutine *coroutine = coroutines->len > 0 ? coroutines->pdata[0] : NULL;
    if (tally.explained > 0 && tally.unexplained == 0)
        list_coroutine(lint, function, coroutine ? coroutine->points->len : 0);
    FOR_EACH(struct problem *, problem, unit->problems)
        problem->in_coroutine |= problem->function == function && coroutine;
    if (tally.explained + tally.unexplained == 0)
        unit_add_problem(
            unit, function->span, coroutine != NULL,
            "'%s' uses something that does not compile; correct the file's other errors, or give its "
            "compiler flags with -p or after --",
            function->title);
}

static void run_rules(struct lint *lint, struct function *function, const GPtrArray *coroutines,
                      const struct analysis_options *options)
{
    lint->function = function;
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        lint->rule = *rule;
        if (!is_wanted(*rule, options))
            continue;
        if ((*rule)->check_function)
            (*rule)->check_function(lint, function);
        for (guint i = 0; (*rule)->check_coroutine && !function->is_damaged && i < coroutines->len; i++)
            (*rule)->check_coroutine(lint, coroutines->pdata[i]);
    }
}

static void analyse_function(struct lint *lint, struct function *function,
                             const struct analysis_options *options)
{
    struct unit *unit = lint->program->unit;
    const GPtrArray *coroutines = coroutines_of(lint->program, function);
    run_rules(lint, function, coroutines, options);
    if (function->is_damaged) {
        account_for_damage(lint, function, coroutines);
        return;
    }
    FOR_EACH(const struct coroutine *, coroutine, coroutines) {
        struct coroutine_entry *entry = list_coroutine(lint, function, coroutine->points->len);
        if (options->with_suspensions)
            list_suspensions(lint, coroutine, entry);
    }
    if (coroutines->len == 0 && resumes_by_longjmp(function))
        unit_add_problem(unit, function->span, true,
                         "'%s' resumes through setjmp and longjmp, which cannot be analysed; check it in its "
                         "library's switch or goto flavour",
                         function->title);
}

void analyse_unit(struct unit *unit, const struct analysis_options *options, struct report *report)
{
    g_autoptr(Program) program = program_new(unit, options->models);
    program->solver = options->solver;
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Report) repeats = report_new();
    struct lint lint = {.program = program,
                        .report = report,
                        .drafter = drafter_new(program, report, options->with_fixes),
                        .explained = explained,
                        .reported = reported,
                        .repeats = repeats};
    FOR_EACH(struct function *, function, unit->functions) {
        if (function->is_checked && function->span.source)
            analyse_function(&lint, function, options);
    }
    FOR_EACH(const struct problem *, problem, unit->problems) {
        if (!g_hash_table_contains(explained, problem))
            add_incomplete(report, unit, problem,
                           problem->in_coroutine ||
                               (problem->function && problem->function->shows_coroutine));
    }
}
