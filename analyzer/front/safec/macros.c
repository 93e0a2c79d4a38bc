/*
 * Macro expansion, as in C but for one point: SafeC expands arguments before it pastes them.
 * A token of a macro's body takes the place of the call that the user typed.
 */
#include "front/safec/macros.h"

#include "base/each.h"
#include "base/limits.h"

enum { MOST_PARAMETERS = 256, LONGEST_PASTED_WORD = 1024 };

struct macro {
    const struct token *body, *end;
    struct word **parameters;
    int parameter_count;
    bool takes_arguments;
    bool is_variadic;
    bool is_expanding;
};

struct call {
    struct macro *macro;
    struct token name;
    GPtrArray *arguments; /* arrays of tokens, as typed */
    GPtrArray *expanded;  /* the same once expanded, each made on first use */
    struct span *span;
    uint32_t number;
};

void sc_stop(struct macros *macros, struct span place, const char *reason)
{
    if (macros->is_stopped)
        return;
    macros->is_stopped = true;
    struct problem *problem = sc_file_problem(macros->reading, place, NULL, reason);
    if (problem)
        problem->in_coroutine = true; /* nothing is known of what was left unread */
}

bool sc_spend(struct macros *macros, size_t tokens, struct span place)
{
    macros->spent += (int64_t)tokens;
    if (macros->spent > LIMIT_MACRO_TOKENS && !macros->is_stopped)
        sc_stop(macros, place,
                arena_printf(macros->reading->arena,
                             "macros and repeated includes yield more than %d tokens, which is the limit; "
                             "simplify them or exclude the file",
                             LIMIT_MACRO_TOKENS));
    return !macros->is_stopped;
}

static bool read_parameters(struct macros *macros, struct macro *macro)
{
    const struct token *close = macro->body;
    while (close < macro->end && close->kind != ')')
        close++;
    if (close == macro->end || close - macro->body > 2L * MOST_PARAMETERS)
        return false;
    macro->takes_arguments = true;
    macro->parameters = ARENA_ARRAY(macros->reading->arena, struct word *, close - macro->body);
    for (const struct token *at = macro->body + 1; at < close; at++) {
        macro->is_variadic |= at->kind == TOKEN_ELLIPSIS;
        if (is_word_token(at))
            macro->parameters[macro->parameter_count++] = at->word;
        else if (at->kind == TOKEN_ELLIPSIS && !is_word_token(at - 1))
            macro->parameters[macro->parameter_count++] = sc_word(macros->reading->lexicon, "__VA_ARGS__");
        else if (at->kind != ',' && at->kind != TOKEN_ELLIPSIS)
            return false;
    }
    macro->body = close + 1;
    return true;
}

bool sc_define_macro(struct macros *macros, const struct token *at, const struct token *end)
{
    if (at == end || !is_word_token(at))
        return false;
    /* A project may carry its own copy of coro.h. Those macros stay statements of the language. */
    if (is_async_token(at))
        return true;
    struct macro *macro = ARENA_NEW(macros->reading->arena, struct macro);
    macro->body = at + 1;
    macro->end = end;
    bool has_parameters = at + 1 < end && at[1].kind == '(' && (at[1].flags & TOKEN_TOUCHES_PREVIOUS);
    if (has_parameters && !read_parameters(macros, macro))
        return false;
    at->word->macro = macro;
    g_ptr_array_add(macros->defined, at->word);
    return true;
}

void sc_forget_macros(struct macros *macros)
{
    FOR_EACH(struct word *, word, macros->defined)
        word->macro = NULL;
}

const struct token *sc_macro_alias(const struct token *name)
{
    for (int depth = 0; depth < LIMIT_MACRO_DEPTH && name->word; depth++) {
        const struct macro *macro = name->word->macro;
        if (!macro || macro->takes_arguments || macro->body == macro->end)
            break;
        name = macro->body;
    }
    return name;
}

static struct run *top_run(GArray *runs)
{
    return &g_array_index(runs, struct run, runs->len - 1);
}

static void pop_run(struct macros *macros, GArray *runs)
{
    struct run *run = top_run(runs);
    if (run->macro) {
        run->macro->is_expanding = false;
        macros->depth--;
        g_array_unref(run->owned);
    }
    g_array_set_size(runs, runs->len - 1);
}

/* NULL at the end. The token is valid until the next call. */
static const struct token *upcoming(struct macros *macros, GArray *runs)
{
    while (runs->len > 0 && (top_run(runs)->at == top_run(runs)->end || macros->is_stopped))
        pop_run(macros, runs);
    return runs->len > 0 ? top_run(runs)->at : NULL;
}

static struct token take(GArray *runs)
{
    struct token token = *top_run(runs)->at++;
    if (token.word && token.word->macro && token.word->macro->is_expanding)
        token.flags |= TOKEN_SPENT;
    return token;
}

/* Leaves a mark that the parser stumbles over, so that the function is known to be damaged. */
static void emit_bad_call(const struct call *call, GArray *out)
{
    struct token token = call->name;
    token.kind = TOKEN_INVALID;
    token.span = *call->span;
    g_array_append_val(out, token);
}

static bool collect_arguments(struct macros *macros, GArray *runs, struct call *call)
{
    const struct macro *macro = call->macro;
    take(runs);
    GArray *argument = token_array_new();
    g_ptr_array_add(call->arguments, argument);
    for (int depth = 0; upcoming(macros, runs) && sc_spend(macros, 1, call->name.span);) {
        struct token token = take(runs);
        *call->span = span_join(*call->span, token.span);
        if (token.kind == ')' && depth == 0)
            return true;
        depth += (token.kind == '(') - (token.kind == ')');
        bool is_last = macro->is_variadic && (int)call->arguments->len == macro->parameter_count;
        if (token.kind == ',' && depth == 0 && !is_last) {
            argument = token_array_new();
            g_ptr_array_add(call->arguments, argument);
        } else {
            g_array_append_val(argument, token);
        }
    }
    return false;
}

static bool has_right_arguments(const struct call *call)
{
    const struct macro *macro = call->macro;
    if (macro->is_variadic && (int)call->arguments->len == macro->parameter_count - 1)
        g_ptr_array_add(call->arguments, token_array_new());
    const GArray *first = call->arguments->pdata[0];
    if (macro->parameter_count == 0)
        return call->arguments->len == 1 && first->len == 0;
    return (int)call->arguments->len == macro->parameter_count;
}

static int parameter_index(const struct macro *macro, const struct token *token)
{
    for (int i = 0; token < macro->end && i < macro->parameter_count; i++) {
        if (macro->parameters[i] == token->word)
            return i;
    }
    return -1;
}

static const GArray *expanded_argument(struct macros *macros, struct call *call, int index)
{
    if (call->expanded->pdata[index])
        return call->expanded->pdata[index];
    const GArray *typed = call->arguments->pdata[index];
    GArray *tokens = call->expanded->pdata[index] = token_array_new();
    if (typed->len > 0)
        sc_expand(macros, first_token(typed), first_token(typed) + typed->len, tokens);
    for (guint i = 0; i < tokens->len; i++) {
        struct token *token = &g_array_index(tokens, struct token, i);
        if (!token->body)
            token->expansion = call->name.expansion ? call->name.expansion : call->span;
    }
    return tokens;
}

static struct token body_token(const struct call *call, struct token token)
{
    token.span = *call->span;
    token.expansion = call->span;
    token.body = call->number;
    token.flags &= (uint16_t)~TOKEN_STARTS_LINE;
    return token;
}

/* Joins the token at `index` to the one before it. Two that make no one token stay apart. */
static void paste(struct macros *macros, const struct call *call, GArray *tokens, guint index)
{
    struct token *left = &g_array_index(tokens, struct token, index - 1);
    const struct token *right = left + 1;
    if (!left->word || !right->word || left->word->length + right->word->length > LONGEST_PASTED_WORD)
        return;
    g_autofree char *text = g_strconcat(left->word->text, right->word->text, NULL);
    struct source source = {.text = text, .length = left->word->length + right->word->length};
    g_autoptr(GArray) pasted = sc_lex(macros->reading->lexicon, &source);
    sc_spend(macros, source.length / sizeof(struct token), *call->span);
    if (pasted->len != 2 || !first_token(pasted)->word)
        return;
    *left = body_token(call, *first_token(pasted));
    g_array_remove_index(tokens, index);
}

/* Appends what the body's token at `at` stands for, and returns the last token that it used. */
static const struct token *substitute_one(struct macros *macros, struct call *call, const struct token *at,
                                          GArray *out)
{
    int parameter = parameter_index(call->macro, at);
    if (parameter >= 0) {
        const GArray *argument = expanded_argument(macros, call, parameter);
        if (sc_spend(macros, argument->len, *call->span))
            g_array_append_vals(out, argument->data, argument->len);
        return at;
    }
    bool makes_string = at->kind == '#' && parameter_index(call->macro, at + 1) >= 0;
    struct token token = body_token(call, makes_string ? (struct token){.kind = TOKEN_STRING} : *at);
    g_array_append_val(out, token);
    return at + makes_string;
}

static GArray *substitute(struct macros *macros, struct call *call)
{
    const struct macro *macro = call->macro;
    GArray *out = token_array_new();
    guint operand = 0; /* where the left side of a ## begins */
    for (const struct token *at = macro->body; at < macro->end && sc_spend(macros, 1, *call->span); at++) {
        bool pastes = at->kind == TOKEN_PASTE && at + 1 < macro->end;
        guint start = out->len;
        at = substitute_one(macros, call, at + pastes, out);
        if (!pastes)
            operand = start;
        else if (start > operand && out->len > start)
            paste(macros, call, out, start);
        else if (start > operand && macro->is_variadic && first_token(out)[start - 1].kind == ',')
            g_array_set_size(out, start - 1); /* `, ## __VA_ARGS__` with no arguments */
    }
    return out;
}

static void free_tokens(void *tokens)
{
    if (tokens)
        g_array_unref(tokens);
}

static void expand_call(struct macros *macros, GArray *runs, struct token name, GArray *out)
{
    struct reading *reading = macros->reading;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(free_tokens);
    g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func(free_tokens);
    struct call call = {name.word->macro, name, arguments, expanded, NULL, ++reading->expansions};
    call.span = ARENA_NEW(reading->arena, struct span);
    *call.span = name.span;
    if (call.macro->takes_arguments &&
        !(collect_arguments(macros, runs, &call) && has_right_arguments(&call))) {
        emit_bad_call(&call, out);
        return;
    }
    if (macros->depth >= LIMIT_MACRO_DEPTH) {
        sc_stop(macros, name.span,
                arena_printf(reading->arena,
                             "macros are nested more than %d deep, which is the limit; simplify them",
                             LIMIT_MACRO_DEPTH));
        return;
    }
    macros->depth++;
    g_ptr_array_set_size(expanded, (gint)arguments->len);
    GArray *tokens = substitute(macros, &call);
    struct run run = {.macro = call.macro, .owned = tokens};
    if (tokens->len > 0) {
        run.at = first_token(tokens);
        run.end = run.at + tokens->len;
    }
    call.macro->is_expanding = true;
    g_array_append_val(runs, run);
}

/* Copies the tokens that name no macro in one go. */
static void copy_plain_tokens(struct run *run, GArray *out)
{
    const struct token *first = run->at;
    while (run->at < run->end && !(run->at->word && run->at->word->macro))
        run->at++;
    g_array_append_vals(out, first, (guint)(run->at - first));
}

void sc_expand_runs(struct macros *macros, GArray *runs, GArray *out)
{
    for (const struct token *next; (next = upcoming(macros, runs));) {
        if (!next->word || !next->word->macro) {
            copy_plain_tokens(top_run(runs), out);
            continue;
        }
        struct token name = take(runs);
        bool is_call = !(name.flags & TOKEN_SPENT);
        if (is_call && name.word->macro->takes_arguments)
            is_call = (next = upcoming(macros, runs)) && next->kind == '(';
        if (is_call)
            expand_call(macros, runs, name, out);
        else
            g_array_append_val(out, name);
    }
}

void sc_expand(struct macros *macros, const struct token *at, const struct token *end, GArray *out)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct run));
    struct run run = {.at = at, .end = end};
    g_array_append_val(runs, run);
    sc_expand_runs(macros, runs, out);
}
