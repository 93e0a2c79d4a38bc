#include "cli/replay.h"

#include "base/arena.h"
#include "base/each.h"
#include "base/failure.h"
#include "driver/merge.h"
#include "project/path_hints.h"

#include <errno.h>
#include <unistd.h>

static void add_real_paths(GPtrArray *list, char **paths)
{
    for (; paths && *paths; paths++)
        g_ptr_array_add(list, real_path(*paths));
}

bool replay_prepare(struct snapshot *snapshot, const struct options *options, GError **error)
{
    g_autoptr(GPtrArray) databases = g_ptr_array_new_with_free_func(g_free);
    add_real_paths(databases, options->databases);
    g_autoptr(Configs) configs = configs_new(NULL, NULL);
    g_autofree char *at_top = g_build_filename(snapshot->root, CONFIG_NAME, NULL);
    const struct config *config = configs_find(configs, at_top, NULL);
    add_real_paths(databases, config ? config->databases : NULL);
    return snapshot_rebuild(snapshot, databases, error);
}

static void restore_error(const struct mirror *mirror, GError **error)
{
    if (!error || !*error)
        return;
    g_autofree char *message = (*error)->message;
    (*error)->message = mirror_restore(mirror, message);
}

const struct config *replay_config(const struct snapshot *snapshot, struct configs *configs, const char *path,
                                   bool *is_excluded, GError **error)
{
    const struct mirror *mirror = snapshot ? snapshot->mirror : NULL;
    g_autofree char *copy = mirror_path(mirror, path);
    const struct config *config = configs_find(configs, copy, error);
    restore_error(mirror, error);
    *is_excluded = config && config_excludes(config, copy);
    return config;
}

static void restore(const struct mirror *mirror, struct report *report, const char **text)
{
    g_autofree char *restored = *text ? mirror_restore(mirror, *text) : NULL;
    *text = arena_string(report->arena, restored);
}

static void restore_finding(const struct mirror *mirror, struct report *report, struct finding *finding)
{
    const char **texts[] = {&finding->location.file, &finding->subject, &finding->function,
                            &finding->message,       &finding->help,    &finding->explained_error};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        restore(mirror, report, texts[i]);
    for (guint i = 0; i < finding->notes->len; i++) {
        restore(mirror, report, &g_array_index(finding->notes, struct note, i).location.file);
        restore(mirror, report, &g_array_index(finding->notes, struct note, i).message);
    }
    FOR_EACH(struct fix *, fix, finding->fixes) {
        restore(mirror, report, &fix->reason);
        restore(mirror, report, &fix->premise.file);
        for (guint i = 0; i < fix->edits->len; i++)
            restore(mirror, report, &g_array_index(fix->edits, struct edit, i).file);
    }
}

static void restore_report(const struct mirror *mirror, struct report *report)
{
    FOR_EACH(struct finding *, finding, report->findings)
        restore_finding(mirror, report, finding);
    FOR_EACH(struct coroutine_entry *, entry, report->coroutines)
        restore(mirror, report, &entry->file);
    FOR_EACH(struct incomplete *, entry, report->incomplete) {
        restore(mirror, report, &entry->file);
        restore(mirror, report, &entry->reason);
    }
    FOR_EACH(struct skipped *, entry, report->skipped)
        restore(mirror, report, &entry->file);
}

static GStrv relocated(const struct mirror *mirror, char **words)
{
    GStrv copy = g_strdupv(words);
    for (char **word = copy; word && *word; word++) {
        g_autofree char *original = *word;
        *word = mirror_relocate(mirror, original);
    }
    return copy;
}

/* A path may still lead back into the work tree, as from CPATH. There too a header must have the snapshot's
 * text. */
static GHashTable *included_texts(const struct snapshot *snapshot)
{
    GHashTable *texts = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter overlays;
    g_hash_table_iter_init(&overlays, snapshot->overlays);
    for (void *path = NULL, *text = NULL; g_hash_table_iter_next(&overlays, &path, &text);) {
        if (is_header_path(path))
            g_hash_table_insert(texts, path, text);
    }
    return texts;
}

/* Runs in the copy of the current folder, so that relative paths on the command line lead to copies too. */
static bool survey_copies(struct survey *survey, const struct invocation *invocation,
                          const struct snapshot *snapshot, const GPtrArray *files, GError **error)
{
    g_auto(GStrv) flags = relocated(snapshot->mirror, invocation->options->flags);
    g_auto(GStrv) databases = relocated(snapshot->mirror, invocation->options->databases);
    struct options options = *invocation->options;
    options.flags = flags;
    options.databases = databases;
    if (snapshot->tree) {
        options.verbose = options.fix = options.diff = false;
        options.format = NULL;
    }
    g_auto(Invocation) inside = {
        .options = &options, .files = g_ptr_array_new_with_free_func(g_free), .unread = report_new()};
    FOR_EACH(const char *, path, files) {
        /* A file that a link outside the repository leads to has no copy. */
        g_autofree char *copy = mirror_path(snapshot->mirror, path);
        g_ptr_array_add(inside.files, real_path(copy));
    }
    g_autoptr(GHashTable) texts = included_texts(snapshot);
    if (!invocation_start(&inside, error) ||
        !survey_files(survey, &inside, &(struct survey_request){.files = inside.files, .overlays = texts},
                      error))
        return false;
    restore_report(snapshot->mirror, survey->report);
    for (guint i = 0; i < survey->whole->len; i++) {
        g_autofree char *path = mirror_restore(snapshot->mirror, survey->whole->pdata[i]);
        survey->whole->pdata[i] = (void *)arena_string(survey->report->arena, path);
    }
    FOR_EACH(const struct incomplete *, entry, invocation->unread->incomplete)
        report_copy_incomplete(survey->report, entry);
    report_sort(survey->report);
    return true;
}

bool replay_survey(struct survey *survey, const struct invocation *invocation,
                   const struct snapshot *snapshot, const GPtrArray *files, GError **error)
{
    g_autofree char *here = real_path(".");
    g_autofree char *there = mirror_path(snapshot->mirror, here);
    if (chdir(there) != 0)
        return FAIL(error, "cannot enter %s: %s", there, g_strerror(errno));
    bool is_done = survey_copies(survey, invocation, snapshot, files, error);
    restore_error(snapshot->mirror, error);
    if (chdir(here) != 0 && is_done)
        return FAIL(error, "cannot return to %s: %s", here, g_strerror(errno));
    return is_done;
}
