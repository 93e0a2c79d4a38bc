#include "refactor/draft.h"

#include <string.h>

GArray *array_in(struct arena *arena, guint element_size)
{
    return arena_own(arena, g_array_new(FALSE, FALSE, element_size), (GDestroyNotify)g_array_unref);
}

struct drafter *drafter_new(struct program *program, struct report *report, bool is_wanted)
{
    struct drafter *drafter = ARENA_NEW(program->arena, struct drafter);
    *drafter =
        (struct drafter){program, report, is_wanted, arena_table(program->arena, g_str_hash, g_str_equal)};
    return drafter;
}

struct draft *draft_new(struct drafter *drafter, struct finding *finding, const struct function *function)
{
    finding->may_have_fix = true;
    if (!drafter->is_wanted)
        return NULL;
    struct arena *arena = drafter->program->arena;
    struct draft *draft = ARENA_NEW(arena, struct draft);
    *draft = (struct draft){.drafter = drafter,
                            .finding = finding,
                            .unit = drafter->program->unit,
                            .function = function,
                            .arena = arena,
                            .language = drafter->program->unit->language,
                            .edits = array_in(arena, sizeof(struct edit)),
                            .removals = array_in(arena, sizeof(struct span))};
    if (function && function->has_stand_ins)
        draft_doubt(draft, "'%s' was read with stand-ins for code that is absent", function->title);
    return draft;
}

void draft_doubt(struct draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    draft->doubt = draft->doubt ? draft->doubt : arena_string(draft->arena, reason);
}

void doubt_other_builds(struct draft *draft, const struct function *function, const char *name)
{
    int depth = 0;
    FOR_EACH_WORD(word, function->extent) {
        struct span directive = word_is(word, "#") ? word_after(word) : (struct span){0};
        depth += word_is_among(directive, "if ifdef ifndef") - word_is(directive, "endif");
        if (depth > 0 && word_is(word, name))
            draft_doubt(draft, "'%s' uses '%s' under an #if", function->title, name);
    }
}

void draft_rely(struct draft *draft, enum premise_kind kind, const struct record *record, const char *member)
{
    if (record && record->braces.source)
        draft->premise = (struct premise){kind, record->braces.source->path, record->braces.begin, member};
    else
        draft_doubt(draft, "the definition of the state is out of sight");
}

void **draft_memo(struct draft *draft, const void *subject, const char *topic)
{
    const char *key = arena_printf(draft->arena, "%p %s", subject, topic);
    if (!g_hash_table_contains(draft->drafter->memos, key))
        g_hash_table_insert(draft->drafter->memos, (void *)key, arena_alloc(draft->arena, sizeof(void *)));
    return (void **)g_hash_table_lookup(draft->drafter->memos, key);
}

static const char *line_ending(struct span span)
{
    const char *end = span.source->text + line_of(span).end;
    if (!*end)
        end = span.source->text + source_line(span.source, 1).end;
    if (*end != '\r')
        return "\n";
    return end[1] == '\n' ? "\r\n" : "\r";
}

void draft_replace(struct draft *draft, struct span span, const char *text)
{
    draft->has_lost_place |= !span.source;
    if (!span.source)
        return;
    g_autoptr(GString) adapted = g_string_new(text);
    if (strchr(text, '\n')) {
        g_string_replace(adapted, "\r\n", "\n", 0);
        g_string_replace(adapted, "\n", line_ending(span), 0);
    }
    struct edit edit = {span.source->path, span.begin, span.end, arena_string(draft->arena, adapted->str)};
    g_array_append_val(draft->edits, edit);
}

static bool is_empty_line(const struct source *source, uint32_t number)
{
    struct span line = source_line(source, number);
    return indentation_of(line).end == line.end;
}

bool ends_paragraph(struct span statement)
{
    return is_empty_line(statement.source, source_position(statement.source, statement.end).line + 1);
}

/* A blank line after it goes too, if it would be left at the top of a block or under another. */
static struct span whole_lines(struct span statement)
{
    const struct source *source = statement.source;
    uint32_t first = source_position(source, statement.begin).line;
    uint32_t next = source_position(source, statement.end).line + 1;
    struct span above = source_line(source, first - 1);
    bool opens_paragraph =
        is_empty_line(source, first - 1) || word_is(word_before(above, end_of(above)), "{");
    if (opens_paragraph && is_empty_line(source, next))
        next++;
    return (struct span){source, source_line(source, first).begin, source_line(source, next).begin};
}

static void erase_statements(struct draft *draft, struct span statement)
{
    const char *text = statement.source->text;
    struct span tail = line_tail(statement);
    if (tail.source && !has_comment(tail) && starts_line(statement)) {
        statement = whole_lines(statement);
    } else if (tail.source && !starts_line(statement)) {
        while (text[statement.begin - 1] == ' ' || text[statement.begin - 1] == '\t')
            statement.begin--;
    } else {
        statement.end += (uint32_t)strspn(text + statement.end, " \t");
    }
    draft_replace(draft, statement, "");
}

static bool are_neighbours(struct span first, struct span second)
{
    if (first.source != second.source || first.end > second.begin)
        return false;
    struct span gap = span_between(first, second);
    return is_blank(gap) && (on_same_line(end_of(first), second) || starts_line(first)) &&
           source_position(gap.source, gap.end).line <= source_position(gap.source, gap.begin).line + 1;
}

/* Neighbours go as one, since only together may they fill a line or a paragraph. */
void draft_remove(struct draft *draft, struct span statement)
{
    for (guint i = draft->removals->len; i-- > 0;) {
        struct span other = SPAN_AT(draft->removals, i);
        if (are_neighbours(other, statement) || are_neighbours(statement, other)) {
            statement = span_join(statement, other);
            g_array_remove_index(draft->removals, i);
        }
    }
    g_array_append_val(draft->removals, statement);
}

void draft_offer(struct draft *draft, const char *title)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    for (guint i = 0; i < draft->removals->len; i++)
        erase_statements(draft, SPAN_AT(draft->removals, i));
    g_array_sort(draft->edits, compare_edits);
    for (guint i = 0; i < draft->edits->len; i++) {
        struct edit edit = g_array_index(draft->edits, struct edit, i);
        struct edit *last = i > 0 ? &g_array_index(edits, struct edit, edits->len - 1) : NULL;
        if (!last || !g_str_equal(last->file, edit.file) || last->end < edit.begin) {
            g_array_append_val(edits, edit);
        } else if (last->end == edit.begin) {
            /* Edits that touch become one, since not every reader of a report keeps their order. */
            last->end = edit.end;
            last->text = arena_printf(draft->arena, "%s%s", last->text, edit.text);
        } else {
            return;
        }
    }
    if (edits->len == 0 || draft->has_lost_place)
        return;
    struct fix fix = {
        title, draft->doubt || draft->premise.kind, edits, draft->doubt, draft->premise, draft->commutes};
    report_copy_fix(draft->drafter->report, draft->finding, &fix);
}

const char *laid_out(struct draft *draft, struct span model, const char *statements)
{
    struct arena *arena = draft->arena;
    g_autoptr(GString) text = g_string_new(statements);
    struct span around = draft->function->extent;
    if (strstr(statements, DEEPER))
        g_string_replace(
            text, DEEPER,
            model.source ? indent_unit(arena, around.source == model.source ? around : model) : "", 0);
    g_string_replace(text, BREAK,
                     model.source ? arena_printf(arena, "\n%s", text_of(arena, indentation_of(model))) : " ",
                     0);
    return arena_string(arena, text->str);
}

void draft_insert_after(struct draft *draft, struct span word, struct span model, const char *statements)
{
    struct span tail = line_tail(word);
    const char *text = arena_printf(draft->arena, BREAK "%s", statements);
    draft_replace(draft, end_of(tail.source ? tail : word),
                  laid_out(draft, tail.source ? model : tail, text));
}

void draft_insert_before(struct draft *draft, const struct function *function, struct span statement,
                         const char *statements)
{
    draft_insert_after(draft, word_before(function->extent, statement), statement, statements);
}

/* The last word that begins a line directly between the braces and is no directive or label. */
static struct span last_line_start(struct span inside)
{
    struct span found = {0};
    int depth = 0;
    bool begins_statement = true;
    FOR_EACH_WORD(word, inside) {
        if (is_in_directive(word))
            continue;
        if (depth == 0 && begins_statement && starts_line(word) && !word_is(word_after(word), ":"))
            found = word;
        depth += bracket_step(word);
        begins_statement = word_is_among(word, "; } :");
    }
    return found;
}

void draft_append(struct draft *draft, struct span braces, const char *statements)
{
    struct span close = {braces.source, braces.end - 1, braces.end};
    struct span last = word_before(braces, close);
    struct span model = last_line_start((struct span){braces.source, braces.begin + 1, close.begin});
    if (!model.source) {
        g_autoptr(GString) deeper = g_string_new(statements);
        g_string_replace(deeper, BREAK, BREAK DEEPER, 0);
        statements = arena_printf(draft->arena, DEEPER "%s", deeper->str);
    }
    if (last.end == close.begin)
        statements = arena_printf(draft->arena, "%s ", statements);
    draft_insert_after(draft, last, model.source ? model : close, statements);
}

static void close_braces(struct draft *draft, struct span head, struct span body, bool is_below)
{
    struct span next = word_after(body);
    if (!is_below && word_is(next, "else") && starts_line(next) && !has_comment(span_between(body, next)))
        draft_replace(draft, start_of(next), "} ");
    else
        draft_insert_after(draft, body, head, "}");
}

bool draft_braces(struct draft *draft, const struct function *function, const struct node *control,
                  struct span body, const char *first)
{
    struct span before = word_before(function->extent, body);
    if (!word_is_among(before, ") else do") || is_in_directive(before))
        return false;
    struct span head = word_is(before, ")") ? control->span : before;
    bool has_own_line = starts_line(body);
    bool is_below = has_own_line && puts_braces_below(function->extent);
    if (is_below)
        draft_insert_after(draft, before, head, "{");
    else
        draft_replace(draft, end_of(before), " {");
    if (first)
        draft_replace(draft, start_of(body),
                      laid_out(draft, has_own_line ? body : (struct span){0},
                               arena_printf(draft->arena, "%s" BREAK, first)));
    if (has_own_line)
        close_braces(draft, head, body, is_below);
    else
        draft_replace(draft, end_of(body), " }");
    return true;
}
