#include "driver/load_includes.h"

#include "base/each.h"
#include "front/clang/macros.h"
#include "front/clang/parse_inputs.h"
#include "lex/words.h"
#include "model/libraries.h"
#include "project/bundled.h"
#include "project/index.h"
#include "project/path_hints.h"
#include "project/questions.h"

#include <string.h>

enum { MOST_MACRO_HEADERS = 4 };

/* They exist only for the parser, and hold a file for each redirected name. */
static const char redirect_folder[] = "/corolint-redirects";
static const char sole_header_folder[] = "/corolint-sole-headers";

static char *stand_in_path(const struct library *library)
{
    g_autofree char *folder = bundled_stand_ins_folder();
    return folder && library ? g_build_filename(folder, library->stand_in, NULL) : NULL;
}

/* The nearest of the project's files. `is_wanted` may be NULL. */
static const char *nearest_of(const GPtrArray *paths, const char *path, bool (*is_wanted)(const char *))
{
    const char *nearest = NULL;
    FOR_EACH(const char *, other, paths) {
        if ((!is_wanted || is_wanted(other)) &&
            (!nearest || path_nearness(path, other) > path_nearness(path, nearest)))
            nearest = other;
    }
    return nearest;
}

/* On Windows the slashes and the letter case do not matter, and some compilers take `/a/b.h` for `a/b.h`. */
static char *respelled_header(const struct loading *loading, const char *includer, const char *name)
{
    g_autoptr(GPtrArray) headers = ask_index(loading->projects, loading->unit->path, ASK_HEADERS, name);
    const char *header = nearest_of(headers, includer, NULL);
    bool is_spelled_right = header && name[0] != '/' && g_str_has_suffix(header, name);
    return is_spelled_right ? NULL : g_strdup(header);
}

bool redirect_header(const struct loading *loading, const char *includer, const char *name,
                     struct flags *flags)
{
    g_autofree char *path = name[0] == '/' ? g_strdup(name) : g_strconcat(redirect_folder, "/", name, NULL);
    g_autofree char *target = respelled_header(loading, includer, name);
    if (!target)
        target = stand_in_path(library_of_include(name));
    if (!target || strchr(target, '"'))
        return false;
    bool is_new = flags_add(flags, "-idirafter", redirect_folder);
    if (g_hash_table_contains(loading->redirects, path))
        return is_new;
    loading_log(loading, "'%s' is taken to mean %s", name, target);
    g_hash_table_insert(loading->redirects, g_steal_pointer(&path),
                        g_strdup_printf("#include \"%s\"\n", target));
    return true;
}

void redirect_sole_headers(const struct loading *loading, GHashTable *headers, struct flags *flags)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, headers);
    for (void *name, *target; g_hash_table_iter_next(&iterator, &name, &target);) {
        if (strchr(target, '"'))
            continue;
        flags_add(flags, "-iquote", sole_header_folder);
        g_hash_table_insert(loading->redirects, g_build_filename(sole_header_folder, name, NULL),
                            g_strdup_printf("#include \"%s\"\n", (const char *)target));
    }
}

void redirect_absent_libraries(const struct loading *loading, const GPtrArray *files, struct flags *flags)
{
    g_autoptr(Flags) stated = flags_copy(flags);
    g_autoptr(GPtrArray) folders = flags_search_path(stated, true);
    g_autoptr(GPtrArray) system_folders = flags_system_path(stated);
    g_ptr_array_extend(folders, system_folders, NULL, NULL);
    FOR_EACH(const struct indexed_file *, file, files) {
        struct outline rest = file->outline;
        for (struct inclusion inclusion; outline_next_inclusion(&rest, &inclusion);) {
            if ((inclusion.flags & ~(unsigned)INCLUSION_QUOTED) || !library_of_include(inclusion.name))
                continue;
            g_autofree char *found = disk_find_header(loading->disk, file->path, folders, inclusion.name);
            if (!found)
                redirect_header(loading, file->path, inclusion.name, flags);
        }
    }
}

void copy_redirects(GHashTable *to, GHashTable *from)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, from);
    for (void *path, *text; g_hash_table_iter_next(&iterator, &path, &text);)
        g_hash_table_insert(to, g_strdup(path), g_strdup(text));
}

/* The names of the missing macros, those that open a coroutine first. They live in the arena. */
static GPtrArray *missing_macros(const struct loading *loading, const struct parse *parse,
                                 struct arena *arena)
{
    GPtrArray *missing = arena_list(arena);
    const struct source *source = loading->unit->source;
    CXFile file = parse->parsed ? clang_getFile(parse->parsed, source->path) : NULL;
    if (!file || parse->errors + parse->undeclared_calls == 0)
        return missing;
    struct parse_macros *macros =
        parse_macros_new(arena, parse, NULL, loading->project.macro_traits, loading->project.data);
    g_autoptr(GArray) skipped = skipped_ranges_of(parse, file);
    GPtrArray *texts =
        coroutine_texts_of(arena, source, directive_tree_of(arena, source), parse_macro_traits, macros);
    FOR_EACH(const struct coroutine_text *, text, texts) {
        for (guint i = 0; i < text->sites->len; i++) {
            const struct site *site = &g_array_index(text->sites, struct site, i);
            g_autofree char *used = span_text(site->word);
            const char *name = missing_macro_behind(macros, used);
            if (name && (site->opens || library_of_macro(name)) &&
                !offset_is_skipped(skipped, site->word.begin) && !g_ptr_array_find(missing, name, NULL))
                g_ptr_array_insert(missing, site->opens ? 0 : -1, (void *)name);
        }
    }
    return missing;
}

static guint count_missing_macros(const struct loading *loading, const struct parse *parse)
{
    struct arena *arena = arena_new();
    guint count = missing_macros(loading, parse, arena)->len;
    arena_free(arena);
    return count;
}

bool lacks_coroutine_macros(const struct loading *loading, const struct parse *parse)
{
    return count_missing_macros(loading, parse) > 0;
}

/* The project's own header for the macro, then each library's that has one of that name. */
static GPtrArray *headers_defining(const struct loading *loading, const struct parse *parse,
                                   const char *macro)
{
    GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) definers =
        ask_index(loading->projects, loading->unit->path, ASK_MACRO_DEFINERS, macro);
    const char *own = nearest_of(definers, loading->unit->path, is_header_path);
    if (own && !parse_includes(parse, own))
        g_ptr_array_add(headers, g_strdup(own));
    for (const struct library *library = known_libraries; library->name; library++) {
        char *path = g_strv_contains(library->opening, macro) || g_strv_contains(library->suspending, macro)
                         ? stand_in_path(library)
                         : NULL;
        if (path)
            g_ptr_array_add(headers, path);
    }
    return headers;
}

/* NULL if no header helps. */
static struct parse *parse_with_macro(const struct loading *loading, const struct parse *parse,
                                      const char *macro)
{
    g_autoptr(GPtrArray) headers = headers_defining(loading, parse, macro);
    struct parse *best = NULL;
    guint best_errors = G_MAXUINT;
    for (guint i = 0; i < headers->len && best_errors > 0; i++) {
        g_autoptr(Flags) flags = flags_copy(parse->flags);
        if (!flags_add(flags, "-include", headers->pdata[i]))
            continue;
        loading_log(loading, "trying -include %s, which defines '%s'", (const char *)headers->pdata[i],
                    macro);
        struct parse *trial = parse_with_repairs(loading, parse->path, flags, KNOWN_IN_PART);
        struct arena *arena = arena_new();
        bool has_it = trial->parsed && !g_ptr_array_find_with_equal_func(
                                           missing_macros(loading, trial, arena), macro, g_str_equal, NULL);
        arena_free(arena);
        guint errors = has_it ? parse_errors_in(trial, loading->unit->path) : G_MAXUINT;
        bool is_better = errors < best_errors;
        best_errors = MIN(best_errors, errors);
        if (is_better)
            g_clear_pointer(&best, parse_free);
        else
            g_clear_pointer(&trial, parse_free);
        best = trial ? trial : best;
    }
    return best;
}

struct parse *include_missing_macros(const struct loading *loading, struct parse *parse)
{
    for (int round = 0; round < MOST_MACRO_HEADERS; round++) {
        struct arena *arena = arena_new();
        GPtrArray *missing = missing_macros(loading, parse, arena);
        struct parse *better = NULL;
        for (guint i = 0; i < MIN(missing->len, MOST_MACRO_HEADERS) && !better; i++)
            better = parse_with_macro(loading, parse, missing->pdata[i]);
        arena_free(arena);
        if (!better)
            break;
        parse_free(parse);
        parse = better;
    }
    return parse;
}
