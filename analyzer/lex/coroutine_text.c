#include "lex/coroutine_text.h"

#include "lex/macro_families.h"
#include "lex/words.h"

struct finder {
    struct arena *arena;
    trait_lookup *look_up;
    void *data;
    GString *name;
    GPtrArray *texts;
    struct coroutine_text *unbraced; /* one whose function a macro opened, and that may still go on */
    bool unbraced_suspends;
};

static unsigned traits_at(const struct finder *finder, const struct passage *passage, guint at)
{
    struct span word = passage->words[at];
    if (!word_is_name(word) || passage_byte(passage, at - 1) == '.' || passage_byte(passage, at - 1) == '>')
        return 0;
    g_string_append_len(g_string_truncate(finder->name, 0), word.source->text + word.begin,
                        word.end - word.begin);
    return finder->look_up(finder->name->str, finder->data);
}

static void add_site(GArray *sites, struct span word, bool opens)
{
    struct site site = {word, opens};
    g_array_append_val(sites, site);
}

/* A suspending macro's name is evidence only where something can resume it: `yield` is often a function. */
static unsigned find_macro_sites(const struct finder *finder, const struct passage *passage, unsigned traits,
                                 GArray *sites)
{
    struct macro_family family;
    bool has_family = find_macro_family(passage, &family) &&
                      !(traits_at(finder, passage, family.begin) | traits_at(finder, passage, family.end));
    struct span opening = {0};
    for (guint i = 0; i < passage->count; i++) {
        unsigned own = traits_at(finder, passage, i);
        if ((own & TRAIT_IS_COMMON_WORD) && !opening.source)
            continue;
        /* A variable or an enumerator may have the name of some other file's macro. */
        bool is_statement = passage_starts_statement(passage, i) && passage_byte(passage, i + 1) != '=' &&
                            passage_byte(passage, i + 1) != ',';
        bool is_use = is_statement || passage_byte(passage, i + 1) == '(';
        if ((is_use && (own & TRAIT_OPENS) && !(opening.source && (own & TRAIT_SUSPENDS))) ||
            (has_family && i == family.begin)) {
            opening = passage->words[i];
            add_site(sites, opening, true);
        } else if ((is_use && (own & TRAIT_SUSPENDS) && (opening.source || (traits & TRAIT_HAS_SWITCH))) ||
                   (has_family && i == family.pause && own == 0)) {
            add_site(sites, passage->words[i], false);
        }
        traits |= is_use || (own & TRAIT_MAY_DRIVE) ? own : 0;
    }
    return traits;
}

/* Where a macro opens the function, each statement is a passage, up to the next function. */
static bool continue_unbraced(struct finder *finder, const struct passage *passage, const GArray *sites)
{
    struct span name = passage->body < passage->count ? passage_name(passage) : (struct span){0};
    if ((name.source && name.begin != passage->words[0].begin) ||
        (sites->len > 0 && g_array_index(sites, struct site, 0).opens))
        finder->unbraced = NULL;
    if (!finder->unbraced)
        return false;
    for (guint i = 0; i < passage->count; i++) {
        if ((traits_at(finder, passage, i) & TRAIT_SUSPENDS) && passage_starts_statement(passage, i)) {
            add_site(finder->unbraced->sites, passage->words[i], false);
            finder->unbraced_suspends = true;
        }
    }
    /* A macro may also hold a whole coroutine, and then what follows is no part of it. */
    if (finder->unbraced_suspends)
        finder->unbraced->extent.end = passage_extent(passage).end;
    return finder->unbraced_suspends;
}

static void look_at_passage(const struct passage *passage, void *data)
{
    struct finder *finder = data;
    bool has_body = passage->body < passage->count;
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(struct site));
    struct span own_label = {0};
    unsigned traits = find_macro_sites(finder, passage, traits_of_code(passage, &own_label), sites);
    if (continue_unbraced(finder, passage, sites))
        return;
    if (own_label.source)
        add_site(sites, own_label, false);
    if (sites->len == 0 && !(has_body && (traits & (TRAIT_MAY_DISPATCH | TRAIT_MAY_DRIVE) ||
                                          ((traits & TRAIT_MAY_LABEL) && (traits & TRAIT_HAS_SWITCH)))))
        return;
    struct coroutine_text *text = ARENA_NEW(finder->arena, struct coroutine_text);
    struct span name = passage_name(passage);
    text->name = name.source ? arena_own(finder->arena, span_text(name), g_free) : NULL;
    text->extent = passage_extent(passage);
    text->sites = arena_own(finder->arena, g_steal_pointer(&sites), (GDestroyNotify)g_array_unref);
    g_ptr_array_add(finder->texts, text);
    if (text->sites->len > 0 && g_array_index(text->sites, struct site, 0).opens &&
        (!has_body || passage_is_control_statement(passage))) {
        finder->unbraced = text;
        finder->unbraced_suspends = text->sites->len > 1;
    }
}

GPtrArray *coroutine_texts_of(struct arena *arena, const struct source *source,
                              const struct directive_tree *tree, trait_lookup *look_up, void *data)
{
    g_autoptr(GString) name = g_string_new(NULL);
    struct finder finder = {arena, look_up, data, name, arena_list(arena), NULL, false};
    visit_passages(source, tree, look_at_passage, &finder);
    return finder.texts;
}
