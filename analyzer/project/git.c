#include "project/git.h"

#include "base/failure.h"
#include "base/source.h"
#include "base/system.h"
#include "project/paths.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 65536 };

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

static GString *read_to_end(int stream)
{
    GString *text = g_string_new(NULL);
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    for (ssize_t size; (size = read(stream, chunk, CHUNK_BYTES)) > 0 || (size < 0 && errno == EINTR);)
        g_string_append_len(text, chunk, MAX(size, 0));
    return text;
}

static char *without_last_newline(const GString *text)
{
    return g_strndup(text->str, text->len - (text->len > 0 && text->str[text->len - 1] == '\n'));
}

static GString *run_to_end(const char *folder, const char *index, const char *const *arguments,
                           int complaints, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* The file system monitor and the hooks are programs of the repository's choosing. */
    g_strv_builder_add_many(builder, "git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c",
                            "core.hooksPath=/dev/null", NULL);
    /* Another index must stand alone, and leave nothing in the repository. */
    if (index)
        g_strv_builder_add_many(builder, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false",
                                NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = environment_for(folder);
    if (index)
        environment = g_environ_setenv(environment, "GIT_INDEX_FILE", index, TRUE);

    GPid git = 0;
    int answers = -1;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes_and_fds(folder, (const char *const *)command,
                                          (const char *const *)environment,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, -1, -1,
                                          complaints, NULL, NULL, 0, &git, NULL, &answers, NULL, &cause)) {
        set_failure(error, "cannot run git (%s); install it", cause->message);
        return NULL;
    }
    g_autoptr(GString) output = read_to_end(answers);
    close(answers);
    if (system_wait_for(git) == 0)
        return g_steal_pointer(&output);
    lseek(complaints, 0, SEEK_SET);
    g_autoptr(GString) complaint = read_to_end(complaints);
    g_autofree char *words = without_last_newline(complaint);
    set_failure(error, "git %s failed: %s", arguments[0], g_strdelimit(words, "\n\t", ' '));
    return NULL;
}

static GString *run(const char *folder, const char *index, const char *const *arguments, GError **error)
{
    /* A second pipe would need a thread to read it, and the program forks workers later. */
    int complaints = system_nameless_file();
    if (complaints < 0) {
        set_failure(error, "cannot run git: %s", g_strerror(errno));
        return NULL;
    }
    GString *output = run_to_end(folder, index, arguments, complaints, error);
    close(complaints);
    return output;
}

bool git_with_index(const char *folder, const char *index, const char *const *arguments, GError **error)
{
    g_autoptr(GString) output = run(folder, index, arguments, error);
    return output != NULL;
}

char *git_line(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GString) output = run(folder, NULL, arguments, error);
    return output ? without_last_newline(output) : NULL;
}

GPtrArray *git_fields(const char *folder, const char *const *arguments, GError **error)
{
    g_autoptr(GString) output = run(folder, NULL, arguments, error);
    if (!output)
        return NULL;
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    for (gsize at = 0; at < output->len; at += strlen(output->str + at) + 1)
        g_ptr_array_add(fields, g_strdup(output->str + at));
    return fields;
}

char *git_top(const char *path, GError **error)
{
    g_autofree char *here = real_path(".");
    g_autofree char *own = repository_root(here);
    g_autofree char *other = repository_root(path);
    if (!own && !other && !g_getenv("GIT_DIR")) {
        set_failure(error, "--since and --staged need a git repository, and '%s' is in none", path);
        return NULL;
    }
    g_autofree char *top = git_line(other && g_strcmp0(own, other) != 0 ? other : here,
                                    GIT_ARGUMENTS("rev-parse", "--show-toplevel"), error);
    return top ? real_path(top) : NULL;
}

static void explain_missing(const char *root, const char *revision, GError **error)
{
    if (strstr(revision, "..")) {
        set_failure(error,
                    "'%s' is a range; give --since one revision, such as \"$(git merge-base main HEAD)\"",
                    revision);
        return;
    }
    g_autofree char *shallow = git_line(root, GIT_ARGUMENTS("rev-parse", "--is-shallow-repository"), NULL);
    if (g_strcmp0(shallow, "true") != 0) {
        set_failure(error, "git knows no revision '%s'; check its name, or get it with 'git fetch'",
                    revision);
        return;
    }
    const char *branch = g_str_has_prefix(revision, "origin/") ? revision + strlen("origin/") : revision;
    bool is_hash = revision[strspn(revision, "0123456789abcdef")] == '\0';
    g_autofree char *refspec = is_hash ? g_strdup(revision) : g_strconcat(branch, ":", revision, NULL);
    if (branch != revision) {
        g_free(refspec);
        refspec = g_strconcat(branch, ":refs/remotes/", revision, NULL);
    }
    g_autofree char *quoted = g_shell_quote(refspec);
    g_autofree char *command = strpbrk(revision, "~^@:")
                                   ? g_strdup("git fetch --unshallow")
                                   : g_strconcat("git fetch --depth=1 origin ", quoted, NULL);
    set_failure(error,
                "this shallow clone lacks the revision '%s'; run `%s`, or clone the whole history "
                "(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)",
                revision, command);
}

static bool has_no_commit_yet(const char *root)
{
    g_autofree char *head = git_line(root, GIT_ARGUMENTS("rev-parse", "--verify", "--quiet", "HEAD"), NULL);
    return head == NULL;
}

/* From here on only the hash is used, so nothing that the user typed can become an option. */
char *git_resolve(const char *root, const char *revision, GError **error)
{
    if (revision[0] == '-' || revision[0] == '\0') {
        set_failure(error, "'%s' is not a revision; give --since a branch, tag or commit", revision);
        return NULL;
    }
    g_autofree char *commit = g_strconcat(revision, "^{commit}", NULL);
    char *hash = git_line(root, GIT_ARGUMENTS("rev-parse", "--verify", "--quiet", commit), NULL);
    if (hash && g_ascii_isxdigit(hash[0]))
        return hash;
    g_free(hash);
    /* A hook that compares with HEAD also runs for the first commit, in which everything is new. */
    if (g_str_equal(revision, "HEAD") && has_no_commit_yet(root))
        return git_line(root, GIT_ARGUMENTS("hash-object", "-t", "tree", "--stdin"), error);
    explain_missing(root, revision, error);
    return NULL;
}
