#include "cli/invocation.h"

#include "base/failure.h"
#include "cli/replay.h"
#include "cli/selection.h"
#include "driver/reads.h"
#include "project/git.h"
#include "project/paths.h"

#include <errno.h>
#include <stdlib.h>

/* A path in a submodule must not make its neighbours outsiders. */
static char *outermost_path(char **paths)
{
    char *outermost = real_path(*paths ? *paths : ".");
    for (; *paths; paths++) {
        g_autofree char *path = real_path(*paths);
        g_autofree char *root = repository_root(path);
        if (root && path_below(root, outermost)) {
            g_free(outermost);
            outermost = g_steal_pointer(&root);
        }
    }
    return outermost;
}

static bool find_repository(struct invocation *invocation, GError **error)
{
    char **paths = invocation->options->operands;
    g_autofree char *outermost = outermost_path(paths);
    invocation->repository = git_top(outermost, error);
    for (; invocation->repository && *paths; paths++) {
        g_autofree char *path = real_path(*paths);
        if (!path_below(invocation->repository, path))
            return FAIL(error, "'%s' is outside the repository %s; check it without --since and --staged",
                        *paths, invocation->repository);
    }
    return invocation->repository != NULL;
}

static bool read_index(struct invocation *invocation, GError **error)
{
    struct snapshot *index = invocation->index = snapshot_new(invocation->repository, NULL, true);
    if (!replay_prepare(index, invocation->options, error))
        return false;
    if (g_hash_table_size(index->overlays) > 0)
        invocation->overlays = index->overlays;
    return index->gaps->len == 0 || FAIL(error, "in git's index, %s", (const char *)index->gaps->pdata[0]);
}

bool invocation_start(struct invocation *invocation, GError **error)
{
    const struct options *options = invocation->options;
    invocation->overrides =
        (struct overrides){(const char *const *)options->enabled, (const char *const *)options->disabled,
                           (const char *const *)options->flags};
    invocation->configs = configs_new(&invocation->overrides, invocation->overlays);
    invocation->runner = runner_new(
        &(struct runner_options){
            .loader = {.databases = (const char *const *)options->databases, .verbose = options->verbose},
            .workers = options->jobs,
            .use_cache = !options->no_cache,
            .show_progress = !options->verbose,
        },
        error);
    return invocation->runner != NULL;
}

bool invocation_reads_any(struct invocation *invocation, const char *path, GHashTable *others)
{
    const struct config *config = configs_find(invocation->configs, path, NULL);
    if (!config || !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    const struct job job = {.load = {.path = path,
                                     .flags = (const char *const *)config->flags,
                                     .databases = (const char *const *)config->databases},
                            .analysis = config->analysis};
    return job_reads_any(
        &job, &(struct loader_options){.databases = (const char *const *)invocation->options->databases},
        others);
}

bool invocation_open(struct invocation *invocation, const struct options *options, GError **error)
{
    invocation->options = options;
    /* GLib takes a current folder that is gone for the root, and '.' would stand for the whole disk. */
    g_autofree char *here = realpath(".", NULL);
    if (!here)
        return FAIL(error, "cannot find the current folder: %s; change to one that exists",
                    g_strerror(errno));
    if ((options->staged || options->since) && !find_repository(invocation, error))
        return false;
    if (options->staged && !read_index(invocation, error))
        return false;

    return invocation_start(invocation, error) && select_files(invocation, error);
}

void invocation_clear(struct invocation *invocation)
{
    g_clear_pointer(&invocation->unread, report_free);
    g_clear_pointer(&invocation->files, g_ptr_array_unref);
    g_clear_pointer(&invocation->committed, g_hash_table_unref);
    g_clear_pointer(&invocation->runner, runner_free);
    g_clear_pointer(&invocation->configs, configs_free);
    g_clear_pointer(&invocation->index, snapshot_free);
    g_clear_pointer(&invocation->repository, g_free);
}
