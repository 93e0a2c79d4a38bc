#include "project/macro_values.h"

#include "base/each.h"
#include "lex/words.h"

#include <inttypes.h>
#include <string.h>

/* A macro at one place of the text. */
struct meaning {
    const struct term *value; /* NULL if it is not defined */
};

struct macro_values *macro_values_new(struct arena *arena, struct macro_sources sources)
{
    struct macro_values *values = ARENA_NEW(arena, struct macro_values);
    *values = (struct macro_values){
        .arena = arena,
        .sources = sources,
        .settings = arena_own(arena, g_array_new(FALSE, FALSE, sizeof(struct setting)),
                              (GDestroyNotify)g_array_unref),
        .definitions = arena_table(arena, g_str_hash, g_str_equal),
        .conditions = arena_table(arena, NULL, NULL),
        .pending = arena_table(arena, g_str_hash, g_str_equal),
    };
    return values;
}

void macro_values_forget(struct macro_values *values)
{
    g_hash_table_remove_all(values->definitions);
}

void macro_values_add_flag(struct macro_values *values, const char *flag)
{
    if (!g_str_has_prefix(flag, "-D") && !g_str_has_prefix(flag, "-U"))
        return;
    const char *equals = strchr(flag, '=');
    struct setting setting = {
        .name = arena_printf(values->arena, "%.*s", (int)strcspn(flag + 2, "=("), flag + 2)};
    if (flag[1] == 'D')
        setting.value = arena_string(values->arena, equals ? equals + 1 : "1");
    g_array_append_val(values->settings, setting);
}

const struct setting *setting_named(const struct macro_values *values, const char *name)
{
    for (guint i = values->settings->len; i-- > 0;) {
        const struct setting *setting = &g_array_index(values->settings, struct setting, i);
        if (g_str_equal(setting->name, name))
            return setting;
    }
    return NULL;
}

const GPtrArray *definitions_named(struct macro_values *values, const char *name)
{
    GPtrArray *definitions = g_hash_table_lookup(values->definitions, name);
    if (definitions)
        return definitions;
    definitions = arena_list(values->arena);
    g_hash_table_insert(values->definitions, (void *)arena_string(values->arena, name), definitions);
    g_autoptr(GPtrArray) trees = values->sources.trees_for(name, values->sources.data);
    FOR_EACH(const struct directive_tree *, tree, trees) {
        FOR_EACH(const struct directive *, line, tree->directives) {
            bool defines = word_is(line->name, "define");
            if ((!defines && !word_is(line->name, "undef")) || !word_is(peek_word(line->rest), name))
                continue;
            struct definition_line *definition = ARENA_NEW(values->arena, struct definition_line);
            definition->line = line;
            definition->value =
                defines ? parse_term(values->arena, macro_definition_in(line->rest).body) : NULL;
            g_ptr_array_add(definitions, definition);
        }
    }
    return definitions;
}

const struct term *branch_condition(struct macro_values *values, const struct branch *branch)
{
    void *term = NULL;
    if (!g_hash_table_lookup_extended(values->conditions, branch, NULL, &term)) {
        term = (void *)condition_of(values->arena, &branch->opening);
        g_hash_table_insert(values->conditions, (void *)branch, term);
    }
    return term;
}

/* `text` is one of the arena's strings, so equal ones are the same. */
static const struct term *term_of_text(struct macro_values *values, const char *text)
{
    const struct term *term = text ? g_hash_table_lookup(values->conditions, text) : NULL;
    if (text && !term) {
        struct source *source = ARENA_NEW(values->arena, struct source);
        *source = (struct source){.text = (char *)text, .length = (uint32_t)strlen(text)};
        term = parse_term(values->arena, text_from(source, 0));
        g_hash_table_insert(values->conditions, (void *)text, (void *)term);
    }
    return term;
}

static void spell_term(GString *text, const struct term *term)
{
    g_string_append_printf(text, "(%d %s %" PRId64, term->kind, term->name ? term->name : "", term->value);
    for (size_t i = 0; i < G_N_ELEMENTS(term->operands) && term->operands[i]; i++)
        spell_term(text, term->operands[i]);
    g_string_append_c(text, ')');
}

const char *opaque_name_of(struct macro_values *values, const struct term *term)
{
    g_autoptr(GString) text = g_string_new(NULL);
    spell_term(text, term);
    return arena_string(values->arena, text->str);
}

static const struct term *meaning_of(struct macro_values *values, const char *name, struct span where)
{
    /* The lines that define a macro may test it, as `#ifndef SIZE` before `#define SIZE 8` does. */
    const struct meaning *so_far = g_hash_table_lookup(values->pending, name);
    if (so_far)
        return so_far->value;
    if (values->consulted && !g_ptr_array_find_with_equal_func(values->consulted, name, g_str_equal, NULL))
        g_ptr_array_add(values->consulted, (void *)name);
    const struct setting *setting = setting_named(values, name);
    const char *text = setting ? setting->value : values->sources.outside_value(name, values->sources.data);
    struct meaning meaning = {term_of_text(values, arena_string(values->arena, text))};
    if (setting && setting->is_forced)
        return meaning.value;
    const GPtrArray *definitions = definitions_named(values, name);
    g_hash_table_insert(values->pending, (void *)name, &meaning);
    FOR_EACH(const struct definition_line *, definition, definitions) {
        struct span line = definition->line->whole;
        if ((line.source != where.source || line.begin < where.begin) &&
            branch_is_on(values, definition->line->branch))
            meaning.value = definition->value;
    }
    g_hash_table_remove(values->pending, name);
    return meaning.value;
}

static int64_t value_of_name(struct macro_values *values, const char *name, struct span where)
{
    const struct term *meaning = meaning_of(values, name, where);
    if (!meaning)
        return 0;
    /* A macro does not expand within itself. */
    struct meaning nothing = {NULL};
    void *outer = g_hash_table_lookup(values->pending, name);
    g_hash_table_insert(values->pending, (void *)name, &nothing);
    int64_t value = value_of_term(values, meaning, where);
    g_hash_table_insert(values->pending, (void *)name, outer);
    return value;
}

static const struct setting *opaque_setting_for(struct macro_values *values, const struct term *term)
{
    for (guint i = 0; i < values->settings->len; i++) {
        if (g_array_index(values->settings, struct setting, i).is_opaque)
            return setting_named(values, opaque_name_of(values, term));
    }
    return NULL;
}

int64_t value_of_term(struct macro_values *values, const struct term *term, struct span where)
{
    if (values->steps_left == 0)
        return 0;
    values->steps_left--;
    const struct setting *opaque = opaque_setting_for(values, term);
    values->used_opaque |= opaque != NULL;
    if (opaque)
        return opaque->value[0] == '1';
    int64_t first = term->operands[0] ? value_of_term(values, term->operands[0], where) : 0;
    switch (term->kind) {
    case TERM_NAME:
        return value_of_name(values, term->name, where);
    case TERM_DEFINED:
        return meaning_of(values, term->name, where) != NULL;
    case TERM_NOT:
        return !first;
    case TERM_AND:
        return first && value_of_term(values, term->operands[1], where);
    case TERM_OR:
        return first || value_of_term(values, term->operands[1], where);
    case TERM_CHOICE:
        return value_of_term(values, term->operands[first ? 1 : 2], where);
    case TERM_OPERATION:
        return apply_operator(term->name, first, value_of_term(values, term->operands[1], where));
    default:
        return term->value;
    }
}

static bool condition_holds(struct macro_values *values, const struct branch *branch)
{
    const struct term *condition = branch_condition(values, branch);
    return !condition || value_of_term(values, condition, branch->opening.whole) != 0;
}

bool branch_is_on(struct macro_values *values, const struct branch *branch)
{
    if (!real_branch(branch))
        return true;
    if (!branch_is_on(values, branch->parent))
        return false;
    for (const struct branch *earlier = branch->previous; earlier; earlier = earlier->previous) {
        if (condition_holds(values, earlier))
            return false;
    }
    return condition_holds(values, branch) && values->steps_left > 0;
}
