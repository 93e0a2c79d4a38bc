#include "driver/family.h"

#include "base/each.h"

#include <string.h>

enum { LAST_POSITION = 63 };

const char *reason_at(struct arena *arena, const struct word *word, const char *deed)
{
    const struct source *source = word->span.source;
    return arena_printf(arena, "%s:%u %s", strrchr(source->path, '/') + 1,
                        source_position(source, word->span.begin).line, deed);
}

void family_doubt(struct family *family, const struct word *word, const char *deed)
{
    family->doubt = family->doubt ? family->doubt : reason_at(family->arena, word, deed);
}

const struct bracketed *words_of(struct family *family, const struct source *source)
{
    if (!g_hash_table_contains(family->words, source))
        g_hash_table_insert(family->words, (void *)source, (void *)bracketed_new(family->arena, source));
    return g_hash_table_lookup(family->words, source);
}

static bool may_define(const struct source *source, const char *name)
{
    for (const char *at = source->text; (at = strstr(at, name)); at++) {
        const char *before = at;
        while (before > source->text && (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        if (before - source->text > (ptrdiff_t)strlen("define") &&
            g_str_has_prefix(before - strlen("define"), "define"))
            return true;
    }
    return false;
}

const struct word *definition_of_macro(struct family *family, const char *name)
{
    for (guint i = 0; name && i < family->sources->len && !g_hash_table_contains(family->words, name); i++) {
        const struct source *source = family->sources->pdata[i];
        const GPtrArray *words =
            may_define(source, name) ? words_named(words_of(family, source), name) : NULL;
        for (guint k = 0; words && k < words->len; k++) {
            if (is((const struct word *)words->pdata[k] - 1, "define"))
                g_hash_table_insert(family->words, (void *)name, words->pdata[k]);
        }
    }
    if (!g_hash_table_contains(family->words, name))
        g_hash_table_insert(family->words, (void *)name, NULL);
    return g_hash_table_lookup(family->words, name);
}

const struct relative *owner_of(const struct family *family, const struct word *routine)
{
    if (routine && is(routine - 1, ":") && is(routine - 2, ":"))
        return relative_at(family, routine - 3);
    const struct holder *holder = routine ? g_hash_table_lookup(family->holders, routine->open) : NULL;
    return holder ? &holder->self : NULL;
}

const struct relative *relative_at(const struct family *family, const struct word *word)
{
    const struct relative *owner = is(word, "this") ? owner_of(family, word->routine) : NULL;
    if (owner)
        return &owner->holder->self;
    GHashTable *scopes = g_hash_table_lookup(family->meanings, word->name);
    if (!scopes || is(word - 1, "struct union class"))
        return scopes ? g_hash_table_lookup(scopes, family) : NULL;
    bool sees_members = is_selected(word) ||
                        owner_of(family, word->routine == word + 3 ? NULL : word->routine) ||
                        g_hash_table_contains(family->holders, word->open);
    const struct relative *found =
        word->routine && !is_selected(word) ? g_hash_table_lookup(scopes, word->routine) : NULL;
    found = found || !sees_members ? found : g_hash_table_lookup(scopes, family->holders);
    found = found || is_selected(word) ? found : g_hash_table_lookup(scopes, NULL);
    if (found || is_selected(word) || is(word + 1, ". -"))
        return found;
    found = g_hash_table_lookup(scopes, family);
    return found && found->is_tag && g_str_has_suffix(word->span.source->path, ".c") ? NULL : found;
}

/* The `struct`, `class` or `union` whose members the brace opens, or NULL. */
static const struct word *record_keyword(const struct word *brace)
{
    const struct word *keyword = NULL;
    if (!is(brace, "{") || is(brace - 1, "=") || (brace->routine && brace->routine->open == brace->open))
        return NULL;
    for (const struct word *word = start_of_statement(brace); word < brace; word = past(word))
        keyword = is(word, "struct class union") && !is(word - 1, "< , enum") ? word : keyword;
    return keyword;
}

static void add_name(struct family *family, const struct word *name, struct relative relative)
{
    GHashTable *scopes = g_hash_table_lookup(family->meanings, name->name);
    if (!scopes) {
        scopes = arena_table(family->arena, NULL, NULL);
        g_hash_table_insert(family->meanings, (void *)name->name, scopes);
        g_ptr_array_add(family->names, (void *)name->name);
    }
    const void *scope = name->routine == name ? NULL : name->routine;
    scope = record_keyword(name->open) || is(name - 1, ":") ? family->holders : scope;
    scope = relative.is_type ? family : scope;
    const struct relative *known = g_hash_table_lookup(scopes, scope);
    if (relative.is_type && !known)
        g_ptr_array_add(family->types, (void *)name->name);
    if (!known || (known->is_pointer && !relative.is_pointer) || (known->is_tag && !relative.is_pointer))
        g_hash_table_insert(scopes, (void *)scope,
                            arena_own(family->arena, g_memdup2(&relative, sizeof relative), g_free));
}

static void add_declarators(struct family *family, const struct word *type, const struct word *after,
                            struct relative base);

static void doubt_attributes(struct family *family, const struct word *keyword, const struct word *brace)
{
    const struct word *head_end = keyword + 1 + is_name(keyword + 1);
    bool is_special = keyword->is_packed || !is(head_end, "{ : final <") || spells(keyword - 1, "pack") ||
                      (is(keyword - 1, "(") && spells(keyword - 2, "pack"));
    for (const struct word *word = brace; word < brace->partner; word++)
        is_special |= is(word, "packed __packed __packed__ PACKED __PACKED");
    const struct word *tail = brace->partner + 1;
    is_special |= is_name(tail) && (is_name(tail + 1) || is(tail + 1, "(") || spells(tail, "packed") ||
                                    definition_of_macro(family, tail->name));
    if (is_special)
        family_doubt(family, keyword, "packs the state, or gives it an attribute");
    if (is(keyword, "union"))
        family_doubt(family, keyword, "overlays the state in a union");
}

static void add_holder(struct family *family, const struct word *brace, const struct holder *inner,
                       unsigned position)
{
    const struct word *keyword = record_keyword(brace);
    if (!keyword || !brace->partner)
        return;
    struct holder *holder = g_hash_table_lookup(family->holders, brace);
    bool is_new = !holder;
    if (is_new) {
        holder = ARENA_NEW(family->arena, struct holder);
        *holder = (struct holder){inner, 0, brace, {holder, .is_pointer = true}};
        g_hash_table_insert(family->holders, (void *)brace, holder);
    }
    holder->positions |= inner ? UINT64_C(1) << MIN(position, LAST_POSITION) : 0;
    if (!is_new)
        return;
    doubt_attributes(family, keyword, brace);
    const struct word *tag = is_name(brace - 1) && !is(keyword + 2, ": final") ? brace - 1 : keyword + 1;
    if (is_name(tag) && tag != keyword)
        add_name(family, tag, (struct relative){holder, .is_type = true, .is_tag = true});
    if (is(brace->partner + 1, ";") && tag == keyword)
        add_holder(family, keyword->open, holder, 0);
    add_declarators(family, keyword, brace->partner + 1, (struct relative){.holder = holder});
}

static const struct holder *array_of(struct family *family, const struct holder *element)
{
    struct holder *array = ARENA_NEW(family->arena, struct holder);
    *array = (struct holder){.inner = element, .positions = UINT64_MAX};
    return array;
}

static unsigned position_of(const struct word *member)
{
    unsigned position = 0;
    for (const struct word *word = member->open + 1; word < member; word = past(word))
        position += is(word, ", ;");
    return position;
}

static void add_declarators(struct family *family, const struct word *type, const struct word *after,
                            struct relative base)
{
    const struct word *start = start_of_statement(type);
    for (const struct word *word = after;; word = end_of_item(word) + 1) {
        struct relative relative = {base.holder, base.is_pointer,
                                    .is_type = is(start, "typedef") || is(type - 1, "typedef")};
        for (; is(word, "* & > const volatile restrict __restrict stack heap"); word++)
            relative.is_pointer |= is(word, "* &");
        if (!is_name(word))
            return;
        while (is(word + 1, ":") && is(word + 2, ":") && is_name(word + 3))
            word += 3;
        for (const struct word *bound = word + 1; is(bound, "[") && !relative.is_pointer; bound = past(bound))
            relative.holder = array_of(family, relative.holder);
        relative.is_in_frame = word->routine && !relative.is_pointer && !is(start, "static extern");
        if (!is(word->open, "(") || word->routine)
            add_name(family, word, relative);
        if (!relative.is_pointer && !relative.is_type && !is(word + 1, "("))
            add_holder(family, word->open, relative.holder, position_of(word));
        if (!is(end_of_item(word), ",") || is(word->open, "("))
            return;
    }
}

/* What follows the name of one of the family's types. */
static void read_type_use(struct family *family, const struct word *word, struct relative type)
{
    const struct word *start = start_of_statement(word);
    const struct word *after = word + 1;
    if (is(word - 1, "public protected private virtual") ||
        (is(word - 1, ":") && is(start, "struct class"))) {
        while (after->span.source && !is(after, "{ ;"))
            after++;
        add_holder(family, after, type.holder, 0);
    } else if (is(start, "using define") && is_name(start + 1) && start + 1 != word &&
               end_of_item(word) == after + is(after, "*") && !is(word->open, "(")) {
        add_name(family, start + 1,
                 (struct relative){type.holder, type.is_pointer || is(after, "*"), .is_type = true});
    } else if (is(word - 1, "<") && is(after, ",")) {
        while (after->span.source && !is(after, "> ;"))
            after++;
        add_declarators(family, word, after, (struct relative){.holder = array_of(family, type.holder)});
    } else {
        add_declarators(family, word, after, type);
    }
}

/* Whether the file is about another struct of the same name. */
static bool defines_namesake(struct family *family, const struct bracketed *file)
{
    const struct source *home = family->brace->span.source;
    const GPtrArray *words = words_named(file, family->types->len > 0 ? family->types->pdata[0] : NULL);
    FOR_EACH(const struct word *, word, words) {
        const struct word *brace = is(word - 1, "}") ? word[-1].partner : word + 1;
        while (brace && is(word + 1, ": final") && is(word - 1, "struct class") && brace->span.source &&
               !is(brace, "{ ;"))
            brace++;
        if (!brace || brace == family->brace || !record_keyword(brace) ||
            (brace < word && !is(start_of_statement(brace), "typedef")))
            continue;
        if (file->source == home || (!family->has_fixed_home &&
                                     g_str_equal(strrchr(file->source->path, '/'), strrchr(home->path, '/'))))
            family_doubt(family, word, "defines the struct for another build");
        return file->source != home;
    }
    return false;
}

static bool is_header(const struct source *source)
{
    const char *extension = strrchr(source->path, '.');
    return !extension ||
           !g_strv_contains((const char *const[]){".c", ".cc", ".cpp", ".cxx", NULL}, extension);
}

/* A struct in a source file is known only there, and where that file is included. */
static bool may_know(const struct family *family, const struct source *source, const struct source *home)
{
    if (source == home || !is_header(home))
        return source == home ||
               strstr(source->text, arena_printf(family->arena, "%s\"", strrchr(home->path, '/') + 1));
    FOR_EACH(const char *, name, family->types) {
        if (strstr(source->text, name))
            return true;
    }
    return strstr(source->text, strrchr(home->path, '/') + 1);
}

static void read_type_uses(struct family *family, const struct bracketed *file)
{
    FOR_EACH(const char *, name, family->types) {
        const GPtrArray *words = words_named(file, name);
        FOR_EACH(const struct word *, word, words) {
            const struct relative *relative = relative_at(family, word);
            if (relative && relative->is_type)
                read_type_use(family, word, *relative);
        }
    }
}

void family_find(struct family *family, const struct source *home, uint32_t brace)
{
    family->files = arena_list(family->arena);
    family->names = arena_list(family->arena);
    family->types = arena_list(family->arena);
    family->meanings = arena_table(family->arena, NULL, NULL);
    family->holders = arena_table(family->arena, NULL, NULL);
    const struct word *word = word_at(words_of(family, home), brace);
    if (word->span.begin != brace || !word->partner || !record_keyword(word))
        return;
    family->brace = word;
    add_holder(family, word, NULL, 0);
    g_ptr_array_add(family->names, (void *)arena_string(family->arena, "this"));
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    for (guint known = G_MAXUINT; known != family->types->len;) {
        known = family->types->len;
        FOR_EACH(const struct source *, source, family->sources) {
            if (!g_hash_table_contains(judged, source) && may_know(family, source, home) &&
                g_hash_table_add(judged, (void *)source) &&
                !defines_namesake(family, words_of(family, source)))
                g_ptr_array_add(family->files, (void *)words_of(family, source));
        }
        FOR_EACH(const struct bracketed *, file, family->files)
            read_type_uses(family, file);
    }
}
