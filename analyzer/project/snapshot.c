#include "project/snapshot.h"

#include "base/each.h"
#include "base/limits.h"
#include "base/source.h"
#include "project/failure.h"
#include "project/git.h"
#include "project/paths.h"

#include <string.h>

/* The words before the path in a line of `ls-files --stage` and of `diff-index`. */
enum { INDEX_MODE, INDEX_OBJECT, INDEX_STAGE, INDEX_PATH, INDEX_WORDS };
enum { DIFF_OLD_MODE, DIFF_NEW_MODE, DIFF_OLD_OBJECT, DIFF_NEW_OBJECT, DIFF_STATUS, DIFF_WORDS };

/* Blobs to fetch, all with one call of git. */
struct wanted {
    GString *objects; /* one a line */
    GPtrArray *paths;
};

static GHashTable *new_table(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static struct snapshot *snapshot_new(void)
{
    struct snapshot *snapshot = g_new(struct snapshot, 1);
    *snapshot = (struct snapshot){new_table(g_free), new_table(NULL), new_table(NULL),  new_table(NULL),
                                  new_table(NULL),   new_table(NULL), new_table(g_free)};
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    GHashTable *tables[] = {snapshot->overlays, snapshot->unreadable, snapshot->files,  snapshot->changed,
                            snapshot->absent,   snapshot->added,      snapshot->renamed};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_free(snapshot);
}

char *snapshot_root(const char *path, GError **error)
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

static bool is_regular(const char *mode)
{
    return g_str_has_prefix(mode, "100");
}

static void want(struct wanted *wanted, const char *object, const char *path)
{
    g_string_append_printf(wanted->objects, "%s\n", object);
    g_ptr_array_add(wanted->paths, g_strdup(path));
}

static void take_blob(struct snapshot *snapshot, const char *path, const char *text, size_t size)
{
    if (size > LIMIT_FILE_BYTES || memchr(text, '\0', size)) {
        g_hash_table_add(snapshot->unreadable, g_strdup(path));
        return;
    }
    g_autoptr(Source) saved = source_read(path, NULL, NULL);
    if (!saved || saved->length != size || memcmp(saved->text, text, size) != 0)
        g_hash_table_insert(snapshot->overlays, g_strdup(path), g_strndup(text, size));
}

/* Each answer is "OBJECT blob SIZE", the bytes, and a newline after both. */
static bool fetch_blobs(struct snapshot *snapshot, const char *root, const struct wanted *wanted,
                        GError **error)
{
    g_autoptr(GBytes) answers =
        git_run(root, GIT_ARGUMENTS("cat-file", "--batch"), wanted->objects->str, error);
    if (!answers)
        return false;
    gsize left = 0;
    const char *at = g_bytes_get_data(answers, &left);
    FOR_EACH(const char *, path, wanted->paths) {
        const char *newline = left ? memchr(at, '\n', left) : NULL;
        const char *kind = newline ? g_strstr_len(at, newline - at, " blob ") : NULL;
        guint64 size = kind ? g_ascii_strtoull(kind + strlen(" blob "), NULL, 10) : 0;
        gsize length = kind ? (gsize)(newline - at) + size + 2 : 0;
        if (!kind || length > left)
            return FAIL(error, "git lacks the content of '%s'; run 'git fetch' and 'git fsck'", path);
        take_blob(snapshot, path, newline + 1, size);
        at += length;
        left -= length;
    }
    return true;
}

static bool add_listed(GHashTable *set, const char *root, const char *const *arguments, GError **error)
{
    g_autoptr(GPtrArray) names = git_fields(root, arguments, error);
    if (!names)
        return false;
    FOR_EACH(const char *, name, names)
        g_hash_table_add(set, g_canonicalize_filename(name, root));
    return true;
}

static bool list_index(struct snapshot *snapshot, const char *root, struct wanted *wanted, GError **error)
{
    g_autoptr(GHashTable) edited = new_table(NULL);
    if (!add_listed(edited, root, GIT_ARGUMENTS("diff-files", "-z", "--name-only", "--ignore-submodules"),
                    error) ||
        !add_listed(snapshot->changed, root,
                    GIT_ARGUMENTS("diff", "--cached", "-z", "--name-only", "--no-renames"), error))
        return false;
    g_autoptr(GPtrArray) entries = git_fields(root, GIT_ARGUMENTS("ls-files", "-z", "--stage"), error);
    if (!entries)
        return false;
    FOR_EACH(const char *, entry, entries) {
        g_auto(GStrv) words = g_strsplit_set(entry, " \t", INDEX_WORDS);
        if (g_strv_length(words) != INDEX_WORDS || !is_regular(words[INDEX_MODE]))
            continue;
        if (!g_str_equal(words[INDEX_STAGE], "0"))
            return FAIL(error, "'%s' has a merge conflict; resolve it and stage the file", words[INDEX_PATH]);
        char *path = g_canonicalize_filename(words[INDEX_PATH], root);
        g_hash_table_add(snapshot->files, path);
        if (g_hash_table_contains(edited, path) || g_hash_table_contains(snapshot->changed, path))
            want(wanted, words[INDEX_OBJECT], path);
    }
    return true;
}

struct snapshot *snapshot_of_index(const char *root, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_new();
    g_autoptr(GString) objects = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    struct wanted wanted = {objects, paths};
    bool is_read = list_index(snapshot, root, &wanted, error) && fetch_blobs(snapshot, root, &wanted, error);
    return is_read ? g_steal_pointer(&snapshot) : NULL;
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
static char *resolve(const char *root, const char *revision, GError **error)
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

static void note_change(struct snapshot *snapshot, struct wanted *wanted, char **words, const char *old_path,
                        const char *path)
{
    if (!is_regular(words[DIFF_OLD_MODE])) {
        g_hash_table_add(snapshot->absent, g_strdup(path));
        if (words[DIFF_STATUS][0] == 'A' && is_regular(words[DIFF_NEW_MODE]))
            g_hash_table_add(snapshot->added, g_strdup(path));
        return;
    }
    want(wanted, words[DIFF_OLD_OBJECT], old_path);
    if (!g_str_equal(old_path, path)) {
        want(wanted, words[DIFF_OLD_OBJECT], path);
        g_hash_table_insert(snapshot->renamed, g_strdup(old_path), g_strdup(path));
    }
    /* A file that was only taken out of the index counts as untracked. */
    g_hash_table_remove(snapshot->absent, old_path);
}

static bool list_changes(struct snapshot *snapshot, const char *root, const char *hash, struct wanted *wanted,
                         GError **error)
{
    g_autoptr(GPtrArray) fields =
        git_fields(root, GIT_ARGUMENTS("diff-index", "-z", "-M", hash, "--"), error);
    if (!fields)
        return false;
    for (guint at = 0; at + 1 < fields->len; at++) {
        const char *after_colon = (const char *)fields->pdata[at++] + 1;
        g_auto(GStrv) words = g_strsplit(after_colon, " ", DIFF_WORDS);
        if (g_strv_length(words) != DIFF_WORDS)
            return FAIL(error, "cannot understand git's list of changes at '%s'", after_colon);
        g_autofree char *old_path = g_canonicalize_filename(fields->pdata[at], root);
        at += words[DIFF_STATUS][0] == 'R' && at + 1 < fields->len;
        g_autofree char *path = g_canonicalize_filename(fields->pdata[at], root);
        note_change(snapshot, wanted, words, old_path, path);
    }
    return true;
}

struct snapshot *snapshot_of_revision(const char *root, const char *revision, GError **error)
{
    g_autofree char *hash = resolve(root, revision, error);
    g_autoptr(Snapshot) snapshot = snapshot_new();
    g_autoptr(GString) objects = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    struct wanted wanted = {objects, paths};
    bool is_read = hash &&
                   add_listed(snapshot->absent, root,
                              GIT_ARGUMENTS("ls-files", "-z", "--others", "--directory"), error) &&
                   list_changes(snapshot, root, hash, &wanted, error) &&
                   fetch_blobs(snapshot, root, &wanted, error);
    return is_read ? g_steal_pointer(&snapshot) : NULL;
}

bool snapshot_lacks(const struct snapshot *snapshot, const char *path)
{
    if (g_hash_table_contains(snapshot->overlays, path))
        return false;
    if (g_hash_table_contains(snapshot->absent, path) || g_hash_table_contains(snapshot->unreadable, path))
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    return !g_str_equal(parent, path) && snapshot_lacks(snapshot, parent);
}
