#include "cli/since.h"

#include "base/arena.h"
#include "base/each.h"
#include "cli/console.h"
#include "cli/replay.h"
#include "driver/walk.h"
#include "project/path_hints.h"

struct comparison {
    struct invocation *invocation;
    struct snapshot *revision;
    GHashTable
        *sources; /* the files that a check of the revision would take, by their present paths -> their own */
    GHashTable *noted; /* the messages that were printed */
};

static GHashTable *new_path_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void note(GHashTable *noted, const char *message)
{
    if (g_hash_table_add(noted, g_strdup(message)))
        console_say("note: at the revision, %s; what depends on it counts as changed", message);
}

static const char *present_path(const struct snapshot *revision, const char *path)
{
    const char *present = g_hash_table_lookup(revision->renamed, path);
    return present ? present : path;
}

/* A file that was excluded, or no source, was not checked then. So all that is found in it is new. */
static void find_sources(struct comparison *comparison)
{
    struct configs *configs = comparison->invocation->configs;
    g_autoptr(GHashTable) found = new_path_set();
    snapshot_find_sources(comparison->revision, comparison->revision->root, configs, found);
    for (char **named = comparison->invocation->options->operands; *named; named++)
        snapshot_find_sources(comparison->revision, *named, configs, found);
    g_autoptr(GPtrArray) paths = sorted_paths(found);
    FOR_EACH(const char *, path, paths) {
        g_autoptr(GError) error = NULL;
        bool is_excluded = false;
        if (!replay_config(comparison->revision, configs, path, &is_excluded, &error))
            note(comparison->noted, error->message);
        else if (!is_excluded)
            g_hash_table_insert(comparison->sources, g_strdup(present_path(comparison->revision, path)),
                                g_strdup(path));
    }
}

static GPtrArray *former_paths(const struct comparison *comparison, const GPtrArray *paths)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const char *, path, paths) {
        char *former = g_hash_table_lookup(comparison->sources, path);
        if (former)
            g_hash_table_add(chosen, former);
    }
    GPtrArray *files = sorted_paths(chosen);
    /* Read without something that it needs, old code could show a fault that it never had. */
    const struct snapshot *revision = comparison->revision;
    for (guint i = files->len; revision->gaps->len > 0 && i-- > 0;) {
        if (invocation_reads_any(comparison->invocation, present_path(revision, files->pdata[i]),
                                 revision->doubtful))
            g_ptr_array_remove_index(files, i);
    }
    return files;
}

/* Nothing in a file that git does not track can be shown to be old. */
static void keep_tracked_findings(struct report *report, const struct snapshot *revision)
{
    for (guint i = report->findings->len; i-- > 0;) {
        const struct finding *finding = report->findings->pdata[i];
        if (!snapshot_has(revision, finding->location.file))
            g_ptr_array_remove_index(report->findings, i);
    }
}

static const char *present_name(struct known *known, const struct snapshot *revision, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, known->root);
    const char *present = g_hash_table_lookup(revision->renamed, path);
    return present ? known_name(known, present) : name;
}

/* `paths` are present ones. */
static struct known *check_revision(struct comparison *comparison, const GPtrArray *paths)
{
    const struct snapshot *revision = comparison->revision;
    struct known *known = known_new(revision->root);
    g_autoptr(GPtrArray) files = former_paths(comparison, paths);
    g_auto(Survey) survey = {0};
    g_autoptr(GError) error = NULL;
    if (files->len == 0 || !replay_survey(&survey, comparison->invocation, revision, files, &error)) {
        if (error)
            note(comparison->noted, error->message);
        return known;
    }
    keep_tracked_findings(survey.report, revision);
    g_autoptr(Texts) texts = texts_new(revision->overlays);
    known_add_report(known, survey.report, texts, comparison->invocation->options->strict);
    FOR_EACH(struct known_finding *, entry, known->findings)
        entry->file = present_name(known, revision, entry->file);
    FOR_EACH(struct known_unread *, entry, known->unread)
        entry->file = present_name(known, revision, entry->file);
    return known;
}

/* A finding in a C file comes from checking that file. One in an included file may come from any other. */
static bool may_be_included(const struct comparison *comparison, const char *path)
{
    return !is_main_file_path(path) ||
           (snapshot_has(comparison->revision, path) &&
            !g_ptr_array_find_with_equal_func(comparison->invocation->files, path, g_str_equal, NULL));
}

static bool leaves_included_trouble(const struct comparison *comparison, struct known *known,
                                    const struct report *present, GHashTable *troubled)
{
    g_autoptr(Texts) texts = texts_new(comparison->invocation->overlays);
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    known_match(known, present, texts, matched);
    FOR_EACH(const struct finding *, finding, present->findings) {
        const char *file = finding->location.file;
        if (!g_hash_table_contains(matched, finding) && g_hash_table_contains(troubled, file) &&
            may_be_included(comparison, file))
            return true;
    }
    FOR_EACH(const struct incomplete *, entry, present->incomplete) {
        if (entry->in_coroutine && g_hash_table_contains(troubled, entry->file) &&
            !known_match_unread(known, entry) && may_be_included(comparison, entry->file))
            return true;
    }
    return false;
}

/* Checks as few files as can account for the trouble, and all of them only if those do not. */
static struct known *compare(struct comparison *comparison, const struct report *present,
                             GHashTable *troubled)
{
    find_sources(comparison);
    g_autoptr(GPtrArray) likely = sorted_paths(troubled);
    bool has_included = false;
    FOR_EACH(const char *, path, likely)
        has_included = has_included || may_be_included(comparison, path);
    for (guint i = 0; has_included && i < comparison->invocation->files->len; i++)
        g_ptr_array_add(likely, g_strdup(comparison->invocation->files->pdata[i]));
    g_autoptr(Known) known = check_revision(comparison, likely);
    if (!leaves_included_trouble(comparison, known, present, troubled))
        return g_steal_pointer(&known);
    g_autoptr(GPtrArray) all = sorted_paths(comparison->sources);
    return check_revision(comparison, all);
}

struct known *known_at_revision(struct invocation *invocation, const char *tree, const struct report *present,
                                GHashTable *troubled)
{
    if (g_hash_table_size(troubled) == 0)
        return known_new(invocation->repository);
    g_autoptr(Snapshot) revision = snapshot_new(invocation->repository, tree, invocation->index != NULL);
    g_autoptr(GHashTable) noted = new_path_set();
    g_autoptr(GError) error = NULL;
    if (!replay_prepare(revision, invocation->options, &error)) {
        note(noted, error->message);
        return known_new(invocation->repository);
    }
    FOR_EACH(const char *, gap, revision->gaps)
        note(noted, gap);
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return compare(&(struct comparison){invocation, revision, sources, noted}, present, troubled);
}
