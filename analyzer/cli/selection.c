#include "cli/selection.h"

#include "base/each.h"
#include "cli/console.h"
#include "cli/replay.h"
#include "driver/walk.h"
#include "front/safec/safec.h"
#include "project/paths.h"

static bool is_scala_script(const struct invocation *invocation, const char *path)
{
    g_autoptr(Source) source =
        g_str_has_suffix(path, ".sc") ? source_read_real(path, invocation->overlays, NULL) : NULL;
    return source && safec_is_scala_script(source);
}

static void add_staged(struct invocation *invocation, const char *named, GHashTable *found)
{
    g_autoptr(GHashTable) below = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    snapshot_find_sources(invocation->index, named, invocation->configs, below);
    g_autofree char *top = real_path(named);
    g_autofree char *copy = mirror_path(invocation->index->mirror, top);
    bool is_folder = g_file_test(top, G_FILE_TEST_IS_DIR) || g_file_test(copy, G_FILE_TEST_IS_DIR);
    g_autoptr(GPtrArray) paths = sorted_paths(below);
    FOR_EACH(const char *, path, paths) {
        g_hash_table_add(found, g_strdup(path));
        if (!is_folder)
            g_hash_table_add(invocation->committed, g_strdup(path));
    }
    if (!is_folder && paths->len == 0 && !g_hash_table_contains(invocation->index->files, top))
        report_add_incomplete(invocation->unread, top, 1,
                              "the file is not in git's index; stage it, or leave out --staged", true);
}

/* Any change may break any file, so all are checked, unless there is none. */
static GPtrArray *find_staged_files(struct invocation *invocation, const char *const *paths)
{
    invocation->committed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *paths; paths++)
        add_staged(invocation, *paths, found);
    g_autoptr(GPtrArray) changed = sorted_paths(invocation->index->changed);
    FOR_EACH(const char *, path, changed)
        g_hash_table_add(invocation->committed, g_strdup(path));
    return sorted_paths(changed->len > 0 || invocation->options->since ? found : invocation->committed);
}

static void announce_config(const struct snapshot *index, const struct config *config, GHashTable *announced)
{
    if (!config->path || !g_hash_table_add(announced, config->path))
        return;
    g_autofree char *path = mirror_restore(index ? index->mirror : NULL, config->path);
    console_say("using the config %s", path);
}

static bool take_files(struct invocation *invocation, const GPtrArray *found, GError **error)
{
    const struct options *options = invocation->options;
    g_autoptr(GHashTable) announced = g_hash_table_new(NULL, NULL);
    guint turn = 0;
    FOR_EACH(const char *, path, found) {
        bool is_excluded = false;
        const struct config *config =
            replay_config(invocation->index, invocation->configs, path, &is_excluded, error);
        if (!config)
            return false;
        if (options->verbose)
            announce_config(invocation->index, config, announced);
        invocation->excluded += is_excluded;
        if (is_excluded || is_scala_script(invocation, path)) {
            if (options->verbose)
                console_say("%s: %s", path, is_excluded ? "excluded by its config" : "passed over as Scala");
        } else if (turn++ % options->shard_count == options->shard - 1) {
            g_ptr_array_add(invocation->files, g_strdup(path));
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
