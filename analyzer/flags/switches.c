#include "flags/switches.h"

#include "flags/directives.h"
#include "flags/ports.h"
#include "syntax/words.h"

#include <string.h>

/* The #if, #elif and #else lines of the innermost block around `offset`, up to there. */
static GArray *branches_before(const struct source *source, uint32_t offset)
{
    GArray *open = g_array_new(FALSE, FALSE, sizeof(struct directive));
    struct span text = text_from(source, 0);
    guint start = 0;
    for (struct directive directive; next_directive(&text, &directive) && directive.whole.end < offset;) {
        if (directive_opens_block(&directive) || word_is(directive.name, "elif") ||
            word_is(directive.name, "else"))
            g_array_append_val(open, directive);
        start = open->len;
        while (start > 0 && !directive_opens_block(&g_array_index(open, struct directive, --start)))
            continue;
        if (word_is(directive.name, "endif"))
            g_array_set_size(open, start);
    }
    start = open->len;
    while (start > 0 && !directive_opens_block(&g_array_index(open, struct directive, --start)))
        continue;
    return g_array_remove_range(open, 0, start);
}

/* The macro in `X`, `defined(X)` or `X || ...`, after a `!` if `negated`. The compiler's own are not for us.
 */
static char *tested_macro(const struct directive *branch, bool negated)
{
    bool has_not = word_is(branch->name, "ifndef");
    struct span rest = branch->rest;
    struct span word = {0};
    while (next_word(&rest, &word) && (word_is(word, "!") || word_is(word, "(") || word_is(word, "defined")))
        has_not ^= word_is(word, "!");
    g_autofree char *name = span_text(word);
    bool is_plain = word_is_name(word) && name[0] != '_' && has_not == negated;
    while (next_word(&rest, &word) && !word_is(word, "|") && !(negated && word_is(word, "&")))
        is_plain &= word_is(word, ")");
    return is_plain ? g_steal_pointer(&name) : NULL;
}

/* Of the alternatives before an #else: one that the file's path speaks of, then the host's, then the first.
 */
static char *best_alternative(const struct guess *guess, const GArray *branches)
{
    const char *root = project_root(guess->projects, guess->path);
    g_auto(GStrv) path_words = name_words(guess->path + strlen(root));
    char *best = NULL;
    int best_score = 0;
    for (guint i = 0; i + 1 < branches->len; i++) {
        g_autofree char *name = tested_macro(&g_array_index(branches, struct directive, i), false);
        if (!name)
            continue;
        g_auto(GStrv) words = name_words(name);
        int score = 4 * words_in_common(words, path_words) + host_preference(words);
        if (!best || score > best_score) {
            g_free(best);
            best = g_steal_pointer(&name);
            best_score = score;
        }
    }
    return best;
}

bool guess_switch_past_error(const struct guess *guess, const char *header, uint32_t offset)
{
    g_autoptr(Source) source = disk_read(projects_disk(guess->projects), header, NULL);
    g_autoptr(GArray) branches = source ? branches_before(source, offset) : NULL;
    if (!branches || branches->len == 0)
        return false;
    const struct directive *last = &g_array_index(branches, struct directive, branches->len - 1);
    g_autofree char *name =
        word_is(last->name, "else") ? best_alternative(guess, branches) : tested_macro(last, true);
    if (!name || !flags_add(guess->flags, "-D", name))
        return false;
    if (guess->log)
        g_string_append_printf(guess->log, "added -D%s, to get past the #error in %s\n", name, header);
    return true;
}
