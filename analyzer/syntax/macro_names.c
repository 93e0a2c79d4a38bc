#include "syntax/macro_names.h"

#include "lex/words.h"

#include <string.h>

/* Without their header, the libraries' macros look like calls. */
static const char *const begin_names[] = {
    "PT_BEGIN",          "PROCESS_BEGIN",
    "PSOCK_BEGIN",       "RF_BEGIN",
    "crBegin",           "crBeginState",
    "crSTART",           "scrBegin",
    "ccrBegin",          "beedef",
    "cco_async",         "async_begin",
    "pt_begin",          "pt_resume",
    "ASYNC_BEGIN",       "reenter",
    "CORO_BEGIN_CODE",   "COROUTINE_BEGIN",
    "COROUTINE_LOOP",    "BOOST_ASIO_CORO_REENTER",
    "ASIO_CORO_REENTER", NULL,
};
static const char *const telling_parts[] = {"yield", "await", "_until", "coroutine", NULL};
static const char *const opening_verbs[] = {"begin", "start", "enter", "resume", NULL};
static const char *const pausing_verbs[] = {"wait", "sleep", "pause", "delay", "suspend", "return", NULL};

bool is_known_begin_name(const char *name)
{
    return g_strv_contains(begin_names, name);
}

static bool has_part(const char *name, const char *const *parts)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (; *parts; parts++) {
        if (strstr(lower, *parts))
            return true;
    }
    return false;
}

bool may_be_begin_name(const char *name)
{
    return g_str_has_suffix(name, "BEGIN") || g_str_has_suffix(name, "_START") ||
           (strchr(name, '_') && (g_str_has_suffix(name, "Begin") || g_str_has_suffix(name, "_begin")));
}

bool may_suspend_after(struct span begin, const char *name)
{
    g_autofree char *first = span_text(begin);
    const char *underscore = strchr(first, '_');
    return (!underscore || strncmp(first, name, (size_t)(underscore - first) + 1) == 0) &&
           (has_part(name, telling_parts) || (underscore && has_part(name, pausing_verbs)));
}

bool is_telling_name(struct span word, struct span next)
{
    g_autofree char *name = span_text(word);
    if (g_str_equal(name, "POLL_PENDING") || g_str_equal(name, "POLL_READY") || g_str_equal(name, "SUSPEND"))
        return true;
    if (is_known_begin_name(name) || (g_str_has_suffix(name, "_BEGIN") && word_is(next, "(")))
        return true;
    return has_part(name, telling_parts) &&
           (word_is(next, "(") || (word_is(next, ";") && g_ascii_isupper(name[0])));
}

static bool has_verb(const char *text, const char *const *verbs)
{
    for (; *verbs; verbs++) {
        if (g_ascii_strncasecmp(text, *verbs, strlen(*verbs)) == 0)
            return true;
    }
    return false;
}

/* NULL unless the name is written like FAMILY_VERB. */
static const char *end_of_family(const char *name)
{
    const char *underscore = strchr(name, '_');
    return underscore && g_ascii_isupper(name[0]) && g_ascii_isupper(underscore[1]) ? underscore : NULL;
}

bool is_pausing_name(const char *name)
{
    const char *underscore = end_of_family(name);
    return underscore && has_verb(underscore + 1, pausing_verbs);
}

bool pauses_what_was_opened(struct span word, GHashTable *opened)
{
    g_autofree char *name = span_text(word);
    const char *underscore = end_of_family(name);
    if (!underscore)
        return false;
    g_autofree char *family = g_strndup(name, (size_t)(underscore - name));
    if (is_pausing_name(name))
        return g_hash_table_contains(opened, family);
    if (has_verb(underscore + 1, opening_verbs))
        g_hash_table_add(opened, g_steal_pointer(&family));
    return false;
}
