#include "project/listing.h"

#include "base/arena.h"
#include "base/each.h"
#include "base/failure.h"
#include "project/git.h"

#include <string.h>

/* The words of a line of `ls-files -v --stage` and of `ls-tree`. */
enum { INDEX_TAG, INDEX_MODE, INDEX_OBJECT, INDEX_STAGE, INDEX_NAME, INDEX_WORDS };
enum { TREE_MODE, TREE_TYPE, TREE_OBJECT, TREE_NAME, TREE_WORDS };

static GPtrArray *ask(struct listing *listing, const char *folder, const char *const *arguments,
                      GError **error)
{
    GPtrArray *fields = git_fields(folder, arguments, error);
    return fields ? arena_own(listing->arena, fields, (GDestroyNotify)g_ptr_array_unref) : NULL;
}

static void add_entry(struct listing *listing, const char *mode, const char *object, const char *name)
{
    struct listed *entry = ARENA_NEW(listing->arena, struct listed);
    *entry = (struct listed){arena_string(listing->arena, name), arena_string(listing->arena, object),
                             g_str_equal(mode, "160000")};
    g_ptr_array_add(listing->entries, entry);
}

static bool read_index(struct listing *listing, const char *folder, GError **error)
{
    const GPtrArray *lines = ask(listing, folder, GIT_ARGUMENTS("ls-files", "-z", "-v", "--stage"), error);
    for (guint i = 0; lines && i < lines->len; i++) {
        g_auto(GStrv) words = g_strsplit_set(lines->pdata[i], " \t", INDEX_WORDS);
        if (g_strv_length(words) != INDEX_WORDS)
            continue;
        if (!listing->tree && !g_str_equal(words[INDEX_STAGE], "0"))
            return FAIL(error, "'%s' has a merge conflict; resolve it and stage the file", words[INDEX_NAME]);
        if (!listing->tree)
            add_entry(listing, words[INDEX_MODE], words[INDEX_OBJECT], words[INDEX_NAME]);
        /* Git does not look at a file that it was told to take for unchanged. */
        g_autofree char *path =
            g_str_equal(words[INDEX_TAG], "H") ? NULL : g_build_filename(folder, words[INDEX_NAME], NULL);
        if (path && g_file_test(path, G_FILE_TEST_EXISTS))
            g_hash_table_add(listing->differing, (void *)arena_string(listing->arena, words[INDEX_NAME]));
    }
    return lines != NULL;
}

static bool read_tree(struct listing *listing, const char *folder, GError **error)
{
    const GPtrArray *lines = ask(listing, folder, GIT_ARGUMENTS("ls-tree", "-z", "-r", listing->tree), error);
    for (guint i = 0; lines && i < lines->len; i++) {
        g_auto(GStrv) words = g_strsplit_set(lines->pdata[i], " \t", TREE_WORDS);
        if (g_strv_length(words) == TREE_WORDS)
            add_entry(listing, words[TREE_MODE], words[TREE_OBJECT], words[TREE_NAME]);
    }
    return lines != NULL;
}

/* Each change is a status and a name. A submodule counts only if its commit differs; its own listing has the
 * rest. */
static bool read_differences(struct listing *listing, const char *folder, GError **error)
{
    const GPtrArray *fields =
        ask(listing, folder,
            GIT_ARGUMENTS(listing->tree ? "diff-index" : "diff-files", "-z", "--name-status",
                          "--ignore-submodules=dirty", listing->tree, "--"),
            error);
    for (guint at = 0; fields && at + 1 < fields->len; at += 2) {
        g_hash_table_add(listing->differing, fields->pdata[at + 1]);
        if (g_str_equal(fields->pdata[at], "A"))
            g_ptr_array_add(listing->added, fields->pdata[at + 1]);
    }
    return fields != NULL;
}

/* Each is a status and two names. Without an answer a renamed file counts as new. */
static void read_renames(struct listing *listing, const char *folder, bool in_index)
{
    const GPtrArray *fields =
        ask(listing, folder,
            GIT_ARGUMENTS("diff-index", "-z", "--name-status", "-M", "--diff-filter=R",
                          "--ignore-submodules=dirty", listing->tree, in_index ? "--cached" : NULL, "--"),
            NULL);
    for (guint at = 0; fields && at + 2 < fields->len; at += 3)
        g_hash_table_insert(listing->renamed, fields->pdata[at + 1], fields->pdata[at + 2]);
}

static bool read_all(struct listing *listing, const char *folder, GError **error)
{
    if (!read_index(listing, folder, error) || (listing->tree && !read_tree(listing, folder, error)) ||
        !read_differences(listing, folder, error))
        return false;
    listing->staged = listing->tree ? arena_list(listing->arena)
                                    : ask(listing, folder,
                                          GIT_ARGUMENTS("diff", "--cached", "-z", "--name-only",
                                                        "--no-renames", "--ignore-submodules=dirty"),
                                          error);
    if (listing->staged)
        listing->untracked =
            ask(listing, folder, GIT_ARGUMENTS("ls-files", "-z", "--others", "--exclude-standard"), error);
    if (listing->untracked)
        listing->ignored =
            ask(listing, folder,
                GIT_ARGUMENTS("ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory"),
                error);
    return listing->ignored != NULL;
}

struct listing *listing_read(const char *folder, const char *tree, bool renames_in_index, GError **error)
{
    struct arena *arena = arena_new();
    struct listing *listing = ARENA_NEW(arena, struct listing);
    *listing = (struct listing){.arena = arena,
                                .tree = arena_string(arena, tree),
                                .entries = arena_list(arena),
                                .differing = arena_table(arena, g_str_hash, g_str_equal),
                                .renamed = arena_table(arena, g_str_hash, g_str_equal),
                                .added = arena_list(arena)};
    if (!read_all(listing, folder, error)) {
        listing_free(listing);
        return NULL;
    }
    if (tree && g_hash_table_size(listing->differing) > 0)
        read_renames(listing, folder, renames_in_index);
    return listing;
}

void listing_free(struct listing *listing)
{
    arena_free(listing->arena);
}
