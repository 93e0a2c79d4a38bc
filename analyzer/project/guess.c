#include "project/guess.h"

#include "base/each.h"
#include "base/limits.h"
#include "base/printable.h"
#include "project/bundled.h"
#include "project/path_hints.h"
#include "project/ports.h"
#include "project/questions.h"
#include "project/system_headers.h"

#include <string.h>

/* What makes one folder better than another, weightiest first. */
enum merit { NOT_FOREIGN, NEAR_FILE, NEAR_INCLUDER, IS_HOST, NEAR_CHOSEN, SHALLOW, MERIT_COUNT };

struct walk {
    const struct guess *guess;
    const char *root;
    struct index *index;
    GHashTable *visited;
    GPtrArray *files; /* the visited ones that are the project's */
    GPtrArray *quoted_path, *angled_path;
};

static int nearness_to_chosen(const struct walk *walk, const char *candidate)
{
    unsigned nearness = 0;
    FOR_EACH(const char *, folder, walk->quoted_path) {
        g_autofree char *inside = g_strconcat(folder, "/", NULL);
        nearness = MAX(nearness, shared_folders(candidate, inside));
    }
    return (int)nearness;
}

/* Only the part of a candidate's path that differs from the file's says anything. */
static enum preference port_preference(const struct walk *walk, const char *candidate)
{
    for (unsigned shared = shared_folders(candidate, walk->guess->path); shared > 0; shared--)
        candidate = strchr(candidate, '/') + 1;
    g_autofree char *folder = g_path_get_dirname(candidate);
    g_auto(GStrv) words = name_words(folder);
    return host_preference(words);
}

static void rate(const struct walk *walk, const char *includer, const char *candidate, int *merits)
{
    const char *path = walk->guess->path;
    enum preference preference = port_preference(walk, candidate);
    merits[NOT_FOREIGN] = preference != PREFER_OTHERS;
    merits[NEAR_FILE] = (int)shared_folders(candidate, path);
    merits[NEAR_INCLUDER] = (int)shared_folders(candidate, includer);
    merits[IS_HOST] = (int)preference;
    merits[NEAR_CHOSEN] = nearness_to_chosen(walk, candidate);
    merits[SHALLOW] = -(int)folder_count(candidate);
}

static bool is_better(const int *merits, const int *best)
{
    size_t i = 0;
    while (i < MERIT_COUNT - 1 && merits[i] == best[i])
        i++;
    return merits[i] > best[i];
}

/* The folder from which `name` leads to `candidate`, or NULL. */
static char *folder_for(const char *candidate, const char *name)
{
    while (g_str_has_prefix(name, "./"))
        name += 2;
    size_t length = strlen(candidate) - strlen(name) - 1;
    bool matches =
        strlen(candidate) > strlen(name) + 1 && g_str_has_suffix(candidate, name) && candidate[length] == '/';
    return matches ? g_strndup(candidate, length) : NULL;
}

static GPtrArray *files_named(const struct walk *walk, const char *name)
{
    g_autofree char *base = g_path_get_basename(name);
    return ask_index(walk->guess->projects, walk->guess->path, ASK_FILES_NAMED, base);
}

static char *best_folder(const struct walk *walk, const char *includer, const char *name)
{
    g_autoptr(GPtrArray) candidates = files_named(walk, name);
    char *best = NULL;
    int best_merits[MERIT_COUNT] = {0};
    for (guint i = 0; i < candidates->len; i++) {
        g_autofree char *folder = folder_for(candidates->pdata[i], name);
        int merits[MERIT_COUNT] = {0};
        if (folder && candidates->len > 1)
            rate(walk, includer, candidates->pdata[i], merits);
        if (folder && (!best || is_better(merits, best_merits))) {
            g_free(best);
            best = g_steal_pointer(&folder);
            memcpy(best_merits, merits, sizeof merits);
        }
    }
    return best;
}

static void update_paths(struct walk *walk)
{
    g_clear_pointer(&walk->quoted_path, g_ptr_array_unref);
    g_clear_pointer(&walk->angled_path, g_ptr_array_unref);
    walk->quoted_path = flags_search_path(walk->guess->flags, true);
    walk->angled_path = flags_search_path(walk->guess->flags, false);
}

/* A folder for a "name" goes on the path of quoted names alone, where it hides no system header. */
static bool add_folder(struct walk *walk, const char *includer, const struct inclusion *inclusion)
{
    const struct guess *guess = walk->guess;
    g_autofree char *folder = best_folder(walk, includer, inclusion->name);
    const char *option = (inclusion->flags & INCLUSION_QUOTED) ? "-iquote" : "-I";
    if (!folder || !flags_add(guess->flags, option, folder))
        return false;
    if (guess->log)
        append_printable_line(guess->log, "added %s%s, which has '%s'", option, folder, inclusion->name);
    update_paths(walk);
    return true;
}

static char *resolve(const struct walk *walk, const char *includer, const struct inclusion *inclusion)
{
    bool is_quoted = inclusion->flags & INCLUSION_QUOTED;
    return disk_find_header(projects_disk(walk->guess->projects), is_quoted ? includer : NULL,
                            is_quoted ? walk->quoted_path : walk->angled_path, inclusion->name);
}

/* For `#include APP_CONF_PATH`: an app-conf.h or app_conf.h in the file's folder or one above it. */
static char *add_optional_header(const struct walk *walk, const char *macro)
{
    const struct guess *guess = walk->guess;
    g_auto(GStrv) words = name_words(macro);
    guint count = g_strv_length(words);
    if (count < 3 || flags_settle_macro(guess->flags, macro))
        return NULL;
    g_clear_pointer(&words[count - 1], g_free);
    g_autofree char *folder = g_path_get_dirname(guess->path);
    for (; strlen(folder) >= strlen(walk->root); *strrchr(folder, '/') = '\0') {
        for (const char *const *joint = (const char *const[]){"-", "_", NULL}; *joint; joint++) {
            g_autofree char *stem = g_strjoinv(*joint, words);
            g_autofree char *path = g_strdup_printf("%s/%s.h", folder, stem);
            if (strchr(path, '"') || !disk_has(projects_disk(guess->projects), "/", path))
                continue;
            g_autofree char *definition = g_strdup_printf("%s=\"%s\"", macro, path);
            flags_add(guess->flags, "-D", definition);
            if (guess->log)
                append_printable_line(guess->log, "added -D%s, since the names match", definition);
            return g_steal_pointer(&path);
        }
    }
    return NULL;
}

/* Whether an #include under an #if is likely to be the one taken: it names a file of the host's port alone.
 */
static bool leads_to_host_port(const struct walk *walk, const char *name)
{
    g_autoptr(GPtrArray) candidates = files_named(walk, name);
    return !strchr(name, '/') && candidates->len == 1 &&
           port_preference(walk, candidates->pdata[0]) == PREFER_HOST;
}

/* A <name> is the compiler's if the system has it, or if it has no extension, like those of C++. */
static bool may_be_in_project(const struct walk *walk, const struct inclusion *inclusion)
{
    const char *name = inclusion->name;
    if (is_standard_header(name) || (inclusion->flags & INCLUSION_QUOTED))
        return !is_standard_header(name);
    g_autoptr(GPtrArray) candidates =
        is_header_path(name) && !is_reference_header(name) ? files_named(walk, name) : NULL;
    return candidates && candidates->len > 0 && !host_has_header(name);
}

static char *find_ahead(struct walk *walk, const char *includer, const struct inclusion *inclusion)
{
    if (inclusion->flags & INCLUSION_BY_MACRO)
        return NULL;
    if (inclusion->flags & INCLUSION_OPTIONAL)
        return add_optional_header(walk, inclusion->name);
    char *found = resolve(walk, includer, inclusion);
    if ((inclusion->flags & INCLUSION_CONDITIONAL) && found)
        g_clear_pointer(&found, g_free);
    else if (!found && may_be_in_project(walk, inclusion) &&
             (!(inclusion->flags & INCLUSION_CONDITIONAL) || leads_to_host_port(walk, inclusion->name)) &&
             add_folder(walk, includer, inclusion))
        found = resolve(walk, includer, inclusion);
    return found;
}

static void follow(struct walk *walk, const char *path, unsigned depth)
{
    if (!path || !g_hash_table_add(walk->visited, g_strdup(path)) || depth > LIMIT_INCLUDE_DEPTH ||
        !is_inside(path, walk->root))
        return;
    struct projects *projects = walk->guess->projects;
    disk_depend_on_file(projects_disk(projects), path);
    const struct indexed_file *file = index_file(walk->index, path);
    g_ptr_array_add(walk->files, (void *)file);
    struct outline rest = file->outline;
    for (struct inclusion inclusion; outline_next_inclusion(&rest, &inclusion);) {
        g_autofree char *found = find_ahead(walk, path, &inclusion);
        follow(walk, found, depth + 1);
    }
}

static struct walk begin_walk(const struct guess *guess)
{
    struct walk walk = {
        .guess = guess,
        .root = project_root(guess->projects, guess->path),
        .index = project_index(guess->projects, guess->path),
        .visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .files = g_ptr_array_new(),
    };
    update_paths(&walk);
    return walk;
}

static void end_walk(struct walk *walk)
{
    g_hash_table_unref(walk->visited);
    g_ptr_array_unref(walk->files);
    g_ptr_array_unref(walk->quoted_path);
    g_ptr_array_unref(walk->angled_path);
}

GPtrArray *guess_folders_ahead(const struct guess *guess)
{
    struct walk walk = begin_walk(guess);
    GPtrArray *files = g_ptr_array_ref(walk.files);
    follow(&walk, guess->path, 0);
    end_walk(&walk);
    return files;
}

static char *sole_header(const struct walk *walk, const struct inclusion *inclusion)
{
    g_autoptr(GPtrArray) candidates = inclusion->flags == INCLUSION_QUOTED &&
                                              may_be_in_project(walk, inclusion) &&
                                              !host_has_header(inclusion->name)
                                          ? files_named(walk, inclusion->name)
                                          : NULL;
    g_autofree char *folder =
        candidates && candidates->len == 1 ? folder_for(candidates->pdata[0], inclusion->name) : NULL;
    return folder ? g_strdup(candidates->pdata[0]) : NULL;
}

GHashTable *guess_sole_headers(const struct guess *guess, const GPtrArray *files)
{
    GHashTable *headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct walk walk = begin_walk(guess);
    g_ptr_array_extend(walk.files, (GPtrArray *)files, NULL, NULL);
    FOR_EACH(const struct indexed_file *, file, files)
        g_hash_table_add(walk.visited, g_strdup(file->path));
    FOR_EACH(const struct indexed_file *, file, walk.files) {
        struct outline rest = file->outline;
        for (struct inclusion inclusion; outline_next_inclusion(&rest, &inclusion);) {
            bool is_sure = file_at < files->len && !(inclusion.flags & INCLUSION_CONDITIONAL);
            if (is_sure || (inclusion.flags & (INCLUSION_BY_MACRO | INCLUSION_OPTIONAL)))
                continue;
            g_autofree char *resolved = resolve(&walk, file->path, &inclusion);
            g_autofree char *sole = resolved ? NULL : sole_header(&walk, &inclusion);
            if (sole)
                g_hash_table_insert(headers, g_strdup(inclusion.name), g_strdup(sole));
            const char *found = resolved ? resolved : sole;
            if (found && is_inside(found, walk.root) && g_hash_table_add(walk.visited, g_strdup(found)))
                g_ptr_array_add(walk.files, (void *)index_file(walk.index, found));
        }
    }
    end_walk(&walk);
    return headers;
}

bool guess_folder_of(const struct guess *guess, const char *includer, const struct inclusion *inclusion)
{
    struct walk walk = begin_walk(guess);
    /* A folder added since the parse may have it already. */
    g_autofree char *known = resolve(&walk, includer, inclusion);
    bool is_added = !known && add_folder(&walk, includer, inclusion);
    g_autofree char *found = resolve(&walk, includer, inclusion);
    follow(&walk, found, 0);
    end_walk(&walk);
    return is_added || (known && guess->flags->kept->len > guess->parsed_flags);
}
