#include "flags/switches.h"

#include "base/printable.h"
#include "flags/ports.h"
#include "lex/directives.h"
#include "lex/words.h"

#include <string.h>

static const char implementation_suffix[] = "_IMPLEMENTATION";

static guint innermost_block(const GArray *branches)
{
    guint start = branches->len;
    while (start > 0 && !directive_opens_block(&g_array_index(branches, struct directive, --start)))
        continue;
    return start;
}

/* The #if, #elif and #else lines of the innermost block around `offset`, up to there. */
static GArray *branches_before(const struct source *source, uint32_t offset)
{
    GArray *open = g_array_new(FALSE, FALSE, sizeof(struct directive));
    struct span text = text_from(source, 0);
    for (struct directive line; next_directive(&text, &line) && line.whole.end < offset;) {
        if (directive_opens_block(&line) || word_is(line.name, "elif") || word_is(line.name, "else"))
            g_array_append_val(open, line);
        else if (word_is(line.name, "endif"))
            g_array_set_size(open, innermost_block(open));
    }
    return g_array_remove_range(open, 0, innermost_block(open));
}

/* The macro in `X`, `defined(X)` or `X || ...`, unless it is one of the compiler's. */
static char *tested_macro(const struct directive *branch)
{
    struct span rest = branch->rest;
    struct span word = {0};
    while (next_word(&rest, &word) && (word_is(word, "(") || word_is(word, "defined")))
        continue;
    g_autofree char *name = span_text(word);
    bool is_plain = word_is_name(word) && name[0] != '_' && !word_is(branch->name, "ifndef");
    while (next_word(&rest, &word) && !word_is(word, "|"))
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
        g_autofree char *name = tested_macro(&g_array_index(branches, struct directive, i));
        if (!name || flags_settle_macro(guess->flags, name))
            continue;
        g_auto(GStrv) words = name_words(name);
        int score = 4 * words_in_common(words, path_words) + (int)host_preference(words);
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
    /* Only a choice is guessed. A lone `#ifndef X` asks for a value that only the user knows. */
    if (!branches || branches->len < 3 ||
        !word_is(g_array_index(branches, struct directive, branches->len - 1).name, "else"))
        return false;
    g_autofree char *name = best_alternative(guess, branches);
    if (!name || !flags_add(guess->flags, "-D", name))
        return false;
    if (guess->log)
        append_printable_line(guess->log, "added -D%s, to get past the #error in %s", name, header);
    return true;
}

void guess_implementation_switch(const struct guess *guess)
{
    g_autoptr(Source) source = disk_read(projects_disk(guess->projects), guess->path, NULL);
    if (!source || !strstr(source->text, implementation_suffix))
        return;
    struct span text = text_from(source, 0);
    for (struct directive line; next_directive(&text, &line);) {
        g_autofree char *name = directive_opens_block(&line) ? tested_macro(&line) : NULL;
        if (name && g_str_has_suffix(name, implementation_suffix) &&
            !flags_settle_macro(guess->flags, name) && flags_add(guess->flags, "-D", name) && guess->log)
            append_printable_line(guess->log, "added -D%s, to read the library's code", name);
    }
}
