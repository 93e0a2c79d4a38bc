#include "cli/session.h"

#include "cli/selection.h"
#include "project/failure.h"
#include "project/paths.h"

static bool find_repository(struct session *session, GError **error)
{
    char **paths = session->options->operands;
    g_autofree char *first = real_path(*paths ? *paths : ".");
    session->repository = snapshot_root(first, error);
    for (; session->repository && *paths; paths++) {
        g_autofree char *path = real_path(*paths);
        if (!path_below(session->repository, path))
            return FAIL(error, "'%s' is outside the repository %s; check it without --since and --staged",
                        *paths, session->repository);
    }
    return session->repository != NULL;
}

static bool read_index(struct session *session, GError **error)
{
    session->index = snapshot_of_index(session->repository, error);
    if (session->index && g_hash_table_size(session->index->overlays) > 0)
        session->overlays = session->index->overlays;
    return session->index != NULL;
}

bool session_open(struct session *session, const struct options *options, GError **error)
{
    session->options = options;
    if ((options->staged || options->since) && !find_repository(session, error))
        return false;
    if (options->staged && !read_index(session, error))
        return false;

    session->overrides =
        (struct overrides){(const char *const *)options->enabled, (const char *const *)options->disabled,
                           (const char *const *)options->flags};
    session->configs = configs_new(&session->overrides, session->overlays);
    session->runner = runner_new(
        &(struct runner_options){
            .loader = {.database_folder = options->database_folder, .verbose = options->verbose},
            .workers = options->jobs,
            .use_cache = !options->no_cache,
            .show_progress = !options->verbose,
        },
        error);
    return session->runner && select_files(session, error);
}

void session_clear(struct session *session)
{
    g_clear_pointer(&session->unread, report_free);
    g_clear_pointer(&session->files, g_ptr_array_unref);
    g_clear_pointer(&session->runner, runner_free);
    g_clear_pointer(&session->configs, configs_free);
    g_clear_pointer(&session->index, snapshot_free);
    g_clear_pointer(&session->repository, g_free);
}
