#include "driver/check.h"

#include "base/each.h"
#include "driver/choices.h"
#include "driver/configurations.h"

struct check {
    struct loader *loader;
    const struct load_request *request;
    const struct analysis_options *options;
    struct unit *first;
    struct planner *planner;
    struct choices *choices;
    struct report *report;
    GHashTable *findings; /* the keys of those in the report */
};

static bool has_news(const struct check *check, const struct report *part)
{
    FOR_EACH(const struct finding *, finding, part->findings) {
        g_autofree char *key = finding_key(finding);
        if (!g_hash_table_contains(check->findings, key))
            return true;
    }
    FOR_EACH(const struct incomplete *, entry, part->incomplete) {
        if (entry->in_coroutine && !entry->is_included)
            return true;
    }
    return choices_may_be_settled_by(check->choices, part);
}

static void take_coroutine(struct report *report, const struct coroutine_entry *entry)
{
    struct coroutine_entry *kept = NULL;
    FOR_EACH(struct coroutine_entry *, other, report->coroutines) {
        if (other->line == entry->line && g_str_equal(other->file, entry->file) &&
            g_str_equal(other->name, entry->name))
            kept = other;
    }
    if (!kept)
        kept = report_add_coroutine(report, entry->file, entry->line, entry->name, 0);
    kept->points = MAX(kept->points, entry->points);
    kept->has_stand_ins |= entry->has_stand_ins;
    report_add_new_suspensions(report, kept, entry);
    report_add_new_readings(report, kept, entry);
}

static void name_configuration(struct report *report, const char *name)
{
    FOR_EACH(struct coroutine_entry *, entry, report->coroutines)
        report_add_once(report, entry->configurations, name);
}

static void take_part(const struct check *check, const struct configuration *configuration,
                      const struct report *part)
{
    struct report *report = check->report;
    FOR_EACH(const struct finding *, finding, part->findings) {
        if (!g_hash_table_add(check->findings, finding_key(finding)))
            continue;
        struct finding *copy = report_copy_finding(report, finding);
        struct note note = {copy->location,
                            arena_printf(report->arena, CONFIGURATION_NOTE "%s", configuration->name)};
        g_array_prepend_val(copy->notes, note);
    }
    FOR_EACH(const struct coroutine_entry *, entry, part->coroutines)
        take_coroutine(report, entry);
    /* What else fails under settings that were made up says nothing about the project. */
    for (guint i = 0; !configuration->first && i < part->incomplete->len; i++)
        report_copy_incomplete(report, part->incomplete->pdata[i]);
}

/*
 * Joined settings save parses, but no build may have them all: two boards' blocks can declare the same local.
 * So only a clean result counts, and anything else is looked at again with fewer settings.
 */
static void check_configuration(const struct check *check, const struct configuration *configuration,
                                bool is_combined)
{
    struct load_request request = *check->request;
    request.configuration = configuration;
    g_autoptr(Unit) unit = loader_load(check->loader, &request);
    g_autoptr(Report) part = report_new();
    analyse_unit(unit, check->options, part);
    unit_depend_on(check->first, unit);
    loader_projects(check->loader, check->first, check->request);
    if (is_combined && has_news(check, part)) {
        planner_split_last(check->planner);
        return;
    }
    choices_note(check->choices, unit, part, !configuration->first);
    planner_note(check->planner, unit, part);
    name_configuration(part, configuration->first ? configuration->name
                                                  : check->first->build_names->pdata[configuration->build]);
    take_part(check, configuration, part);
}

static void check_other_configurations(struct loader *loader, const struct load_request *request,
                                       const struct analysis_options *options, struct unit *first,
                                       struct choices *choices, struct report *report)
{
    g_autoptr(Planner) planner = planner_new(loader, request, first);
    g_autoptr(GHashTable) findings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const struct check check = {loader, request, options, first, planner, choices, report, findings};
    planner_note(planner, first, report);
    FOR_EACH(const struct finding *, finding, report->findings)
        g_hash_table_add(findings, finding_key(finding));
    for (guint build = 1; build < first->build_names->len; build++) {
        g_autofree char *name = g_strconcat("of ", first->build_names->pdata[build], NULL);
        check_configuration(&check, &(struct configuration){.name = name, .build = build}, false);
    }
    bool is_combined = false;
    for (const struct configuration *next; (next = planner_next(planner, &is_combined));)
        check_configuration(&check, next, is_combined);
    planner_finish(planner, report);
    choices_drop_cured(choices, report);
}

struct unit *check_file(struct loader *loader, const struct load_request *request,
                        const struct analysis_options *given, struct summary_store *store,
                        struct report *report)
{
    struct unit *first = loader_load(loader, request);
    struct project_linker *linker = project_linker_new(loader, request, given->models, store);
    struct analysis_options options = *given;
    options.solver = project_linker_solver(linker);
    analyse_unit(first, &options, report);
    loader_projects(loader, first, request);
    name_configuration(report, first->build_names->len > 0 ? first->build_names->pdata[0] : "default");
    g_autoptr(Choices) choices = choices_new(first->source);
    choices_note(choices, first, report, first->build_names->len > 0);
    if (!options.first_configuration_only || choices_are_open(choices))
        check_other_configurations(loader, request, &options, first, choices, report);
    project_linker_finish(linker, first);
    return first;
}
