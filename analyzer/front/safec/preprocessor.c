/* Directives: which text of which files is read, and with which macros. */
#include "front/safec/macros.h"

#include "base/each.h"
#include "base/limits.h"

#include <string.h>

static const char predefined[] = "#define __SAFEC__ 1\n"
                                 "#define __SAFEC_COMPAT_PREPROCESSOR__ 1\n"
                                 "#define __COROLINT__ 1\n"
                                 "#define __linux__ 1\n"
                                 "#define __FILE__ \"\"\n"
                                 "#define NULL null\n"
                                 "#define ASYNC_INIT 0\n"
                                 "#define ASYNC_DONE (-1)\n"
                                 "#define ASYNC_MAX_POINTS 32\n";

struct preprocessor {
    struct macros macros;
    struct reading *reading;
    GArray *out;
    GArray *waiting; /* runs of text. A macro call may span an #if, so they wait until a definition changes */
    int include_depth;
};

struct conditional {
    struct span opening;
    bool is_active;
    bool is_decided; /* a branch was taken, or the whole lies in skipped text */
};

/* One pass through one file. */
struct visit {
    struct file *file;
    GArray *conditionals;
    bool is_repeated;
    bool is_muted; /* an earlier root has read its text, so only its directives count */
};

/* A directive's tokens after its name. */
struct line {
    const struct token *name, *at, *end;
    struct span span;
};

static void visit_file(struct preprocessor *preprocessor, struct file *file);

static void flush(struct preprocessor *preprocessor)
{
    GArray *waiting = preprocessor->waiting;
    struct run *runs = (struct run *)waiting->data;
    for (guint i = 0; i < waiting->len / 2; i++) {
        struct run run = runs[i];
        runs[i] = runs[waiting->len - 1 - i];
        runs[waiting->len - 1 - i] = run;
    }
    sc_expand_runs(&preprocessor->macros, waiting, preprocessor->out);
}

static void complain(struct preprocessor *preprocessor, const struct visit *visit, struct span span,
                     const char *reason)
{
    if (!visit->is_repeated && !visit->is_muted)
        sc_file_problem(preprocessor->reading, span, NULL, reason);
}

static struct conditional *innermost(const struct visit *visit)
{
    GArray *conditionals = visit->conditionals;
    return conditionals->len > 0 ? &g_array_index(conditionals, struct conditional, conditionals->len - 1)
                                 : NULL;
}

static bool is_active(const struct visit *visit)
{
    const struct conditional *conditional = innermost(visit);
    return !conditional || conditional->is_active;
}

static bool is_defined(const struct token *name)
{
    return is_word_token(name) && (name->word->macro || is_async_token(name));
}

static struct token truth_token(const struct reading *reading, const struct token *place, bool value)
{
    struct word *word = sc_word(reading->lexicon, value ? "true" : "false");
    return (struct token){.word = word, .span = place->span, .kind = word->kind, .flags = TOKEN_SPENT};
}

/* Replaces `defined X`, `defined(X)` and `__has_include(...)`, whose operands must not be expanded. */
static GArray *without_queries(const struct reading *reading, struct line line)
{
    GArray *tokens = token_array_new();
    for (const struct token *at = line.at; at < line.end; at++) {
        struct token token = *at;
        if (token_is(at, "defined") && at + 1 < line.end) {
            bool has_brackets = at + 3 < line.end && at[1].kind == '(' && at[3].kind == ')';
            token = truth_token(reading, at, is_defined(at + 1 + has_brackets));
            at += has_brackets ? 3 : 1;
        } else if (at->word && g_str_has_prefix(at->word->text, "__has_")) {
            token = truth_token(reading, at, false);
            while (at + 1 < line.end && at->kind != ')')
                at++;
        }
        g_array_append_val(tokens, token);
    }
    return tokens;
}

static bool evaluate(struct preprocessor *preprocessor, const struct visit *visit, struct line line)
{
    const char *name = line.name->word->text;
    if (g_str_has_suffix(name, "def") && line.at < line.end)
        return is_defined(line.at) != g_str_has_suffix(name, "ndef");
    g_autoptr(GArray) typed = without_queries(preprocessor->reading, line);
    g_autoptr(GArray) tokens = token_array_new();
    if (typed->len > 0)
        sc_expand(&preprocessor->macros, first_token(typed), first_token(typed) + typed->len, tokens);
    for (guint i = 0; i < tokens->len; i++) {
        struct token *token = &g_array_index(tokens, struct token, i);
        if (is_word_token(token))
            *token = truth_token(preprocessor->reading, token, token->kind == TOKEN_TRUE);
    }
    struct token end = {.span = line.span};
    g_array_append_val(tokens, end);
    bool value = false;
    if (!sc_evaluate_condition(preprocessor->reading, tokens, &value))
        complain(preprocessor, visit, line.span,
                 "this condition is not a constant expression; correct it, or define its macros with -D");
    return value;
}

/* False if the directive is not one of the conditional ones. */
static bool follow_conditional(struct preprocessor *preprocessor, struct visit *visit, struct line line)
{
    const char *name = line.name->word->text;
    bool opens = g_str_equal(name, "if") || g_str_equal(name, "ifdef") || g_str_equal(name, "ifndef");
    bool is_else = g_str_equal(name, "else");
    bool closes = g_str_equal(name, "endif");
    if (!opens && !is_else && !closes && !g_str_has_prefix(name, "elif"))
        return false;
    if (opens) {
        struct conditional opened = {.opening = line.span, .is_decided = !is_active(visit)};
        g_array_append_val(visit->conditionals, opened);
    }
    struct conditional *conditional = innermost(visit);
    if (!conditional) {
        complain(preprocessor, visit, line.span, "this directive has no #if before it; remove it or add one");
    } else if (closes) {
        g_array_set_size(visit->conditionals, visit->conditionals->len - 1);
    } else {
        conditional->is_active = !conditional->is_decided && (is_else || evaluate(preprocessor, visit, line));
        conditional->is_decided |= conditional->is_active;
    }
    return true;
}

/* The text of a string token, which a macro may have brought, or else what stands between < and >. */
static char *header_name(struct line line, bool *is_quoted)
{
    if (line.at == line.end)
        return NULL;
    const struct token *first = sc_macro_alias(line.at);
    const char *text = first->span.source->text + first->span.begin;
    *is_quoted = text[0] == '"';
    size_t length = strcspn(text + 1, *is_quoted ? "\"\r\n" : ">\r\n");
    bool is_closed = text[length + 1] == (*is_quoted ? '"' : '>');
    return (*is_quoted || text[0] == '<') && is_closed && length > 0 ? g_strndup(text + 1, length) : NULL;
}

static void include(struct preprocessor *preprocessor, struct visit *visit, struct directive *directive,
                    struct line line)
{
    struct reading *reading = preprocessor->reading;
    if (!directive->is_resolved) {
        directive->is_resolved = true;
        bool is_quoted = false;
        g_autofree char *name = header_name(line, &is_quoted);
        if (name)
            directive->included = sc_find_header(reading, visit->file, name, is_quoted, line.span);
        else
            complain(preprocessor, visit, line.span, "this #include names no file; write \"name\" or <name>");
    }
    struct file *header = directive->included;
    if (!header || (header->is_once && header->last_root == reading->root))
        return;
    if (preprocessor->include_depth >= LIMIT_INCLUDE_DEPTH) {
        sc_stop(&preprocessor->macros, line.span,
                arena_printf(reading->arena,
                             "includes are nested more than %d deep, which is the limit; "
                             "add #pragma once to the headers",
                             LIMIT_INCLUDE_DEPTH));
        return;
    }
    preprocessor->include_depth++;
    visit_file(preprocessor, header);
    preprocessor->include_depth--;
}

static void obey(struct preprocessor *preprocessor, struct visit *visit, struct directive *directive,
                 struct line line)
{
    if (token_is(line.name, "define")) {
        flush(preprocessor);
        if (!sc_define_macro(&preprocessor->macros, line.at, line.end))
            complain(preprocessor, visit, line.span,
                     "this #define is malformed; check its name and parameters");
    } else if (token_is(line.name, "undef")) {
        flush(preprocessor);
        if (line.at < line.end && line.at->word)
            line.at->word->macro = NULL;
    } else if (token_is(line.name, "include")) {
        include(preprocessor, visit, directive, line);
    } else if (token_is(line.name, "pragma")) {
        visit->file->is_once |= line.at < line.end && token_is(line.at, "once");
    } else if (token_is(line.name, "error")) {
        complain(preprocessor, visit, line.span,
                 "this #error is reached; pass the -D flags that the build uses after '--'");
    } else if (!token_is(line.name, "line") && !token_is(line.name, "warning")) {
        complain(preprocessor, visit, line.span, "this directive is unknown; check its spelling");
    }
}

static void follow_directive(struct preprocessor *preprocessor, struct visit *visit,
                             struct directive *directive)
{
    const struct token *tokens = first_token(visit->file->tokens);
    const struct token *sign = tokens + directive->first;
    const struct token *last = tokens + directive->end - 1;
    struct span span = span_join(sign->span, last->span);
    if (visit->is_repeated && !sc_spend(&preprocessor->macros, directive->end - directive->first, span))
        return;
    if (last->kind == TOKEN_INVALID && g_str_has_prefix(last->span.source->text + last->span.begin, "/*"))
        sc_stop(&preprocessor->macros, span, "this comment is never closed; end it with */");
    if (sign == last || !is_word_token(sign + 1))
        return;
    struct line line = {sign + 1, sign + 2, last + 1, span};
    if (!follow_conditional(preprocessor, visit, line) && is_active(visit))
        obey(preprocessor, visit, directive, line);
}

static void add_text(struct preprocessor *preprocessor, const struct visit *visit, uint32_t first,
                     uint32_t end)
{
    if (first == end || visit->is_muted)
        return;
    const struct token *tokens = first_token(visit->file->tokens);
    struct unit *unit = preprocessor->reading->unit;
    if (!is_active(visit)) {
        struct span skipped = span_join(tokens[first].span, tokens[end - 1].span);
        if (skipped.source == unit->source && !visit->is_repeated)
            g_array_append_val(unit->skipped, skipped);
        return;
    }
    struct run run = {.at = tokens + first, .end = tokens + end};
    if (!visit->is_repeated || sc_spend(&preprocessor->macros, end - first, run.at->span))
        g_array_append_val(preprocessor->waiting, run);
}

static void visit_file(struct preprocessor *preprocessor, struct file *file)
{
    unsigned root = preprocessor->reading->root;
    g_autoptr(GArray) conditionals = g_array_new(FALSE, FALSE, sizeof(struct conditional));
    if (root == 1 && !file->first_root && file != preprocessor->reading->prelude)
        g_ptr_array_add(preprocessor->reading->unit->headers, file->source->path);
    file->first_root = file->first_root ? file->first_root : root;
    struct visit visit = {file, conditionals, file->last_root == root, file->first_root != root};
    file->last_root = root;
    uint32_t text = 0;
    for (guint i = 0; i < file->directives->len && !preprocessor->macros.is_stopped; i++) {
        struct directive *directive = &g_array_index(file->directives, struct directive, i);
        add_text(preprocessor, &visit, text, directive->first);
        follow_directive(preprocessor, &visit, directive);
        text = directive->end;
    }
    add_text(preprocessor, &visit, text, file->tokens->len - 1);
    const struct conditional *unclosed = innermost(&visit);
    if (unclosed && !preprocessor->macros.is_stopped) {
        struct span rest = {file->source, unclosed->opening.begin, file->source->length};
        complain(preprocessor, &visit, rest, "this conditional is never closed; add its #endif");
    }
}

static void append_flag(GString *text, char option, const char *value)
{
    g_autofree char *line = g_strdelimit(g_strdup(value), "\r\n", ' ');
    char *equals = strchr(line, '=');
    if (equals)
        *equals = ' ';
    g_string_append_printf(text, "#%s %s%s\n", option == 'D' ? "define" : "undef", line, equals ? "" : " 1");
}

/* The compiler's own macros, the package's default features, and -D and -U, as a file of directives. */
static struct file *make_prelude(struct reading *reading)
{
    g_autoptr(GString) text = g_string_new(predefined);
    for (guint i = 0; reading->manifest && i < reading->manifest->features->len; i++) {
        g_autofree char *name = g_ascii_strup(reading->manifest->features->pdata[i], -1);
        g_string_append_printf(text, "#define SAFEC_FEATURE_%s 1\n",
                               g_strcanon(name, G_CSET_A_2_Z G_CSET_DIGITS, '_'));
    }
    for (const char *const *flag = reading->request->flags; flag && *flag; flag++) {
        bool counts = g_str_has_prefix(*flag, "-D") || g_str_has_prefix(*flag, "-U");
        if (counts && ((*flag)[2] || flag[1]))
            append_flag(text, (*flag)[1], (*flag)[2] ? *flag + 2 : flag[1]);
    }
    return sc_file_from_source(reading, source_new(reading->unit->path, text->str, (uint32_t)text->len));
}

const GArray *sc_preprocess(struct reading *reading, struct file *file)
{
    g_autoptr(GPtrArray) defined = g_ptr_array_new();
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(struct run));
    GArray *out = g_array_sized_new(FALSE, FALSE, sizeof(struct token), file->tokens->len);
    struct preprocessor preprocessor = {{.reading = reading, .defined = defined}, reading, out, waiting, 0};
    reading->root++;
    reading->root_source = file->source;
    if (!reading->prelude)
        reading->prelude = make_prelude(reading);
    visit_file(&preprocessor, reading->prelude);
    visit_file(&preprocessor, file);
    flush(&preprocessor);
    sc_forget_macros(&preprocessor.macros);
    if (preprocessor.macros.is_stopped)
        g_array_set_size(out, 0);
    g_array_append_val(out, first_token(file->tokens)[file->tokens->len - 1]);
    return arena_own(reading->arena, out, (GDestroyNotify)g_array_unref);
}
