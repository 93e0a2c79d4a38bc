#include "driver/checkout.h"

#include "base/arena.h"
#include "base/each.h"
#include "driver/walk.h"
#include "project/database.h"
#include "project/discovery.h"
#include "project/git.h"
#include "project/paths.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct tracked {
    GHashTable *files, *submodules;
    GHashTable *licensed; /* the folders that have a licence in them, or one level down */
};

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return g_strndup(path, slash ? (size_t)(slash - path) : 0);
}

static char *lower_base_name(const char *path)
{
    return g_ascii_strdown(strrchr(path, '/') ? strrchr(path, '/') + 1 : path, -1);
}

/* The line is one of `ls-files --stage`: mode, object and stage, then a tab and the path. */
static void note_tracked(struct checkout *checkout, const struct tracked *tracked, const char *line)
{
    const char *path = arena_string(checkout->arena, line + strcspn(line, "\t") + 1);
    g_hash_table_add(g_str_has_prefix(line, "160000") ? tracked->submodules : tracked->files, (void *)path);
    g_autofree char *name = lower_base_name(path);
    checkout->has_flags_file |= g_str_equal(name, FLAGS_NAME);
    if (g_str_has_prefix(name, "licen") || g_str_has_prefix(name, "copying")) {
        char *folder = arena_own(checkout->arena, folder_of(path), g_free);
        g_hash_table_add(tracked->licensed, folder);
        g_hash_table_add(tracked->licensed, arena_own(checkout->arena, folder_of(folder), g_free));
    }
}

/* To exclude a team's own code would hide its faults, and class/vendor/ may well be a USB driver. */
static const char *evidence_of_vendoring(const struct tracked *tracked, const char *folder)
{
    g_autofree char *name = g_strdelimit(lower_base_name(folder), "-", '_');
    if (g_hash_table_contains(tracked->submodules, folder))
        return "a submodule";
    if (g_strv_contains(WORDS("third_party", "thirdparty", "3rd_party", "3rdparty", "vendored",
                              "node_modules", "managed_components"),
                        name))
        return "by its name";
    bool is_usual_name = g_strv_contains(WORDS("vendor", "external", "externals", "extern", "deps"), name);
    if (is_usual_name && !strchr(folder, '/'))
        return "by its name";
    bool may_be_own = is_usual_name || g_strv_contains(WORDS("ext", "vendors", "middlewares", "cmsis"), name);
    return may_be_own && g_hash_table_contains(tracked->licensed, folder) ? "by its name and licence" : NULL;
}

/* The outermost one on the way to `path`, or NULL. */
static struct vendored_folder *vendored_above(struct checkout *checkout, const struct tracked *tracked,
                                              const char *path)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
        const char *evidence = evidence_of_vendoring(tracked, folder);
        if (!evidence)
            continue;
        FOR_EACH(struct vendored_folder *, known, checkout->vendored) {
            if (g_str_equal(known->path, folder))
                return known;
        }
        struct vendored_folder *found = ARENA_NEW(checkout->arena, struct vendored_folder);
        *found = (struct vendored_folder){arena_string(checkout->arena, folder), evidence, 0};
        g_ptr_array_add(checkout->vendored, found);
        return found;
    }
    return NULL;
}

static int by_path(const void *left, const void *right)
{
    return strcmp((*(const struct vendored_folder *const *)left)->path,
                  (*(const struct vendored_folder *const *)right)->path);
}

static void find_vendored(struct checkout *checkout, const struct tracked *tracked)
{
    g_autoptr(Report) unlisted = report_new();
    g_autoptr(GPtrArray) sources = find_source_files(WORDS(checkout->top), NULL, unlisted);
    guint own = 0;
    FOR_EACH(const char *, source, sources) {
        const char *path = path_below(checkout->top, source);
        struct vendored_folder *folder = path ? vendored_above(checkout, tracked, path) : NULL;
        (*(folder ? &folder->files : &own))++;
    }
    /* One that is empty here may be checked out in CI. */
    g_autoptr(GPtrArray) submodules = sorted_paths(tracked->submodules);
    FOR_EACH(const char *, submodule, submodules)
        vendored_above(checkout, tracked, arena_printf(checkout->arena, "%s/", submodule));
    /* A check of nothing would always pass. */
    if (own == 0)
        g_ptr_array_set_size(checkout->vendored, 0);
    g_ptr_array_sort(checkout->vendored, by_path);
}

static void find_databases(struct checkout *checkout, const struct tracked *tracked)
{
    g_autoptr(GPtrArray) paths = discover_databases(checkout->top);
    FOR_EACH(const char *, path, paths) {
        struct database *database = database_read(path);
        struct found_database *found = ARENA_NEW(checkout->arena, struct found_database);
        found->path = arena_string(checkout->arena, path_below(checkout->top, path));
        found->fault = arena_string(checkout->arena, database_fault(database));
        found->is_tracked = g_hash_table_contains(tracked->files, found->path);
        g_ptr_array_add(checkout->databases, found);
        database_free(database);
    }
    checkout->has_flags_file |=
        g_file_test(arena_printf(checkout->arena, "%s/" FLAGS_NAME, checkout->top), G_FILE_TEST_EXISTS);
}

struct checkout *checkout_examine(const char *top, GError **error)
{
    g_autoptr(GPtrArray) lines = git_fields(top, GIT_ARGUMENTS("ls-files", "-z", "--stage"), error);
    if (!lines)
        return NULL;
    struct arena *arena = arena_new();
    struct checkout *checkout = ARENA_NEW(arena, struct checkout);
    *checkout =
        (struct checkout){arena, arena_string(arena, top), arena_list(arena), arena_list(arena), false};
    const struct tracked tracked = {arena_table(arena, g_str_hash, g_str_equal),
                                    arena_table(arena, g_str_hash, g_str_equal),
                                    arena_table(arena, g_str_hash, g_str_equal)};
    FOR_EACH(const char *, line, lines)
        note_tracked(checkout, &tracked, line);
    find_vendored(checkout, &tracked);
    find_databases(checkout, &tracked);
    return checkout;
}

void checkout_free(struct checkout *checkout)
{
    arena_free(checkout->arena);
}
