#include "driver/verdict.h"

#include "base/each.h"

/* Fixes move lines and rename things, so reports are compared by counts. */

static GHashTable *counts_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int count_of(GHashTable *counts, const char *key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
}

/* Takes the key, and gives its new count. */
static int add(GHashTable *counts, char *key, int amount)
{
    int count = count_of(counts, key) + amount;
    g_hash_table_insert(counts, key, GINT_TO_POINTER(count));
    return count;
}

static char *place_key(const char *file, const char *function)
{
    return g_strconcat(function, "\n", file, NULL);
}

static char *finding_key(const struct finding *finding)
{
    return g_strconcat(finding->rule, "\n", finding->function, "\n", finding->location.file, NULL);
}

static char *unread_key(const struct incomplete *entry)
{
    return place_key(entry->file, entry->in_coroutine ? "coroutine" : "");
}

static bool has_more_unread(const struct report *before, const struct report *after)
{
    g_autoptr(GHashTable) allowed = counts_new();
    FOR_EACH(const struct incomplete *, entry, before->incomplete)
        add(allowed, unread_key(entry), 1);
    FOR_EACH(const struct incomplete *, entry, after->incomplete) {
        if (add(allowed, unread_key(entry), -1) < 0)
            return true;
    }
    return after->coroutines->len < before->coroutines->len;
}

static void count_errors(GHashTable *errors, const struct report *report, int amount)
{
    FOR_EACH(const struct finding *, finding, report->findings) {
        if (!finding->explained_error)
            continue;
        add(errors, place_key(finding->location.file, finding->function), amount);
        add(errors, place_key(finding->location.file, ""), amount);
    }
}

/* A function that did not compile was not fully checked, so what shows once it does is not the fix's doing.
 */
static bool was_hidden(GHashTable *errors_cured, const struct finding *finding)
{
    g_autofree char *place = place_key(finding->location.file, finding->function);
    return !finding->explained_error && count_of(errors_cured, place) > 0;
}

const char *fix_objection(const struct report *before, const GPtrArray *fixed, const struct report *after)
{
    if (has_more_unread(before, after))
        return "the fixed code could not be read";
    g_autoptr(GHashTable) errors_cured = counts_new();
    count_errors(errors_cured, before, 1);
    count_errors(errors_cured, after, -1);

    g_autoptr(GHashTable) allowed = counts_new();
    g_autoptr(GHashTable) targets = counts_new();
    FOR_EACH(const struct finding *, finding, before->findings)
        add(allowed, finding_key(finding), 1);
    FOR_EACH(const struct finding *, finding, fixed) {
        add(allowed, finding_key(finding), -1);
        add(targets, finding_key(finding), 1);
    }
    FOR_EACH(const struct finding *, finding, after->findings) {
        if (add(allowed, finding_key(finding), -1) >= 0 || was_hidden(errors_cured, finding))
            continue;
        g_autofree char *key = finding_key(finding);
        return count_of(targets, key) > 0 ? "the finding would remain" : "it would cause another finding";
    }
    return NULL;
}
