#include "project/git.h"

#include "base/source.h"
#include "project/failure.h"
#include "project/paths.h"

#include <gio/gio.h>
#include <string.h>

/* A hook's environment describes the current folder's repository, and would mislead git anywhere else. */
static void fit_environment(GSubprocessLauncher *launcher, const char *folder)
{
    g_autofree char *here = real_path(".");
    if (g_str_equal(folder, here))
        return;
    g_subprocess_launcher_unsetenv(launcher, "GIT_DIR");
    g_subprocess_launcher_unsetenv(launcher, "GIT_WORK_TREE");
    g_autofree char *own_root = repository_root(here);
    g_autofree char *root = repository_root(folder);
    if (g_strcmp0(own_root, root) != 0)
        g_subprocess_launcher_unsetenv(launcher, "GIT_INDEX_FILE");
}

static GSubprocess *start(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* The file system monitor is a program of the repository's choosing. */
    g_strv_builder_add_many(builder, "git", "--no-optional-locks", "-c", "core.fsmonitor=false", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    fit_environment(launcher, folder);
    g_autoptr(GError) cause = NULL;
    GSubprocess *git = g_subprocess_launcher_spawnv(launcher, (const char *const *)command, &cause);
    if (!git)
        set_failure(error, "cannot run git (%s); install it", cause->message);
    return git;
}

static char *text_of(GBytes *bytes)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return size ? g_strndup(data, data[size - 1] == '\n' ? size - 1 : size) : g_strdup("");
}

GBytes *git_run(const char *folder, const char *const *arguments, GBytes *input, GError **error)
{
    g_autoptr(GSubprocess) git = start(folder, arguments, error);
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GBytes) complaint = NULL;
    if (!git || !g_subprocess_communicate(git, input ? input : nothing, NULL, &output, &complaint, error))
        return NULL;
    if (g_subprocess_get_successful(git))
        return g_steal_pointer(&output);
    g_autofree char *words = text_of(complaint);
    set_failure(error, "git %s failed: %s", arguments[0], g_strdelimit(words, "\n\t", ' '));
    return NULL;
}

char *git_line(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GBytes) output = git_run(folder, arguments, NULL, error);
    return output ? text_of(output) : NULL;
}

GPtrArray *git_fields(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GBytes) output = git_run(folder, arguments, NULL, error);
    if (!output)
        return NULL;
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    gsize size = 0;
    const char *data = g_bytes_get_data(output, &size);
    for (gsize at = 0; at < size;) {
        char *field = g_strndup(data + at, strnlen(data + at, size - at));
        g_ptr_array_add(fields, field);
        at += strlen(field) + 1;
    }
    return fields;
}
