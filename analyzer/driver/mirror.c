#include "driver/mirror.h"

#include "base/each.h"
#include "base/failure.h"
#include "base/source.h"
#include "driver/config.h"
#include "driver/load.h"
#include "driver/relocation.h"
#include "project/paths.h"
#include "project/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_OTHER_TEXT = 1024 * 1024, SNIFFED_BYTES = 1024 };

struct mirror {
    struct temporary folder;
    char *prefix;
    GPtrArray *roots;
    struct relocation *relocation;
    GHashTable *folders; /* those that were made, by their originals' paths */
    GError *error;       /* the first */
};

struct mirror *mirror_new(const char *name, GError **error)
{
    struct temporary folder;
    if (!temporary_open(&folder, name, error))
        return NULL;
    struct mirror *mirror = g_new0(struct mirror, 1);
    mirror->folder = folder;
    mirror->prefix = g_build_filename(folder.path, "copy", NULL);
    mirror->roots = g_ptr_array_new_with_free_func(g_free);
    mirror->relocation = relocation_new();
    mirror->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return mirror;
}

void mirror_free(struct mirror *mirror)
{
    temporary_close(&mirror->folder);
    g_clear_error(&mirror->error);
    g_hash_table_unref(mirror->folders);
    relocation_free(mirror->relocation);
    g_ptr_array_unref(mirror->roots);
    g_free(mirror->prefix);
    g_free(mirror);
}

const char *mirror_scratch(const struct mirror *mirror)
{
    return mirror->folder.path;
}

char *mirror_path(const struct mirror *mirror, const char *path)
{
    return g_strconcat(mirror ? mirror->prefix : "", path, NULL);
}

static void add_spelling(struct mirror *mirror, const char *spelled, const char *folder)
{
    g_autofree char *copy = mirror_path(mirror, folder);
    relocation_add(mirror->relocation, spelled, copy);
}

static const char *root_of(const struct mirror *mirror, const char *path)
{
    FOR_EACH(const char *, root, mirror->roots) {
        if (path_below(root, path))
            return root;
    }
    return NULL;
}

/* A build that was set up through a link to a root writes its paths through that link. */
static void learn_spelling(struct mirror *mirror, const char *path)
{
    if (!path || !g_path_is_absolute(path) || root_of(mirror, path))
        return;
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        g_autofree char *start = g_strndup(path, (gsize)(end - path));
        g_autofree char *real = real_path(start);
        if (root_of(mirror, real)) {
            add_spelling(mirror, start, real);
            return;
        }
    }
}

void mirror_add_root(struct mirror *mirror, const char *folder)
{
    if (root_of(mirror, folder))
        return;
    g_ptr_array_add(mirror->roots, g_strdup(folder));
    add_spelling(mirror, folder, folder);
    learn_spelling(mirror, g_getenv("PWD"));
}

char *mirror_relocate(const struct mirror *mirror, const char *text)
{
    return mirror ? relocation_apply(mirror->relocation, text) : g_strdup(text);
}

char *mirror_restore(const struct mirror *mirror, const char *text)
{
    GString *restored = g_string_new(text);
    if (mirror)
        g_string_replace(restored, mirror->prefix, "", 0);
    return g_string_free(restored, FALSE);
}

/* A place that is taken is no failure. */
static bool has_succeeded(struct mirror *mirror, bool succeeded, const char *path)
{
    if (!succeeded && errno != EEXIST && !mirror->error)
        set_failure(&mirror->error, "cannot copy '%s' into %s: %s; set TMPDIR to a folder with room", path,
                    g_get_tmp_dir(), g_strerror(errno));
    return succeeded;
}

static bool make_folder(struct mirror *mirror, const char *path)
{
    if (g_hash_table_contains(mirror->folders, path))
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *copy = mirror_path(mirror, path);
    return (g_str_equal(parent, path) || make_folder(mirror, parent)) &&
           has_succeeded(mirror, mkdir(copy, S_IRWXU) == 0, path) &&
           g_hash_table_add(mirror->folders, g_strdup(path));
}

void mirror_make_folder(struct mirror *mirror, const char *path)
{
    make_folder(mirror, path);
}

static void make_link(struct mirror *mirror, const char *target, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *copy = mirror_path(mirror, path);
    if (make_folder(mirror, parent))
        has_succeeded(mirror, symlink(target, copy) == 0, path);
}

static void make_file(struct mirror *mirror, const char *bytes, size_t size, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *copy = mirror_path(mirror, path);
    if (!make_folder(mirror, parent))
        return;
    FILE *file = fopen(copy, "wxe");
    if (!file) {
        has_succeeded(mirror, false, path);
        return;
    }
    has_succeeded(mirror, fwrite(bytes, 1, size, file) == size, path);
    has_succeeded(mirror, fclose(file) == 0, path);
}

static bool is_database_path(const char *path)
{
    const char *name = strrchr(path, '/');
    return g_str_equal(name, "/compile_flags.txt") ||
           (strstr(name, "compile") && g_str_has_suffix(name, ".json"));
}

static bool is_code_path(const char *path)
{
    return g_str_has_suffix(path, ".sc") || is_source_path(path);
}

/* JSON has several ways to write a path, and this gives the plain one. NULL if the text is no database. */
static char *plain_database(struct mirror *mirror, const char *text)
{
    json_auto_t *entries = json_loads(text + strcspn(text, "["), 0, NULL);
    const char *last = NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *folder = json_string_value(json_object_get(entry, "directory"));
        if (g_strcmp0(folder, last) == 0)
            continue;
        learn_spelling(mirror, last = folder);
        learn_spelling(mirror, json_string_value(json_object_get(entry, "file")));
    }
    return entries ? json_dumps(entries, 0) : NULL;
}

static bool looks_like_text(const char *path)
{
    char start[SNIFFED_BYTES];
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? -1 : read(file, start, sizeof start);
    if (file >= 0)
        close(file);
    return size >= 0 && !memchr(start, '\0', (size_t)size);
}

static void copy_file(struct mirror *mirror, const char *from, const GStatBuf *status, const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    bool is_wanted =
        S_ISREG(status->st_mode) && (is_code_path(path) || is_database_path(path) ||
                                     (status->st_size <= LARGEST_OTHER_TEXT && looks_like_text(from)));
    if (!is_wanted || !g_file_get_contents(from, &bytes, &size, NULL)) {
        make_link(mirror, from, path);
    } else if (memchr(bytes, '\0', size)) {
        make_file(mirror, bytes, size, path);
    } else {
        g_autofree char *plain =
            is_database_path(path) && g_str_has_suffix(path, ".json") ? plain_database(mirror, bytes) : NULL;
        g_autofree char *text = mirror_relocate(mirror, plain ? plain : bytes);
        make_file(mirror, text, strlen(text), path);
    }
}

static bool holds_root(const struct mirror *mirror, const char *folder)
{
    FOR_EACH(const char *, root, mirror->roots) {
        if (path_below(folder, root))
            return true;
    }
    return false;
}

/* A database outside the roots names files inside them, so a link to it must lead to a copy as well. */
static void copy_link(struct mirror *mirror, const char *spelled, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *lexical = g_canonicalize_filename(spelled, parent);
    g_autofree char *target = root_of(mirror, lexical) ? g_strdup(lexical) : real_path(lexical);
    g_autofree char *database = g_build_filename(target, "compile_commands.json", NULL);
    bool is_outside = !root_of(mirror, target);
    GStatBuf status;
    if (is_outside && is_database_path(path) && g_stat(target, &status) == 0) {
        copy_file(mirror, target, &status, path);
        return;
    }
    if (is_outside && !holds_root(mirror, target) && g_file_test(database, G_FILE_TEST_EXISTS)) {
        mirror_add_root(mirror, target);
        mirror_copy_all(mirror, target, target);
    }
    g_autofree char *copy = root_of(mirror, target) ? mirror_path(mirror, target) : g_strdup(target);
    make_link(mirror, g_path_is_absolute(spelled) || !root_of(mirror, lexical) ? copy : spelled, path);
}

void mirror_copy(struct mirror *mirror, const char *from, const char *path)
{
    GStatBuf status;
    if (g_lstat(from, &status) != 0)
        return;
    g_autofree char *target = S_ISLNK(status.st_mode) ? g_file_read_link(from, NULL) : NULL;
    if (g_str_has_suffix(path, "/.git"))
        make_link(mirror, from, path);
    else if (target)
        copy_link(mirror, target, path);
    else if (!S_ISDIR(status.st_mode))
        copy_file(mirror, from, &status, path);
}

static bool is_real_folder(const char *path, const struct dirent *entry)
{
    GStatBuf status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN && g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

/* A folder that holds no code, flags or links at any depth is left for the caller to link, which gives false.
 */
static bool copy_folder(struct mirror *mirror, const char *from, const char *path)
{
    DIR *listing =
        g_str_equal(from, mirror->folder.path) || g_str_has_suffix(from, "/.git") ? NULL : opendir(from);
    if (!listing)
        return false;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) idle = g_ptr_array_new_with_free_func(g_free);
    bool matters = g_hash_table_contains(mirror->folders, path);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        g_autofree char *child = g_build_filename(from, entry->d_name, NULL);
        g_autofree char *place = g_build_filename(path, entry->d_name, NULL);
        if (g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, "..") ||
            g_ptr_array_find_with_equal_func(mirror->roots, child, g_str_equal, NULL))
            continue;
        if (!is_real_folder(child, entry)) {
            matters |= entry->d_type == DT_LNK || is_code_path(child) || is_database_path(child) ||
                       g_str_has_suffix(child, ".rsp");
            g_ptr_array_add(files, g_strdup(entry->d_name));
        } else if (copy_folder(mirror, child, place)) {
            matters = true;
        } else {
            g_ptr_array_add(idle, g_strdup(entry->d_name));
        }
    }
    closedir(listing);
    for (guint i = 0; matters && i < files->len + idle->len; i++) {
        const char *name = i < files->len ? files->pdata[i] : idle->pdata[i - files->len];
        g_autofree char *child = g_build_filename(from, name, NULL);
        g_autofree char *place = g_build_filename(path, name, NULL);
        if (i < files->len)
            mirror_copy(mirror, child, place);
        else
            make_link(mirror, child, place);
    }
    return matters;
}

void mirror_copy_all(struct mirror *mirror, const char *from, const char *path)
{
    GStatBuf status;
    if (g_lstat(from, &status) != 0 || !S_ISDIR(status.st_mode))
        mirror_copy(mirror, from, path);
    else if (!copy_folder(mirror, from, path))
        make_link(mirror, from, path);
}

static void link_neighbours(struct mirror *mirror, const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *child = g_build_filename(folder, name, NULL);
        if (is_database_path(child) || g_str_equal(name, CONFIG_NAME))
            mirror_copy(mirror, child, child);
        else
            make_link(mirror, child, child);
    }
}

bool mirror_finish(struct mirror *mirror, const char *here, GError **error)
{
    make_folder(mirror, here);
    /* If the copy lies inside a root, the search for a config must not go on into the original. */
    g_autofree char *stop = g_build_filename(mirror->folder.path, CONFIG_NAME, NULL);
    if (root_of(mirror, stop))
        has_succeeded(mirror, g_file_set_contents(stop, "", 0, NULL), stop);
    g_autoptr(GPtrArray) outer = g_ptr_array_new();
    GHashTableIter folders;
    g_hash_table_iter_init(&folders, mirror->folders);
    for (void *folder = NULL; g_hash_table_iter_next(&folders, &folder, NULL);) {
        if (!root_of(mirror, folder))
            g_ptr_array_add(outer, folder);
    }
    FOR_EACH(const char *, folder, outer)
        link_neighbours(mirror, folder);
    if (!mirror->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&mirror->error));
    return false;
}
