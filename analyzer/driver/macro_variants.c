#include "driver/macro_variants.h"

#include "base/each.h"
#include "lex/coroutine_text.h"
#include "lex/words.h"

static const struct branch *first_alternative(const struct branch *branch)
{
    while (branch && branch->previous)
        branch = branch->previous;
    return branch;
}

/* Another definition, or an #include that stands as an alternative to one. */
static bool may_redefine(const struct directive_tree *tree, const struct directive *line, const char *name)
{
    if (word_is(line->name, "define"))
        return word_is(peek_word(line->rest), name);
    for (guint i = 0; directive_includes(line) && i < tree->directives->len; i++) {
        const struct directive *other = tree->directives->pdata[i];
        if (other->branch != line->branch && !directive_includes(other) && may_redefine(tree, other, name) &&
            first_alternative(other->branch) == first_alternative(line->branch))
            return true;
    }
    return false;
}

static void add_branches(struct settings *settings, const char *name, GPtrArray *branches)
{
    g_autoptr(GPtrArray) trees = settings_trees_for(name, settings);
    FOR_EACH(const struct directive_tree *, tree, trees) {
        FOR_EACH(const struct directive *, line, tree->directives) {
            const struct branch *branch = real_branch(line->branch);
            if (branch && !branch->is_dead && may_redefine(tree, line, name) &&
                !settings_have_on(settings, branch) && !g_ptr_array_find(branches, branch, NULL))
                g_ptr_array_add(branches, (void *)branch);
        }
    }
}

GPtrArray *branches_of_macro_variants(struct arena *arena, struct settings *settings,
                                      const struct unit *first, const struct directive_tree *tree)
{
    GPtrArray *branches = arena_list(arena);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *texts = coroutine_texts_of(arena, first->source, tree, settings_possible_traits, settings);
    FOR_EACH(const struct coroutine_text *, text, texts) {
        for (guint i = 0; i < text->sites->len; i++) {
            char *name = span_text(g_array_index(text->sites, struct site, i).word);
            if (!g_hash_table_contains(seen, name) &&
                (settings_name_traits(name, settings) & (TRAIT_IS_KNOWN | TRAITS_OF_EVIDENCE)) ==
                    TRAIT_IS_KNOWN)
                add_branches(settings, name, branches);
            g_hash_table_add(seen, name);
        }
    }
    return branches;
}
