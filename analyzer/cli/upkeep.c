#include "cli/upkeep.h"

#include "base/each.h"
#include "cli/console.h"

enum { MOST_MENTIONED = 10 };

/* The baseline's names for the files whose findings are all known. */
static GHashTable *names_checked(struct known *baseline, const struct survey *survey)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const char *, path, survey->whole)
        g_hash_table_add(names, (void *)known_name(baseline, path));
    FOR_EACH(const struct coroutine_entry *, entry, survey->report->coroutines)
        g_hash_table_add(names, (void *)known_name(baseline, entry->file));
    FOR_EACH(const struct incomplete *, entry, survey->report->incomplete) {
        if (entry->in_coroutine)
            g_hash_table_remove(names, known_name(baseline, entry->file));
    }
    return names;
}

static bool is_stale(const struct known *baseline, const struct known_finding *entry,
                     struct invocation *invocation, GHashTable *checked)
{
    if (entry->is_matched)
        return false;
    g_autofree char *path = g_canonicalize_filename(entry->file, baseline->root);
    const struct rule *rule = rule_find(entry->rule);
    const struct config *config = configs_find(invocation->configs, path, NULL);
    if (!rule || !config || !g_file_test(path, G_FILE_TEST_EXISTS) || config_excludes(config, path))
        return config != NULL;
    return g_hash_table_contains(checked, entry->file) && config_enables(config, rule);
}

void mention_stale_entries(struct known *baseline, struct invocation *invocation, const struct survey *survey)
{
    g_autoptr(GHashTable) checked = names_checked(baseline, survey);
    guint count = 0;
    FOR_EACH(const struct known_finding *, entry, baseline->findings) {
        if (is_stale(baseline, entry, invocation, checked) &&
            (++count <= MOST_MENTIONED || invocation->options->verbose))
            console_say("stale baseline entry: %s: %s for '%s'%s%s", entry->file, entry->rule, entry->subject,
                        *entry->function ? " in " : "", entry->function);
    }
    if (count > 0)
        console_say("%u stale entr%s in %s; run with --write-baseline to drop %s", count,
                    count == 1 ? "y" : "ies", invocation->options->baseline, count == 1 ? "it" : "them");
}

void renew_entries(struct known *baseline, struct invocation *invocation, const struct survey *survey)
{
    g_autoptr(Texts) texts = texts_new(invocation->overlays);
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) checked = names_checked(baseline, survey);
    known_match(baseline, survey->report, texts, matched);
    guint kept = 0;
    FOR_EACH(struct known_finding *, entry, baseline->findings) {
        if (!entry->is_matched && !is_stale(baseline, entry, invocation, checked))
            baseline->findings->pdata[kept++] = entry;
    }
    g_ptr_array_set_size(baseline->findings, (gint)kept);
    if (kept > 0)
        console_say("kept %u entr%s for files or rules that this run did not check", kept,
                    kept == 1 ? "y" : "ies");
    FOR_EACH(const struct finding *, finding, survey->report->findings)
        known_add_finding(baseline, finding, texts);
}
