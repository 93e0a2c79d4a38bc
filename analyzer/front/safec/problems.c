/* What could not be read, and whether a coroutine depends on it. */
#include "front/safec/parser.h"

#include "base/each.h"

/* A file that is no SafeC at all would give an error on every line. */
enum { MOST_FILE_PROBLEMS = 20 };

static bool mentions_coroutine_macro(const char *text, size_t length)
{
    return g_strstr_len(text, (gssize)length, "ASYNC_") || g_strstr_len(text, (gssize)length, "AWAIT");
}

static bool text_shows_signs(struct span text)
{
    return text.source && mentions_coroutine_macro(text.source->text + text.begin, text.end - text.begin);
}

bool sc_is_coroutine_sign(const struct token *token)
{
    /* A broken macro call takes its arguments with it, and they may hold anything. */
    if (token->kind == TOKEN_INVALID)
        return text_shows_signs(token->span);
    bool is_called_name = is_name_token(token) && token[1].kind == '(';
    return is_async_token(token) ||
           (is_called_name && mentions_coroutine_macro(token->word->text, token->word->length));
}

struct problem *sc_file_problem(struct reading *reading, struct span span, const char *record,
                                const char *reason)
{
    reading->has_unread_part = true;
    /* The rest of the package is reported when its own files are checked. */
    if (reading->root > 1 && (!record || !*record))
        return NULL;
    /* Past the limit, the last problem stands for all later ones. */
    if (reading->root == 1 && reading->file_problem_count++ >= MOST_FILE_PROBLEMS) {
        struct pending_problem *last = reading->last_file_problem;
        last->record = record && !*record ? last->record : NULL;
        last->problem->in_coroutine |= text_shows_signs(span);
        return last->problem;
    }
    struct pending_problem *pending = ARENA_NEW(reading->arena, struct pending_problem);
    pending->problem = ARENA_NEW(reading->arena, struct problem);
    *pending->problem =
        (struct problem){.span = span, .reason = reason, .in_coroutine = text_shows_signs(span)};
    pending->record = record;
    g_ptr_array_add(reading->pending_problems, pending);
    reading->last_file_problem = pending;
    return pending->problem;
}

static bool is_part_of_coroutine(const struct reading *reading, const struct function *function)
{
    const struct definition *definition = function->origin;
    for (const struct token *at = definition->body; at < definition->end; at++) {
        if (sc_is_coroutine_sign(at))
            return true;
    }
    if (definition->has_async_macro)
        return true;
    return function->owner && g_str_equal(function->name, "drop") &&
           g_hash_table_contains(reading->coroutine_owners, function->owner);
}

void sc_function_problem(struct reading *reading, struct function *function, struct span span,
                         const char *reason)
{
    if (function->is_damaged)
        return;
    function->is_damaged = true;
    struct problem *problem = ARENA_NEW(reading->arena, struct problem);
    *problem = (struct problem){.span = span, .reason = reason, .function = function};
    struct pending_problem *pending = ARENA_NEW(reading->arena, struct pending_problem);
    pending->problem = problem;
    g_ptr_array_add(reading->pending_problems, pending);
}

/* Whether the unit's own result depends on what the problem hides. */
static bool settle(struct reading *reading, const struct pending_problem *pending)
{
    struct problem *problem = pending->problem;
    const struct function *function = problem->function;
    const char *owner = function ? function->owner : pending->record;
    if (function)
        problem->in_coroutine = is_part_of_coroutine(reading, function);
    else if (owner)
        problem->in_coroutine |= g_hash_table_contains(reading->coroutine_owners, owner);
    else
        problem->in_coroutine |= reading->has_coroutine;
    if (sc_is_checked(reading, problem->span.source) || (!function && !owner))
        return true;
    return problem->in_coroutine && owner && g_hash_table_contains(reading->checked_owners, owner);
}

void sc_settle_problems(struct reading *reading)
{
    FOR_EACH(const struct pending_problem *, pending, reading->pending_problems) {
        if (settle(reading, pending))
            g_ptr_array_add(reading->unit->problems, pending->problem);
    }
    g_ptr_array_set_size(reading->pending_problems, 0);
}
