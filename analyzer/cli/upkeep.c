#include "cli/upkeep.h"

#include "base/arena.h"
#include "base/each.h"
#include "cli/console.h"
#include "cli/summary.h"
#include "driver/baseline.h"
#include "project/path_hints.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_MENTIONED = 10 };

/* What a survey can speak for. The sets hold the baseline's names for files. */
typedef struct reach {
    struct known *baseline;
    struct invocation *invocation;
    GHashTable *seen;       /* it was looked at, so its unread code is known */
    GHashTable *whole;      /* all its findings are known */
    GHashTable *coroutines; /* of other files: "FILE\nNAME" for each coroutine that was read */
} Reach;

static void reach_clear(struct reach *reach)
{
    g_hash_table_unref(reach->seen);
    g_hash_table_unref(reach->whole);
    g_hash_table_unref(reach->coroutines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reach, reach_clear)

static char *coroutine_key(const char *file, const char *name)
{
    return g_strconcat(file, "\n", name, NULL);
}

static struct reach reach_of(struct known *baseline, struct invocation *invocation,
                             const struct survey *survey)
{
    struct reach reach = {baseline, invocation, g_hash_table_new(g_str_hash, g_str_equal),
                          g_hash_table_new(g_str_hash, g_str_equal),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    FOR_EACH(const char *, path, invocation->files)
        g_hash_table_add(reach.seen, (void *)known_name(baseline, path));
    FOR_EACH(const char *, path, survey->whole)
        g_hash_table_add(reach.whole, (void *)known_name(baseline, path));
    FOR_EACH(const struct coroutine_entry *, entry, survey->report->coroutines) {
        const char *file = known_name(baseline, entry->file);
        /* Another shard may include the file too, and find other things in it. */
        if (invocation->options->shard_count == 1)
            g_hash_table_add(reach.seen, (void *)file);
        g_hash_table_add(reach.whole, (void *)file);
        g_hash_table_add(reach.coroutines, coroutine_key(file, entry->name));
    }
    FOR_EACH(const struct incomplete *, entry, survey->report->incomplete) {
        const char *file = known_name(baseline, entry->file);
        g_autofree char *key = coroutine_key(file, entry->name);
        if (!entry->in_coroutine)
            continue;
        g_hash_table_remove(reach.whole, file);
        g_hash_table_remove(reach.coroutines, key);
        if (!entry->hash)
            g_hash_table_remove(reach.seen, file);
    }
    return reach;
}

/* `rule_id` is NULL for an entry of unread code. */
static bool is_stale(const struct reach *reach, const char *file, const char *rule_id, bool is_known)
{
    g_autofree char *path = g_canonicalize_filename(file, reach->baseline->root);
    const struct rule *rule = rule_id ? rule_find(rule_id) : NULL;
    const struct config *config = configs_find(reach->invocation->configs, path, NULL);
    if ((rule_id && !rule) || !config || !g_file_test(path, G_FILE_TEST_EXISTS) ||
        config_excludes(config, path))
        return config != NULL;
    bool is_shared = reach->invocation->options->shard_count > 1 && is_header_path(path);
    return is_known && !is_shared && g_hash_table_contains(reach->seen, file) &&
           (!rule || config_enables(config, rule));
}

static bool is_stale_finding(const struct reach *reach, const struct known_finding *entry)
{
    g_autofree char *key = coroutine_key(entry->file, entry->function);
    return !entry->is_matched && is_stale(reach, entry->file, entry->rule,
                                          g_hash_table_contains(reach->whole, entry->file) ||
                                              g_hash_table_contains(reach->coroutines, key));
}

static bool is_stale_unread(const struct reach *reach, const struct known_unread *entry)
{
    return !entry->is_matched && is_stale(reach, entry->file, NULL, true);
}

void mention_stale_entries(const struct followed_baseline *baseline, struct invocation *invocation,
                           const struct survey *survey)
{
    g_auto(Reach) reach = reach_of(baseline->known, invocation, survey);
    guint most = invocation->options->verbose ? G_MAXUINT : MOST_MENTIONED;
    guint count = 0;
    FOR_EACH(const struct known_finding *, entry, baseline->known->findings) {
        if (is_stale_finding(&reach, entry) && ++count <= most)
            console_say("stale baseline entry: %s: %s for '%s'%s%s", entry->file, entry->rule, entry->subject,
                        *entry->function ? " in " : "", entry->function);
    }
    FOR_EACH(const struct known_unread *, entry, baseline->known->unread) {
        if (is_stale_unread(&reach, entry) && ++count <= most)
            console_say("stale baseline entry: %s: unread code%s%s", entry->file,
                        *entry->function ? " in " : "", entry->function);
    }
    if (count > 0)
        console_say("%u stale entr%s in %s; run with --write-baseline to drop %s", count,
                    count == 1 ? "y" : "ies", baseline->path, count == 1 ? "it" : "them");
}

/* Leaves the entries that the survey cannot speak for. */
static void drop_entries(struct known *baseline, struct invocation *invocation, const struct survey *survey,
                         struct texts *texts)
{
    g_auto(Reach) reach = reach_of(baseline, invocation, survey);
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    known_match(baseline, survey->report, texts, matched);
    FOR_EACH(const struct incomplete *, entry, survey->report->incomplete)
        known_match_unread(baseline, entry);
    for (guint i = baseline->findings->len; i-- > 0;) {
        const struct known_finding *entry = baseline->findings->pdata[i];
        if (entry->is_matched || is_stale_finding(&reach, entry))
            g_ptr_array_remove_index_fast(baseline->findings, i);
    }
    for (guint i = baseline->unread->len; i-- > 0;) {
        const struct known_unread *entry = baseline->unread->pdata[i];
        if (entry->is_matched || is_stale_unread(&reach, entry))
            g_ptr_array_remove_index_fast(baseline->unread, i);
    }
    guint kept = baseline->findings->len + baseline->unread->len;
    if (kept > 0)
        console_say("kept %u entr%s for files or rules that this run did not check", kept,
                    kept == 1 ? "y" : "ies");
}

/* An empty file, as from mktemp, holds nothing that could be lost. */
struct known *baseline_to_renew(const char *path, GError **error)
{
    GStatBuf status;
    bool is_new = g_stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0);
    return is_new ? baseline_new(path) : baseline_read(path, NULL, error);
}

static struct known *rewrite(const char *path, struct invocation *invocation, const struct survey *survey,
                             GError **error)
{
    g_autoptr(Known) baseline = baseline_to_renew(path, error);
    if (!baseline)
        return NULL;
    g_autoptr(Texts) texts = texts_new(invocation->overlays);
    drop_entries(baseline, invocation, survey, texts);
    known_add_report(baseline, survey->report, texts, invocation->options->strict);
    if (!baseline_write(baseline, path, error))
        return NULL;
    guint count = baseline->findings->len;
    guint unread = baseline->unread->len;
    const char *more =
        unread > 0 ? arena_printf(baseline->arena, " and %u unread place%s", unread, plural(unread)) : "";
    console_say("wrote %u finding%s%s to %s", count, plural(count), more, path);
    return g_steal_pointer(&baseline);
}

struct known *renew_baseline(const char *path, struct invocation *invocation, const struct survey *survey,
                             GError **error)
{
    /* Shards take turns from reading to writing. The lock is on the folder, since the file is replaced. */
    g_autofree char *target = real_path(path);
    g_autofree char *folder = g_path_get_dirname(target);
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    struct known *baseline = rewrite(path, invocation, survey, error);
    if (lock >= 0)
        close(lock);
    return baseline;
}
