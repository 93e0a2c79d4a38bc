#include "support/rewrites.h"

#include "lex/directives.h"
#include "model/models.h"
#include "report/report.h"

#include <string.h>

enum { GAPS_PER_COMMENT = 12 };

#define PICK(rewriting, choices) (choices)[g_rand_int_range((rewriting)->random, 0, G_N_ELEMENTS(choices))]
#define FOR_EACH_CODE_WORD(word, file) \
    for (const struct word *word = (file)->words; word < (file)->words + (file)->count; word++)

static void replace(GArray *edits, struct span span, const char *text)
{
    struct edit edit = {"", span.begin, span.end, text};
    g_array_append_val(edits, edit);
}

char *edited_text(const struct source *source, GArray *edits)
{
    GString *text = g_string_new(NULL);
    uint32_t done = 0;
    g_array_sort(edits, compare_edits);
    for (guint i = 0; i < edits->len; i++) {
        struct edit edit = g_array_index(edits, struct edit, i);
        if (edit.begin < done)
            continue;
        g_string_append_len(text, source->text + done, edit.begin - done);
        g_string_append(text, edit.text);
        for (uint32_t at = edit.begin; at < edit.end; at++)
            g_string_append(text, source->text[at] == '\n' ? "\n" : "");
        done = edit.end;
    }
    return g_string_free(g_string_append(text, source->text + done), FALSE);
}

static bool is_c(const struct rewriting *rewriting)
{
    return g_str_has_suffix(rewriting->file->source->path, ".c");
}

/* Libraries and the rules' documented conventions give these names a meaning. */
static bool is_free_name(const struct rewriting *rewriting, const struct word *word)
{
    if (!is_name(word) || g_hash_table_contains(rewriting->shared_names, word->name) ||
        !g_ascii_islower(*word->name) ||
        is(word, "self cx main setup loop poll drop reset new const operator"))
        return false;
    return !g_str_has_suffix(word->name, "_poll") && !g_str_has_suffix(word->name, "_drop") &&
           !g_str_has_prefix(word->name, "nova_");
}

static bool is_defined_function(const struct word *word)
{
    return word->routine == word && is(word + 1, "(") && is(past(word + 1), "{") && is_declared(word);
}

/* Whether each word of that spelling means a local or a function that the file defines and no model names. */
static bool is_files_own(const struct rewriting *rewriting, const struct word *name)
{
    const GPtrArray *words = words_named(rewriting->file, name->name);
    for (guint i = 0; i < words->len; i++) {
        const struct word *word = words->pdata[i];
        if (is_selected(word) || is(word - 1, "struct class union enum # :") || is(word + 1, "#") ||
            (name->routine != name && (!word->routine || is(word + 1, "("))))
            return false;
    }
    return is_free_name(rewriting, name) && (name->routine != name || !name_effects(NULL, name->name));
}

static void rename_all(struct rewriting *rewriting, GArray *edits, const char *name, const char *new_name)
{
    const GPtrArray *words = words_named(rewriting->file, name);
    for (guint i = 0; i < words->len; i++)
        replace(edits, ((const struct word *)words->pdata[i])->span, new_name);
}

void rename_things(struct rewriting *rewriting)
{
    static const char *const prefixes[] = {"is_",   "wait_",  "free_",  "unlock_",
                                           "init_", "sleep_", "state_", "z"};
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    FOR_EACH_CODE_WORD(word, rewriting->file)
    {
        bool is_local =
            word->routine && word > word->routine && is_declared(word) && is(word + 1, "= ; , ) [") &&
            (!is(word->open, "(") || word->open - 1 == word->routine || is(word->open - 1, "for")) &&
            !is(word - 1, ">");
        if ((is_local || is_defined_function(word)) && g_hash_table_add(done, (void *)word->name) &&
            is_files_own(rewriting, word))
            rename_all(
                rewriting, rewriting->edits, word->name,
                arena_printf(rewriting->arena, "%sthing%u", PICK(rewriting, prefixes), rewriting->serial++));
    }
}

void edit_comments(struct rewriting *rewriting)
{
    static const char *const comments[] = {"/* nova_rt_spawn */",
                                           "/* PT_BEGIN(pt); PT_YIELD(pt); */",
                                           "/* ASYNC_BEGIN(self->state, 1); AWAIT(1, x); */",
                                           "/* } \" */",
                                           "/* #if 0 */",
                                           "/* case __LINE__: return; ' */",
                                           "/* job_drop( free(self) */",
                                           "/* #include <missing.h> */"};
    struct span rest = text_from(rewriting->file->source, 0);
    uint32_t previous_end = 0;
    for (struct raw_token token; next_raw_token(&rest, &token); previous_end = rest.begin) {
        g_autofree char *text = span_text(token.span);
        if (word_is(token.span, "#"))
            take_directive(&rest, token.span);
        else if (token.kind == RAW_COMMENT && !strstr(text, "corolint:") && !is_in_directive(token.span))
            replace(rewriting->edits, token.span, PICK(rewriting, comments));
        else if (token.kind != RAW_COMMENT && token.span.begin > previous_end &&
                 g_rand_int_range(rewriting->random, 0, GAPS_PER_COMMENT) == 0)
            replace(rewriting->edits, start_of(token.span), PICK(rewriting, comments));
    }
}

/* The names of the parameters, with commas between; NULL unless each is a plain one with a name. */
static const char *arguments_for(struct rewriting *rewriting, const struct word *open)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct word *item = open + 1;
         item < open->partner && !(is(item, "void") && is(item + 1, ")"));) {
        const struct word *last = end_of_item(item) - 1;
        if (!is_name(last) || !is_declared(last) || is(last - 1, "struct enum const") ||
            is(last, "int long char short"))
            return NULL;
        g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", last->name);
        item = last + 2;
    }
    return arena_string(rewriting->arena, names->str);
}

/* From its type to its parameters' closing bracket, on one line and with no storage class. */
static const char *head_of(struct rewriting *rewriting, const struct word *name, const char *new_name)
{
    const struct word *first = start_of_statement(name);
    while (is(first, "static extern inline"))
        first++;
    g_autofree char *type = words_text(span_join(first->span, name[-1].span));
    g_autofree char *parameters = words_text(span_join(name[1].span, name[1].partner->span));
    return strchr(type, '#') || strchr(parameters, '#') || strchr(type, '(')
               ? NULL
               : arena_printf(rewriting->arena, "%s %s%s", type, new_name, parameters);
}

static bool is_first_declaration(const struct rewriting *rewriting, const struct word *word)
{
    return is_free_name(rewriting, word) && is_declared(word) && is(word + 1, "(") && word[1].partner &&
           !is(word->open, "( {") && is(past(word + 1), "; {") &&
           words_named(rewriting->file, word->name)->pdata[0] == word &&
           !branch_at(directive_tree_of(rewriting->arena, rewriting->file->source), word->span.begin);
}

void extract_helpers(struct rewriting *rewriting)
{
    FOR_EACH_CODE_WORD(word, rewriting->file)
    {
        if (!is_c(rewriting) || !is_first_declaration(rewriting, word))
            continue;
        const char *name = arena_printf(rewriting->arena, "helper%u", rewriting->serial++);
        const char *head = head_of(rewriting, word, name);
        const char *arguments = arguments_for(rewriting, word + 1);
        const struct word *last = past(past(word + 1)) - 1;
        const GPtrArray *uses = words_named(rewriting->file, word->name);
        bool is_called = false;
        for (guint i = 0; head && arguments && i < uses->len; i++) {
            const struct word *use = uses->pdata[i];
            if (use > last && use->routine && use->routine != use && !is(use->routine - 1, "define") &&
                is(use + 1, "(") && !is_selected(use)) {
                replace(rewriting->edits, use->span, name);
                is_called = true;
            }
        }
        if (is_called)
            replace(rewriting->edits, end_of(last->span),
                    arena_printf(rewriting->arena, " static %s { %s%s(%s); }", head,
                                 is(word - 1, "void") ? "" : "return ", word->name, arguments));
    }
}

/* Also as the second of a list, or as `(*table[])`. */
static bool is_static_variable(const struct word *first)
{
    const struct word *outer = is(first->open, "(") && is(first->open + 1, "*") ? first->open : first;
    return (!first->routine || outer != first) && !is(outer->open, "( {") && is(first + 1, ", ; = [") &&
           is(start_of_statement(outer), "static");
}

/* It is no coroutine, holds no finding, and names nothing that is private to the file, but for other such
 * helpers. */
static bool can_move(const struct rewriting *rewriting, const struct word *name, GHashTable *moved)
{
    const struct word *body = past(name + 1);
    g_autofree char *text = span_text(span_join(line_of(name->span), line_of(body->partner->span)));
    for (const struct word *word = body; word < body->partner; word++) {
        const struct word *first = is_name(word) ? words_named(rewriting->file, word->name)->pdata[0] : NULL;
        bool is_outer = first && (!first->routine || first->routine == first) && !is(first->open, "( {");
        if (is(word, "switch goto") || (first && is_static_variable(first)) ||
            (first && g_ascii_isupper(*word->name) && is(word + 1, "(")) ||
            (is_outer && is_declared(first) && !is(first - 1, "struct enum union") &&
             !g_hash_table_contains(moved, word->name) &&
             (is(start_of_statement(first), "static") || !is(first + 1, "("))))
            return false;
    }
    const struct source *source = rewriting->file->source;
    for (uint32_t line = source_position(source, name->span.begin).line;
         line <= source_position(source, body->partner->span.begin).line; line++) {
        if (strstr(rewriting->result, arena_printf(rewriting->arena, "%s:%u:", rewriting->name, line)))
            return false;
    }
    return !strchr(text, '#');
}

void move_helpers(struct rewriting *rewriting)
{
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(struct edit));
    FOR_EACH_CODE_WORD(word, rewriting->file)
    {
        if (!is_c(rewriting) || !is(word, "{") || !word->partner || !word->routine || is(word->open, "( {"))
            continue;
        const struct word *name = word->routine;
        bool moves = is_defined_function(name) && is_first_declaration(rewriting, name) &&
                     is_files_own(rewriting, name) && can_move(rewriting, name, moved);
        replace(moves ? rewriting->edits : others, span_join(word->span, word->partner->span), ";");
        if (!moves)
            continue;
        g_hash_table_add(moved, (void *)name->name);
        GArray *const both[] = {rewriting->edits, others};
        const char *new_name = arena_printf(rewriting->arena, "moved%u", rewriting->serial++);
        for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
            rename_all(rewriting, both[i], name->name, new_name);
            for (const struct word *storage = start_of_statement(name); is(storage, "static inline");
                 storage++)
                replace(both[i], storage->span, "");
        }
    }
    if (g_hash_table_size(moved) > 0)
        g_array_append_vals(rewriting->other_edits, others->data, others->len);
}
