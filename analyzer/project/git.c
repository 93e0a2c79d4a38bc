#include "project/git.h"

#include "base/source.h"
#include "project/failure.h"
#include "project/paths.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Git's three streams are files in memory: pipes would need a thread, and the program forks workers later. */
enum { STREAM_COUNT = 3 };

/* A hook's environment describes the current folder's repository, and would mislead git anywhere else. */
static GStrv environment_for(const char *folder)
{
    GStrv environment = g_get_environ();
    g_autofree char *here = real_path(".");
    if (g_str_equal(folder, here))
        return environment;
    environment = g_environ_unsetenv(g_environ_unsetenv(environment, "GIT_DIR"), "GIT_WORK_TREE");
    g_autofree char *own_root = repository_root(here);
    g_autofree char *root = repository_root(folder);
    return g_strcmp0(own_root, root) == 0 ? environment : g_environ_unsetenv(environment, "GIT_INDEX_FILE");
}

static bool open_streams(int *streams, const char *input, GError **error)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        streams[i] = memfd_create("git", MFD_CLOEXEC);
    size_t length = strlen(input);
    if (streams[STDIN_FILENO] < 0 || streams[STDOUT_FILENO] < 0 || streams[STDERR_FILENO] < 0 ||
        pwrite(streams[STDIN_FILENO], input, length, 0) != (ssize_t)length)
        return FAIL(error, "cannot run git: %s", g_strerror(errno));
    return true;
}

static GBytes *read_stream(int stream, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(stream, FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static char *text_of(GBytes *bytes)
{
    gsize size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return size ? g_strndup(data, data[size - 1] == '\n' ? size - 1 : size) : g_strdup("");
}

static bool run_to_end(const char *folder, const char *const *arguments, const int *streams, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* The file system monitor is a program of the repository's choosing. */
    g_strv_builder_add_many(builder, "git", "--no-optional-locks", "-c", "core.fsmonitor=false", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = environment_for(folder);

    GPid git = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_fds(folder, command, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                NULL, NULL, &git, streams[STDIN_FILENO], streams[STDOUT_FILENO],
                                streams[STDERR_FILENO], &cause))
        return FAIL(error, "cannot run git (%s); install it", cause->message);
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(git, &status, 0)) == git && status == 0)
        return true;
    g_autoptr(GBytes) complaint = read_stream(streams[STDERR_FILENO], NULL);
    g_autofree char *words = text_of(complaint);
    return FAIL(error, "git %s failed: %s", arguments[0], g_strdelimit(words, "\n\t", ' '));
}

GBytes *git_run(const char *folder, const char *const *arguments, const char *input, GError **error)
{
    int streams[STREAM_COUNT];
    GBytes *output = NULL;
    if (open_streams(streams, input, error) && run_to_end(folder, arguments, streams, error))
        output = read_stream(streams[STDOUT_FILENO], error);
    for (int i = 0; i < STREAM_COUNT; i++) {
        if (streams[i] >= 0)
            close(streams[i]);
    }
    return output;
}

char *git_line(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GBytes) output = git_run(folder, arguments, "", error);
    return output ? text_of(output) : NULL;
}

GPtrArray *git_fields(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GBytes) output = git_run(folder, arguments, "", error);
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
