#include "cli/selection.h"

#include "base/each.h"
#include "cli/console.h"
#include "project/paths.h"
#include "project/walk.h"
#include "safec/safec.h"

static bool is_scala_script(const struct invocation *invocation, const char *path)
{
    g_autoptr(Source) source =
        g_str_has_suffix(path, ".sc") ? source_read_real(path, invocation->overlays, NULL) : NULL;
    return source && safec_is_scala_script(source);
}

/* In a sparse checkout the index also lists files that were left out. */
static bool is_checked_out(const struct snapshot *index, const char *path)
{
    return g_hash_table_contains(index->overlays, path) || g_file_test(path, G_FILE_TEST_EXISTS);
}

/* --since tells old faults from new, so it can afford to look at the files that did not change. */
static bool is_staged_source(const struct invocation *invocation, const char *path)
{
    return (g_str_has_suffix(path, ".sc") || is_source_path(path)) &&
           (g_hash_table_contains(invocation->index->changed, path) ||
            (invocation->options->since && is_checked_out(invocation->index, path)));
}

static void add_staged(struct invocation *invocation, const char *named, GHashTable *found)
{
    g_autofree char *top = real_path(named);
    bool is_in_index = false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, invocation->index->files);
    for (void *path = NULL; g_hash_table_iter_next(&iterator, &path, NULL);) {
        const char *below = path_below(top, path);
        is_in_index |= below != NULL;
        if (below && (*below == '\0' || is_staged_source(invocation, path)))
            g_hash_table_add(found, path);
    }
    if (!is_in_index && !g_file_test(top, G_FILE_TEST_IS_DIR))
        report_add_incomplete(invocation->unread, top, 1,
                              "the file is not in git's index; stage it, or leave out --staged", true);
}

static GPtrArray *find_staged_files(struct invocation *invocation, const char *const *paths)
{
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *paths; paths++)
        add_staged(invocation, *paths, found);
    return sorted_paths(found);
}

static void announce_config(const struct config *config, GHashTable *announced)
{
    if (config->path && g_hash_table_add(announced, config->path))
        console_say("using the config %s", config->path);
}

static void take_file(struct invocation *invocation, const char *path)
{
    if (invocation->index && g_hash_table_contains(invocation->index->unreadable, path))
        report_add_incomplete(
            invocation->unread, path, 1,
            "the staged file is binary, UTF-16 or too large; stage it as UTF-8 or exclude it", true);
    else
        g_ptr_array_add(invocation->files, g_strdup(path));
}

static bool take_files(struct invocation *invocation, const GPtrArray *found, GError **error)
{
    const struct options *options = invocation->options;
    g_autoptr(GHashTable) announced = g_hash_table_new(NULL, NULL);
    guint turn = 0;
    FOR_EACH(const char *, path, found) {
        const struct config *config = configs_find(invocation->configs, path, error);
        if (!config)
            return false;
        if (options->verbose)
            announce_config(config, announced);
        bool is_excluded = config_excludes(config, path);
        invocation->excluded += is_excluded;
        if (is_excluded || is_scala_script(invocation, path)) {
            if (options->verbose)
                console_say("%s: %s", path, is_excluded ? "excluded by its config" : "passed over as Scala");
        } else if (turn++ % options->shard_count == options->shard - 1) {
            take_file(invocation, path);
        }
    }
    return true;
}

/* A faulty config is an error even where it governs no source file yet. */
static bool check_folder_configs(struct invocation *invocation, const char *const *paths, GError **error)
{
    for (; *paths; paths++) {
        g_autofree char *real = real_path(*paths);
        g_autofree char *inside = g_build_filename(real, CONFIG_NAME, NULL);
        if (g_file_test(real, G_FILE_TEST_IS_DIR) && !configs_find(invocation->configs, inside, error))
            return false;
    }
    return true;
}

bool select_files(struct invocation *invocation, GError **error)
{
    const char *const here[] = {".", NULL};
    const char *const *paths = (const char *const *)invocation->options->operands;
    if (!*paths)
        paths = here;
    invocation->files = g_ptr_array_new_with_free_func(g_free);
    invocation->unread = report_new();
    g_autoptr(GPtrArray) found = invocation->index
                                     ? find_staged_files(invocation, paths)
                                     : find_source_files(paths, invocation->configs, invocation->unread);
    return check_folder_configs(invocation, paths, error) && take_files(invocation, found, error);
}
