/* The text form of a summary, which models, the cache and the tests share. */
#include "base/each.h"
#include "model/summary.h"

#include <inttypes.h>
#include <string.h>

/* In the order of the effects' bits. */
static const char *const effect_words[] = {
    "read",      "write",    "use",      "clobber",    "fill",    "move",     "resumes",     "reread",
    "early",     "partly",   "keep",     "link",       "unlink",  "free",     "lock",        "unlock",
    "semaphore", "block",    "unwind",   "longjmp",    "throw",   "halt",     "noreturn",    "poll",
    "run",       "spawn",    "drop",     "reset",      "join",    "cancel",   "suspend",     "finish",
    "drive",     "return",   "depends",  "setjmp",     "alloca",  "va_start", "unevaluated", "identity",
    "element",   "forget",   "is_ready", "is_pending", "stream",  "leaf",     "also",        "weak",
    "safec",     "wraps",    "clock",    "arm",        "expiry",  "wake",     "acquire",     "awaits",
    "take",      "executor", "future",   "at_most",    "methods", "context",  "term",        "launch"};

static bool take(char ***words, const char *word)
{
    bool is_next = g_strcmp0(**words, word) == 0;
    *words += is_next;
    return is_next;
}

static effect_set take_effect(char ***words)
{
    for (size_t i = 0; i < G_N_ELEMENTS(effect_words); i++) {
        if (take(words, effect_words[i]))
            return EFFECT(i);
    }
    return 0;
}

static bool read_number(const char *text, int64_t *number)
{
    gint64 parsed = *number;
    bool is_read = !*text || g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &parsed, NULL);
    *number = parsed;
    return is_read;
}

/* `3`, `1..4`, `1000..` or `not 0` */
static bool take_range(char ***words, struct range *range)
{
    bool is_negated = take(words, "not");
    if (!**words)
        return false;
    g_auto(GStrv) ends = g_strsplit(**words, "..", 2);
    *range = any_value;
    if (!read_number(ends[0], &range->low) || !read_number(ends[ends[1] ? 1 : 0], &range->high) ||
        range->low > range->high || (is_negated && ends[1]))
        return false;
    *range = is_negated ? range_without(range->low) : *range;
    ++*words;
    return true;
}

static bool is_path(const char *word)
{
    static GRegex *pattern;
    if (!pattern)
        pattern = g_regex_new(
            "^(\\$([1-9][0-9]{0,2}\\.\\.\\.$|last$|block$|[1-9][0-9]{0,2}(?![0-9]))|@[\\w%]+(@[\\w%]+)?)"
            "(\\.[\\w%]*[\\w]|\\*|\\[(-?[0-9]+)?\\]|\\+(-?[0-9]+|\\?))*$",
            0, 0, NULL);
    return word && g_regex_match(pattern, word, 0, NULL);
}

static const char *take_path(struct arena *arena, char ***words)
{
    return is_path(**words) ? arena_string(arena, *(*words)++) : NULL;
}

static bool take_condition(char ***words, struct clause *clause)
{
    if (take(words, "result"))
        return take(words, "is") && take_range(words, &clause->result);
    guint64 argument = 0;
    if (!**words || ***words != '$' ||
        !g_ascii_string_to_unsigned(**words + 1, 10, 1, UINT8_MAX, &argument, NULL))
        return false;
    ++*words;
    clause->guard = (uint32_t)argument;
    return take(words, "is") && take_range(words, &clause->guard_range);
}

static bool take_clause(struct arena *arena, char ***words, struct clause *clause)
{
    *clause = clause_of(0, NULL);
    clause->is_certain = !take(words, "may");
    for (effect_set kind; (kind = take_effect(words));)
        clause->kinds |= kind;
    if (!clause->kinds)
        return false;
    clause->object = take_path(arena, words);
    if (take(words, "in")) {
        clause->holder = take(words, "result") ? "result" : take_path(arena, words);
        if (!clause->holder)
            return false;
    }
    if (take(words, "=") && !take_range(words, &clause->value))
        return false;
    while (take(words, "if")) {
        if (!take_condition(words, clause))
            return false;
    }
    clause->is_exception = !clause->guard && take(words, "unless");
    return (!clause->is_exception || (take_condition(words, clause) && clause->guard)) && !**words;
}

struct summary *summary_parse(struct arena *arena, const char *text, GError **error)
{
    struct summary *summary = summary_new(arena);
    g_auto(GStrv) sentences = g_strsplit(text, ";", -1);
    for (char **sentence = sentences; *sentence; sentence++) {
        g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(1, NULL, TRUE);
        g_auto(GStrv) pieces = g_strsplit_set(g_strstrip(*sentence), " \t\r\n", -1);
        for (char **piece = pieces; *piece; piece++) {
            if (**piece)
                g_ptr_array_add(words, *piece);
        }
        char **next = (char **)words->pdata;
        struct clause clause;
        if (words->len == 0)
            continue;
        if (!take_clause(arena, &next, &clause)) {
            g_set_error(
                error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "'%s' is not understood at %s%s%s; write effects such as 'read $1; block', or 'lock $1 if result is 0'",
                *sentence, *next ? "'" : "", *next ? *next : "its end", *next ? "'" : "");
            return NULL;
        }
        summary_add(arena, summary, clause);
    }
    return summary;
}

static void append_range(GString *text, const char *opening, struct range range)
{
    if (range_is_any(range))
        return;
    g_string_append(text, opening);
    if (range.has_gap && range.low == INT64_MIN && range.high == INT64_MAX)
        g_string_append_printf(text, "not %" PRId64, range.gap);
    else if (range.low != INT64_MIN || range_is_exact(range))
        g_string_append_printf(text, "%" PRId64, range.low);
    if (range_is_exact(range) || (range.low == INT64_MIN && range.high == INT64_MAX))
        return;
    g_string_append(text, "..");
    if (range.high != INT64_MAX)
        g_string_append_printf(text, "%" PRId64, range.high);
}

char *summary_text(const struct summary *summary)
{
    GString *text = g_string_new(NULL);
    FOR_EACH(const struct clause *, clause, summary->clauses) {
        g_string_append_printf(text, "%s%s", clause_at > 0 ? ";" : "", clause->is_certain ? "" : " may");
        for (size_t i = 0; i < G_N_ELEMENTS(effect_words); i++) {
            if (clause->kinds & EFFECT(i))
                g_string_append_printf(text, " %s", effect_words[i]);
        }
        if (clause->object)
            g_string_append_printf(text, " %s", clause->object);
        if (clause->holder)
            g_string_append_printf(text, " in %s", clause->holder);
        append_range(text, " = ", clause->value);
        append_range(text, " if result is ", clause->result);
        g_autofree char *guard =
            g_strdup_printf(" %s $%u is ", clause->is_exception ? "unless" : "if", clause->guard);
        append_range(text, guard, clause->guard_range);
    }
    return g_strchug(g_string_free(text, FALSE));
}
