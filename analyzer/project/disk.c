#include "project/disk.h"

#include "base/checksum.h"
#include "base/each.h"
#include "base/sort.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

enum presence { PRESENCE_UNKNOWN, PRESENCE_YES, PRESENCE_NO };

struct entry {
    const char *path;
    enum presence presence;
    struct entry *missing_root; /* of an absent path: itself, or the first folder on it that is absent */
    struct entry *real;
    GPtrArray *names;
    /* The last load for which the path was noted in each role. */
    unsigned noted_as_input, noted_as_absent, noted_as_listed;
};

struct disk {
    struct arena *arena;
    GHashTable *entries;
    GString *joined;
    struct unit *unit;
    GHashTable *overlays;
    unsigned load;
};

struct disk *disk_new(void)
{
    struct arena *arena = arena_new();
    struct disk *disk = ARENA_NEW(arena, struct disk);
    disk->arena = arena;
    disk->entries = arena_table(arena, long_string_hash, g_str_equal);
    disk->joined = g_string_new(NULL);
    return disk;
}

void disk_free(struct disk *disk)
{
    g_string_free(disk->joined, TRUE);
    arena_free(disk->arena);
}

void disk_begin(struct disk *disk, struct unit *unit, GHashTable *overlays)
{
    disk->unit = unit;
    disk->overlays = overlays;
    disk->load++;
}

static struct entry *entry_for(struct disk *disk, const char *path)
{
    struct entry *entry = g_hash_table_lookup(disk->entries, path);
    if (!entry) {
        size_t size = strlen(path) + 1;
        entry = ARENA_NEW(disk->arena, struct entry);
        entry->path = memcpy(arena_alloc(disk->arena, size), path, size);
        g_hash_table_insert(disk->entries, (void *)entry->path, entry);
    }
    return entry;
}

static void note(struct disk *disk, GPtrArray *list, const struct entry *entry, unsigned *noted)
{
    if (*noted == disk->load)
        return;
    *noted = disk->load;
    size_t size = strlen(entry->path) + 1;
    g_ptr_array_add(list, memcpy(arena_alloc(disk->unit->arena, size), entry->path, size));
}

static struct entry *examine(struct disk *disk, const char *path)
{
    struct entry *entry = entry_for(disk, path);
    if (entry->presence != PRESENCE_UNKNOWN)
        return entry;
    g_autofree char *folder = g_path_get_dirname(path);
    const struct entry *parent = strlen(folder) < strlen(path) ? examine(disk, folder) : NULL;
    bool has_parent = !parent || parent->presence == PRESENCE_YES;
    entry->presence = has_parent && g_file_test(path, G_FILE_TEST_EXISTS) ? PRESENCE_YES : PRESENCE_NO;
    entry->missing_root = has_parent ? entry : parent->missing_root;
    return entry;
}

unsigned disk_load_number(const struct disk *disk)
{
    return disk->load;
}

bool disk_has(struct disk *disk, const char *folder, const char *name)
{
    GString *path = g_string_assign(disk->joined, name[0] == '/' ? "" : folder);
    if (path->len > 1)
        g_string_append_c(path, '/');
    struct entry *entry = examine(disk, g_string_append(path, name)->str);
    if (entry->presence == PRESENCE_YES)
        return true;
    if (disk->unit)
        note(disk, disk->unit->absent_inputs, entry->missing_root, &entry->missing_root->noted_as_absent);
    return false;
}

const char *disk_search(struct disk *disk, const GPtrArray *folders, const char *name)
{
    FOR_EACH(const char *, folder, folders) {
        if (disk_has(disk, folder, name))
            return folder;
    }
    return NULL;
}

char *disk_find_header(struct disk *disk, const char *includer, const GPtrArray *folders, const char *name)
{
    g_autofree char *home = includer ? g_path_get_dirname(includer) : NULL;
    const char *folder = home && disk_has(disk, home, name) ? home : disk_search(disk, folders, name);
    return folder ? g_canonicalize_filename(name, folder) : NULL;
}

struct source *disk_read(struct disk *disk, const char *path, GError **error)
{
    return source_read(path, disk->overlays, error);
}

static struct entry *real_entry(struct disk *disk, const char *path)
{
    struct entry *entry = entry_for(disk, path);
    if (!entry->real) {
        g_autofree char *real = real_path(path);
        entry->real = entry_for(disk, real);
    }
    return entry->real;
}

/* A link to a folder does not count as one, so that no walk can loop. */
static bool is_folder(const char *parent, const struct dirent *child)
{
    if (child->d_type != DT_UNKNOWN)
        return child->d_type == DT_DIR;
    g_autofree char *path = g_build_filename(parent, child->d_name, NULL);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const GPtrArray *disk_list(struct disk *disk, const char *folder)
{
    struct entry *entry = entry_for(disk, folder);
    note(disk, disk->unit->listed_folders, entry, &entry->noted_as_listed);
    return disk_list_unnoted(disk, folder);
}

const GPtrArray *disk_list_unnoted(struct disk *disk, const char *folder)
{
    struct entry *entry = entry_for(disk, folder);
    if (entry->names)
        return entry->names;
    entry->names = arena_list(disk->arena);
    DIR *stream = opendir(folder);
    if (!stream)
        return entry->names;
    for (const struct dirent *child; (child = readdir(stream));) {
        if (child->d_name[0] != '.')
            g_ptr_array_add(entry->names, (void *)arena_printf(disk->arena, "%s%s", child->d_name,
                                                               is_folder(folder, child) ? "/" : ""));
    }
    closedir(stream);
    sort_strings(entry->names);
    return entry->names;
}

void disk_depend_on_answer(struct disk *disk, const char *answer)
{
    g_ptr_array_add(disk->unit->answers, (void *)arena_string(disk->unit->arena, answer));
}

void disk_depend_on_file(struct disk *disk, const char *path)
{
    /* The path as spelled counts too, since a link on it may come to lead elsewhere. */
    struct entry *spelled = entry_for(disk, path);
    struct entry *real = real_entry(disk, path);
    note(disk, disk->unit->inputs, real, &real->noted_as_input);
    if (path[0] == '/' && !strstr(path, "/."))
        note(disk, disk->unit->inputs, spelled, &spelled->noted_as_input);
}
