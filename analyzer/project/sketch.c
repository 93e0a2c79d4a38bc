#include "project/sketch.h"

#include "base/each.h"
#include "lex/passages.h"
#include "lex/words.h"
#include "project/path_hints.h"

#include <string.h>

/* It replaces the first word of the first function, and yields the prototypes and then that word. */
static const char prototypes_macro[] = "_Q";

struct tab {
    const struct source *source;
    const struct directive_tree *tree;
    bool defines_setup;
};

struct declarer {
    struct arena *arena;
    const struct tab *tab;
    GHashTable *used, *declared;
    GString *prototypes;
    struct span first_word;
};

static void note_setup(const struct passage *passage, void *data)
{
    struct tab *tab = data;
    tab->defines_setup |= passage->body < passage->count && word_is(passage_name(passage), "setup");
}

static GPtrArray *tabs_beside(struct disk *disk, const char *folder, const char *own, struct arena *arena)
{
    GPtrArray *tabs = arena_list(arena);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *names = disk_list(disk, folder);
    FOR_EACH(const char *, name, names) {
        if (is_sketch_path(name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    if (!g_ptr_array_find_with_equal_func(paths, own, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(own));
    FOR_EACH(const char *, path, paths) {
        disk_depend_on_file(disk, path);
        struct source *source = disk_read(disk, path, NULL);
        if (!source)
            continue;
        struct tab *tab = ARENA_NEW(arena, struct tab);
        tab->source = arena_own(arena, source, (GDestroyNotify)source_free);
        tab->tree = directive_tree_of(arena, source);
        visit_passages(source, tab->tree, note_setup, tab);
        g_ptr_array_add(tabs, tab);
    }
    return tabs;
}

/* The main tab comes first. A folder in which several files define setup() holds several sketches. */
static GPtrArray *tabs_of_sketch(const GPtrArray *all, const char *folder, const char *own,
                                 struct arena *arena)
{
    struct tab *main_tab = NULL;
    struct tab *own_tab = NULL;
    guint setups = 0;
    FOR_EACH(struct tab *, tab, all) {
        setups += tab->defines_setup;
        if (g_str_equal(tab->source->path, own))
            own_tab = tab;
        if (same_stem(tab->source->path, folder) || (tab->defines_setup && !main_tab))
            main_tab = tab;
    }
    GPtrArray *tabs = arena_list(arena);
    if (!main_tab || (setups > 1 && own_tab && own_tab->defines_setup))
        main_tab = own_tab;
    if (main_tab)
        g_ptr_array_add(tabs, main_tab);
    for (guint i = 0; setups > 0 && i < all->len; i++) {
        struct tab *tab = all->pdata[i];
        if (tab != main_tab && (setups == 1 || !tab->defines_setup))
            g_ptr_array_add(tabs, tab);
    }
    if (own_tab && !g_ptr_array_find(tabs, own_tab, NULL))
        g_ptr_array_add(tabs, own_tab);
    return tabs;
}

/* Whether the words before the body can be repeated as a declaration: no method, template or default
 * argument. */
static bool is_plain_function(const struct passage *passage)
{
    for (guint i = 0; i < passage->body; i++) {
        if (strchr(":=", passage_byte(passage, i)) || passage_word_is(passage, i, "template"))
            return false;
    }
    return passage_byte(passage, passage->body - 1) == ')' && passage->scope == SCOPE_FILE;
}

static void declare_if_used(const struct passage *passage, void *data)
{
    struct declarer *declarer = data;
    struct span name = passage_name(passage);
    const char *key = arena_own(declarer->arena, span_text(name), g_free);
    struct span first = passage->words[0];
    bool is_function = name.source && passage->body < passage->count && is_plain_function(passage);
    if (is_function && !declarer->first_word.source && first.end - first.begin >= strlen(prototypes_macro) &&
        !branch_at(declarer->tab->tree, first.begin))
        declarer->first_word = first;
    if (is_function && g_hash_table_contains(declarer->used, key) &&
        !g_hash_table_contains(declarer->declared, key)) {
        for (guint i = 0; i < passage->body; i++) {
            struct span word = passage->words[i];
            bool is_apart = i == 0 || passage->words[i - 1].end < word.begin;
            g_string_append_printf(declarer->prototypes, "%s%.*s", is_apart ? " " : "",
                                   (int)(word.end - word.begin), word.source->text + word.begin);
        }
        g_string_append_c(declarer->prototypes, ';');
    }
    if (is_function)
        g_hash_table_add(declarer->declared, (void *)key);
    for (guint i = passage->body; i < passage->count; i++) {
        g_autofree char *word = word_is_name(passage->words[i]) ? span_text(passage->words[i]) : NULL;
        if (word)
            g_hash_table_add(declarer->used, (void *)arena_string(declarer->arena, word));
    }
}

static void declare_functions(const GPtrArray *tabs, struct arena *arena, GString *joined, GHashTable *texts)
{
    g_autoptr(GString) prototypes = g_string_new(NULL);
    struct declarer declarer = {arena,
                                NULL,
                                arena_table(arena, g_str_hash, g_str_equal),
                                arena_table(arena, g_str_hash, g_str_equal),
                                prototypes,
                                {0}};
    FOR_EACH(const struct tab *, tab, tabs) {
        declarer.tab = tab;
        visit_passages(tab->source, tab->tree, declare_if_used, &declarer);
    }
    struct span first = declarer.first_word;
    if (prototypes->len == 0 || !first.source)
        return;
    const char *laid_over = g_hash_table_lookup(texts, first.source->path);
    char *text = arena_own(arena, g_strdup(laid_over ? laid_over : first.source->text), g_free);
    int length = (int)(first.end - first.begin);
    g_string_append_printf(joined, "#define %s%s %.*s\n", prototypes_macro, prototypes->str, length,
                           text + first.begin);
    memset(text + first.begin, ' ', (size_t)length);
    memcpy(text + first.begin, prototypes_macro, sizeof prototypes_macro - 1);
    g_hash_table_insert(texts, first.source->path, text);
}

const char *join_sketch(struct projects *projects, const char *tab, struct arena *arena, GHashTable *texts)
{
    g_autofree char *folder = g_path_get_dirname(tab);
    GPtrArray *tabs =
        tabs_of_sketch(tabs_beside(projects_disk(projects), folder, tab, arena), folder, tab, arena);
    g_autoptr(GString) joined = g_string_new("#include <Arduino.h>\n");
    declare_functions(tabs, arena, joined, texts);
    FOR_EACH(const struct tab *, each, tabs)
        g_string_append_printf(joined, "#include \"%s\"\n", strrchr(each->source->path, '/') + 1);
    const char *path = arena_printf(arena, "%s.cpp", tab);
    g_hash_table_insert(texts, (void *)path, (void *)arena_string(arena, joined->str));
    return path;
}
