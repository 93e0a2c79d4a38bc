#include "driver/snapshot.h"

#include "base/each.h"
#include "base/failure.h"
#include "driver/load.h"
#include "driver/walk.h"
#include "project/git.h"
#include "project/listing.h"
#include "project/path_hints.h"
#include "project/paths.h"

#include <string.h>

enum { FILES_PER_COMMAND = 256 };

static GHashTable *new_table(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

struct snapshot *snapshot_new(const char *root, const char *tree, bool is_beside_index)
{
    struct snapshot *snapshot = g_new(struct snapshot, 1);
    *snapshot = (struct snapshot){.root = g_strdup(root),
                                  .tree = g_strdup(tree),
                                  .is_beside_index = is_beside_index,
                                  .files = new_table(NULL),
                                  .overlays = new_table(g_free),
                                  .changed = new_table(NULL),
                                  .renamed = new_table(g_free),
                                  .doubtful = new_table(NULL),
                                  .gaps = g_ptr_array_new_with_free_func(g_free)};
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    GHashTable *tables[] = {snapshot->files, snapshot->overlays, snapshot->changed, snapshot->renamed,
                            snapshot->doubtful};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_ptr_array_unref(snapshot->gaps);
    g_clear_pointer(&snapshot->mirror, mirror_free);
    g_free(snapshot->tree);
    g_free(snapshot->root);
    g_free(snapshot);
}

/* The top repository or one of its submodules. */
struct part {
    char *folder; /* where it is now */
    char *place;  /* where the snapshot has it */
    struct listing *listing;
    GHashTable *left_out; /* untracked files that are no part of the build's surroundings */
};

static void part_free(void *data)
{
    struct part *part = data;
    g_free(part->folder);
    g_free(part->place);
    listing_free(part->listing);
    g_hash_table_unref(part->left_out);
    g_free(part);
}

/* `folder` is where it is now, if it is anywhere. */
static void add_gap(struct snapshot *snapshot, const char *place, const char *folder, const char *cause)
{
    g_ptr_array_add(snapshot->gaps, g_strdup_printf("'%s' cannot be rebuilt: %s",
                                                    path_shorten(snapshot->root, place), cause));
    g_hash_table_add(snapshot->doubtful, g_strdup(folder));
    g_autoptr(GPtrArray) names =
        g_file_test(folder, G_FILE_TEST_IS_DIR)
            ? git_fields(folder, GIT_ARGUMENTS("ls-files", "-z", "--cached", "--others"), NULL)
            : NULL;
    for (guint i = 0; names && i < names->len; i++)
        g_hash_table_add(snapshot->doubtful, g_canonicalize_filename(names->pdata[i], folder));
}

static bool add_part(struct snapshot *snapshot, GPtrArray *parts, const char *folder, const char *place,
                     const char *tree, GError **error);

/* A submodule that is merely out of date here, and that a commit does not bump, is no reason to refuse the
 * commit. */
static bool is_bystander(const struct snapshot *snapshot, const struct part *parent,
                         const struct listed *entry)
{
    const char *tree = parent->listing->tree ? parent->listing->tree : "HEAD";
    return snapshot->is_beside_index && g_str_equal(parent->folder, snapshot->root) &&
           git_with_index(parent->folder, NULL,
                          GIT_ARGUMENTS("diff-index", "--cached", "--quiet", "--ignore-submodules=dirty",
                                        tree, "--", entry->name),
                          NULL);
}

static void add_submodule(struct snapshot *snapshot, GPtrArray *parts, const struct part *parent,
                          const struct listed *entry)
{
    const char *present = g_hash_table_lookup(parent->listing->renamed, entry->name);
    g_autofree char *folder = g_canonicalize_filename(present ? present : entry->name, parent->folder);
    g_autofree char *place = g_canonicalize_filename(entry->name, parent->place);
    g_autofree char *marker = g_build_filename(folder, ".git", NULL);
    if (g_file_test(marker, G_FILE_TEST_EXISTS)) {
        g_autofree char *cause =
            g_strdup_printf("the submodule lacks the commit %s; run 'git fetch origin %s' in it",
                            entry->object, entry->object);
        if (!add_part(snapshot, parts, folder, place, entry->object, NULL) &&
            !(is_bystander(snapshot, parent, entry) &&
              add_part(snapshot, parts, folder, place, "HEAD", NULL)))
            add_gap(snapshot, place, folder, cause);
    } else if (snapshot->tree && g_hash_table_contains(parent->listing->differing, entry->name)) {
        add_gap(snapshot, place, folder, "the submodule is gone from the work tree");
        /* Any new file may have taken over its job. */
        FOR_EACH(const char *, name, parent->listing->added)
            g_hash_table_add(snapshot->doubtful, g_canonicalize_filename(name, parent->folder));
    }
}

static bool add_part(struct snapshot *snapshot, GPtrArray *parts, const char *folder, const char *place,
                     const char *tree, GError **error)
{
    struct listing *listing = listing_read(folder, tree, snapshot->is_beside_index && parts->len == 0, error);
    if (!listing)
        return false;
    struct part *part = g_new(struct part, 1);
    *part =
        (struct part){g_strdup(folder), g_strdup(place), listing, g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(parts, part);
    FOR_EACH(const struct listed *, entry, listing->entries) {
        const char *name = g_hash_table_lookup(listing->renamed, entry->name);
        char *path = g_canonicalize_filename(entry->name, place);
        g_hash_table_add(snapshot->files, path);
        if (name || !g_str_equal(folder, place))
            g_hash_table_insert(snapshot->renamed, g_strdup(path),
                                g_canonicalize_filename(name ? name : entry->name, folder));
        if (entry->is_submodule)
            add_submodule(snapshot, parts, part, entry);
    }
    FOR_EACH(const char *, name, listing->staged)
        g_hash_table_add(snapshot->changed, g_canonicalize_filename(name, place));
    return true;
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Names under which an added header would change old code: those of its headers, and those that it probes. */
static GHashTable *header_names(const GPtrArray *parts)
{
    GHashTable *names = new_table(NULL);
    FOR_EACH(const struct part *, part, parts) {
        FOR_EACH(const struct listed *, entry, part->listing->entries)
            g_hash_table_add(names, g_strdup(last_name(entry->name)));
        g_autofree char *probes =
            git_line(part->folder, GIT_ARGUMENTS("grep", "-Ih", "--no-color", "-F", "__has_include"), NULL);
        g_auto(GStrv) words = g_strsplit_set(probes ? probes : "", "\"<>/", -1);
        for (char **word = words; *word; word++)
            g_hash_table_add(names, g_strdup(*word));
    }
    return names;
}

/*
 * An untracked file is either part of the change, or was generated and would be there at any revision. A
 * header is taken for generated unless that could matter to old code that does without it.
 */
static void leave_out_new_files(const struct snapshot *snapshot, const GPtrArray *parts)
{
    g_autoptr(GHashTable) names = NULL;
    FOR_EACH(const struct part *, part, parts) {
        FOR_EACH(char *, name, part->listing->untracked) {
            g_autofree char *path = g_canonicalize_filename(name, part->place);
            bool is_header = is_header_path(path);
            bool is_new =
                g_hash_table_contains(snapshot->changed, path) || (!is_header && is_source_path(path));
            if (!snapshot->is_beside_index && is_header && !names)
                names = header_names(parts);
            if (!snapshot->is_beside_index)
                is_new |= g_str_equal(last_name(name), CONFIG_NAME) ||
                          (is_header && g_hash_table_contains(names, last_name(name)));
            if (is_new)
                g_hash_table_add(part->left_out, name);
        }
    }
}

static bool is_same_as_work_tree(const struct snapshot *snapshot, const GPtrArray *parts)
{
    FOR_EACH(const struct part *, part, parts) {
        if (g_hash_table_size(part->listing->differing) > 0 || g_hash_table_size(part->left_out) > 0)
            return false;
    }
    return snapshot->gaps->len == 0;
}

/* Git writes the files, so that they pass through its filters as in any checkout. */
static void check_out(const struct part *part, const GPtrArray *names, const char *staging)
{
    const char *tree = part->listing->tree;
    g_autofree char *index = tree ? g_strconcat(staging, ".index", NULL) : NULL;
    g_autofree char *prefix = g_strconcat("--prefix=", staging, "/", NULL);
    if (names->len == 0 ||
        (tree && !git_with_index(part->folder, index,
                                 GIT_ARGUMENTS("read-tree", "--no-recurse-submodules", tree), NULL)))
        return;
    for (guint first = 0; first < names->len; first += FILES_PER_COMMAND) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "checkout-index", prefix, "--", NULL);
        for (guint i = first; i < MIN(first + FILES_PER_COMMAND, names->len); i++)
            g_strv_builder_add(builder, names->pdata[i]);
        g_auto(GStrv) command = g_strv_builder_end(builder);
        git_with_index(part->folder, index, (const char *const *)command, NULL);
    }
}

static void take_differing(struct snapshot *snapshot, const char *from, const char *present, const char *path)
{
    if (!g_file_test(from, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        add_gap(snapshot, path, present, "git could not check it out; see whether 'git restore' can");
        return;
    }
    mirror_copy(snapshot->mirror, from, path);
    g_autoptr(Source) source =
        g_file_test(from, G_FILE_TEST_IS_SYMLINK) ? NULL : source_read_real(from, NULL, NULL);
    if (source)
        g_hash_table_insert(snapshot->overlays, g_strdup(path), g_strdup(source->text));
}

static void copy_tracked(struct snapshot *snapshot, const struct part *part, guint number)
{
    g_autofree char *staging = g_strdup_printf("%s/%u", mirror_scratch(snapshot->mirror), number);
    g_autoptr(GPtrArray) differing = g_ptr_array_new();
    mirror_make_folder(snapshot->mirror, part->place);
    FOR_EACH(const struct listed *, entry, part->listing->entries) {
        g_autofree char *from = g_build_filename(part->folder, entry->name, NULL);
        g_autofree char *path = g_build_filename(part->place, entry->name, NULL);
        if (entry->is_submodule)
            mirror_make_folder(snapshot->mirror, path);
        else if (g_hash_table_contains(part->listing->differing, entry->name))
            g_ptr_array_add(differing, (void *)entry->name);
        else
            mirror_copy(snapshot->mirror, from, path);
    }
    check_out(part, differing, staging);
    FOR_EACH(const char *, name, differing) {
        const char *new_name = g_hash_table_lookup(part->listing->renamed, name);
        g_autofree char *from = g_build_filename(staging, name, NULL);
        g_autofree char *present = g_build_filename(part->folder, new_name ? new_name : name, NULL);
        g_autofree char *path = g_build_filename(part->place, name, NULL);
        take_differing(snapshot, from, present, path);
    }
}

static void copy_as_it_is(struct snapshot *snapshot, const struct part *part, const char *name)
{
    g_autofree char *from = g_canonicalize_filename(name, part->folder);
    g_autofree char *path = g_canonicalize_filename(name, part->place);
    if (!g_hash_table_contains(part->left_out, name) && !g_hash_table_contains(snapshot->files, path))
        mirror_copy_all(snapshot->mirror, from, path);
}

/* Folders outside the repository whose files name files inside it. */
static GPtrArray *outer_folders(const char *root, const GPtrArray *databases)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    char *superproject = git_line(root, GIT_ARGUMENTS("rev-parse", "--show-superproject-working-tree"), NULL);
    if (superproject && *superproject)
        g_ptr_array_add(folders, real_path(superproject));
    g_free(superproject);
    FOR_EACH(const char *, path, databases) {
        g_autofree char *folder =
            g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
        if (!path_below(root, folder) && !path_below(folder, root))
            g_ptr_array_add(folders, g_steal_pointer(&folder));
    }
    return folders;
}

bool snapshot_rebuild(struct snapshot *snapshot, const GPtrArray *databases, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(part_free);
    if (!add_part(snapshot, parts, snapshot->root, snapshot->root, snapshot->tree, error))
        return false;
    leave_out_new_files(snapshot, parts);
    if (is_same_as_work_tree(snapshot, parts))
        return true;

    g_autofree char *name =
        g_strconcat(snapshot->tree ? "revision " : "index ", g_get_user_name(), snapshot->root, NULL);
    snapshot->mirror = mirror_new(name, error);
    if (!snapshot->mirror)
        return false;
    mirror_add_root(snapshot->mirror, snapshot->root);
    g_autoptr(GPtrArray) outer = outer_folders(snapshot->root, databases);
    FOR_EACH(const char *, folder, outer)
        mirror_add_root(snapshot->mirror, folder);
    FOR_EACH(const struct part *, part, parts)
        copy_tracked(snapshot, part, part_at);
    FOR_EACH(const struct part *, part, parts) {
        copy_as_it_is(snapshot, part, ".git");
        FOR_EACH(const char *, untracked, part->listing->untracked)
            copy_as_it_is(snapshot, part, untracked);
        FOR_EACH(const char *, ignored, part->listing->ignored)
            copy_as_it_is(snapshot, part, ignored);
    }
    FOR_EACH(const char *, folder, outer)
        mirror_copy_all(snapshot->mirror, folder, folder);
    g_autofree char *here = real_path(".");
    return mirror_finish(snapshot->mirror, here, error);
}

bool snapshot_has(const struct snapshot *snapshot, const char *path)
{
    return g_hash_table_contains(snapshot->files, path) || !path_below(snapshot->root, path);
}

void snapshot_find_sources(const struct snapshot *snapshot, const char *named, struct configs *configs,
                           GHashTable *found)
{
    /* A link on the way must be followed as the snapshot has it. */
    g_autofree char *here = real_path(".");
    g_autofree char *spelled = g_canonicalize_filename(named, here);
    g_autofree char *path = path_below(snapshot->root, spelled) ? g_strdup(spelled) : real_path(named);
    g_autofree char *copy = mirror_path(snapshot->mirror, path);
    if (!g_file_test(copy, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(Report) unlisted = report_new();
    g_autoptr(GPtrArray) copies = find_source_files((const char *const[]){copy, NULL}, configs, unlisted);
    FOR_EACH(const char *, file, copies) {
        g_autofree char *original = mirror_restore(snapshot->mirror, file);
        if (snapshot_has(snapshot, original))
            g_hash_table_add(found, g_steal_pointer(&original));
    }
}
