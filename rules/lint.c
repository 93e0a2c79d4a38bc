#include "rules/lint.h"

#include "lex/words.h"

static const char *formatted(struct lint *lint, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);
static const char *formatted(struct lint *lint, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return arena_string(lint->report->arena, text);
}

struct finding *lint_report(struct lint *lint, struct span span, const char *subject, const char *format, ...)
{
    struct arena *arena = lint->report->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_printf(arena, "'%s' %s", subject, formatted(lint, format, arguments));
    va_end(arguments);
    if (!span.source)
        span = lint->function->span;
    char *key =
        g_strdup_printf("%s %p %u %s", lint->rule->id, (const void *)span.source, span.begin, message);
    struct report *report = g_hash_table_add(lint->reported, key) ? lint->report : lint->repeats;
    struct finding *finding = report_add_finding(report, lint->rule->id, report_locate(report, span));
    finding->severity = lint->rule->severity;
    finding->function = arena_string(arena, lint->function->title);
    finding->subject = arena_string(arena, subject);
    finding->message = message;
    return finding;
}

void lint_note(struct lint *lint, struct finding *finding, struct span span, const char *format, ...)
{
    if (!span.source)
        return;
    va_list arguments;
    va_start(arguments, format);
    struct note note = {report_locate(lint->report, span), formatted(lint, format, arguments)};
    va_end(arguments);
    g_array_append_val(finding->notes, note);
}

void lint_add_part(struct lint *lint, struct finding *finding, const char *part)
{
    if (!g_str_equal(part, finding->subject))
        finding->parts = finding->parts ? arena_printf(lint->report->arena, "%s %s", finding->parts, part)
                                        : arena_string(lint->report->arena, part);
}

void lint_help(struct lint *lint, struct finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    finding->help = formatted(lint, format, arguments);
    va_end(arguments);
}

void note_suspension(struct lint *lint, struct finding *finding, const struct point *point)
{
    lint_note(lint, finding, point->span, "the coroutine suspends here");
}

void note_witness(struct lint *lint, struct finding *finding, const struct witness *witness,
                  const char *message)
{
    struct arena *arena = lint->report->arena;
    struct note note = {{arena_string(arena, witness->file), witness->begin, witness->end},
                        arena_string(arena, message)};
    g_array_append_val(finding->notes, note);
}

void note_calls(struct lint *lint, struct finding *finding, const struct witness *witness, const char *deed)
{
    for (; witness; witness = witness->next) {
        g_autofree char *message =
            *witness->callee ? g_strdup_printf("'%s' calls '%s'%s%s", witness->caller, witness->callee,
                                               witness->next ? "" : ", which ", witness->next ? "" : deed)
                             : g_strdup_printf("'%s' %s here", witness->caller, deed);
        note_witness(lint, finding, witness, message);
    }
}

const char *typed_text(struct lint *lint, struct span span)
{
    return quoted_text(lint->program->arena, span);
}

const char *first_word(struct lint *lint, struct span span)
{
    return typed_text(lint, span.source ? peek_word(span) : span);
}

const char *place_name(struct lint *lint, const struct place *place)
{
    g_autofree char *text = place_text(place, lint->program->unit->language);
    return arena_string(lint->program->arena, text);
}

const char *point_name(struct lint *lint, const struct point *point)
{
    return point->is_by_hand ? typed_text(lint, point->span) : first_word(lint, point->span);
}

struct span head_of(const struct node *statement)
{
    if (statement->flags & FLAG_FROM_MACRO && statement->expansion.source)
        return statement->expansion;
    struct span word = statement->span.source ? peek_word(statement->span) : statement->span;
    return word.source ? word : statement->span;
}

void lint_explain(struct lint *lint, struct finding *finding, const struct problem *problem)
{
    finding->explained_error = arena_string(lint->report->arena, problem->reason);
    finding->explained_hash = report_hash_text(lint->report, lint->function->extent);
    g_hash_table_add(lint->explained, (void *)problem);
}
