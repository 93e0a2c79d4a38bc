#include "driver/merge.h"

#include "base/arena.h"
#include "base/each.h"

#include <string.h>

struct merger {
    struct report *report;
    GTree *findings; /* sets of what the report holds */
    GTree *coroutines;
    GTree *incomplete;
};

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int first_difference(const int *orders, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (orders[i] != 0)
            return orders[i];
    }
    return 0;
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    const int orders[] = {
        strcmp(a->location.file, b->location.file),
        compare_numbers(a->location.begin.line, b->location.begin.line),
        compare_numbers(a->location.begin.column, b->location.begin.column),
        strcmp(a->rule, b->rule),
        strcmp(a->function, b->function),
        strcmp(a->subject, b->subject),
        strcmp(a->message, b->message),
    };
    return first_difference(orders, G_N_ELEMENTS(orders));
}

static int compare_coroutines(const void *left, const void *right)
{
    const struct coroutine_entry *a = left;
    const struct coroutine_entry *b = right;
    const int orders[] = {strcmp(a->file, b->file), compare_numbers(a->line, b->line),
                          strcmp(a->name, b->name)};
    return first_difference(orders, G_N_ELEMENTS(orders));
}

static int compare_incomplete(const void *left, const void *right)
{
    const struct incomplete *a = left;
    const struct incomplete *b = right;
    const int orders[] = {strcmp(a->file, b->file), compare_numbers(a->line, b->line),
                          strcmp(a->reason, b->reason)};
    return first_difference(orders, G_N_ELEMENTS(orders));
}

static int compare_skipped(const void *left, const void *right)
{
    const struct skipped *a = left;
    const struct skipped *b = right;
    const int orders[] = {strcmp(a->file, b->file), compare_numbers(a->line, b->line)};
    return first_difference(orders, G_N_ELEMENTS(orders));
}

struct merger *merger_new(void)
{
    struct merger *merger = g_new0(struct merger, 1);
    merger->report = report_new();
    merger->findings = g_tree_new(compare_findings);
    merger->coroutines = g_tree_new(compare_coroutines);
    merger->incomplete = g_tree_new(compare_incomplete);
    return merger;
}

void merger_free(struct merger *merger)
{
    g_tree_unref(merger->findings);
    g_tree_unref(merger->coroutines);
    g_tree_unref(merger->incomplete);
    g_clear_pointer(&merger->report, report_free);
    g_free(merger);
}

static void add_finding(struct merger *merger, const struct finding *finding)
{
    struct finding *kept = g_tree_lookup(merger->findings, finding);
    if (!kept) {
        kept = report_copy_finding(merger->report, finding);
        g_tree_insert(merger->findings, kept, kept);
    } else if (!kept->explained_error) {
        kept->explained_hash = arena_string(merger->report->arena, finding->explained_hash);
        kept->explained_error = arena_string(merger->report->arena, finding->explained_error);
    }
}

static void add_coroutine(struct merger *merger, const struct coroutine_entry *entry)
{
    struct coroutine_entry *kept = g_tree_lookup(merger->coroutines, entry);
    if (!kept) {
        kept = report_add_coroutine(merger->report, entry->file, entry->line, entry->name, 0);
        kept->has_stand_ins = true;
        g_tree_insert(merger->coroutines, kept, kept);
    }
    /* A header's coroutine was read in full if any of its includers could do so. */
    kept->has_stand_ins &= entry->has_stand_ins;
    report_add_new_readings(merger->report, kept, entry);
    kept->points = MAX(kept->points, entry->points);
}

static void add_incomplete(struct merger *merger, const struct incomplete *entry)
{
    struct incomplete *kept = g_tree_lookup(merger->incomplete, entry);
    if (!kept) {
        kept = report_copy_incomplete(merger->report, entry);
        g_tree_insert(merger->incomplete, kept, kept);
    }
    kept->in_coroutine |= entry->in_coroutine;
}

void merger_add(struct merger *merger, const struct report *part)
{
    FOR_EACH(const struct finding *, finding, part->findings)
        add_finding(merger, finding);
    FOR_EACH(const struct coroutine_entry *, entry, part->coroutines)
        add_coroutine(merger, entry);
    FOR_EACH(const struct incomplete *, entry, part->incomplete)
        add_incomplete(merger, entry);
    FOR_EACH(const struct skipped *, entry, part->skipped)
        report_add_skipped(merger->report, *entry);
}

struct report *merger_finish(struct merger *merger)
{
    report_sort(merger->report);
    return g_steal_pointer(&merger->report);
}

static int compare_elements(const void *left, const void *right, void *comparison)
{
    const GCompareFunc *compare = comparison;
    return (*compare)(*(void *const *)left, *(void *const *)right);
}

static void sort_list(GPtrArray *list, GCompareFunc compare)
{
    g_ptr_array_sort_with_data(list, compare_elements, (void *)&compare);
}

void report_sort(struct report *report)
{
    sort_list(report->findings, compare_findings);
    sort_list(report->coroutines, compare_coroutines);
    sort_list(report->incomplete, compare_incomplete);
    sort_list(report->skipped, compare_skipped);

    struct incomplete *last = NULL;
    guint kept = 0;
    FOR_EACH(struct incomplete *, entry, report->incomplete) {
        if (last && compare_incomplete(last, entry) == 0)
            last->in_coroutine |= entry->in_coroutine;
        else
            report->incomplete->pdata[kept++] = last = entry;
    }
    g_ptr_array_set_size(report->incomplete, (gint)kept);
}
