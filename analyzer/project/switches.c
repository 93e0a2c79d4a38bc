#include "project/switches.h"

#include "base/printable.h"
#include "lex/directives.h"
#include "lex/words.h"
#include "project/ports.h"

#include <string.h>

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
static char *best_alternative(const struct guess *guess, const struct branch *otherwise)
{
    const char *root = project_root(guess->projects, guess->path);
    g_auto(GStrv) path_words = name_words(guess->path + strlen(root));
    char *best = NULL;
    int best_score = 0;
    for (const struct branch *branch = otherwise->previous; branch; branch = branch->previous) {
        g_autofree char *name = tested_macro(&branch->opening);
        if (!name || flags_settle_macro(guess->flags, name))
            continue;
        g_auto(GStrv) words = name_words(name);
        int score = 4 * words_in_common(words, path_words) + (int)host_preference(words);
        if (!best || score >= best_score) {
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
    struct arena *arena = arena_new();
    const struct branch *branch = source ? branch_at(directive_tree_of(arena, source), offset) : NULL;
    /* Only a choice is guessed. A lone `#ifndef X` asks for a value that only the user knows. */
    bool is_choice =
        branch && word_is(branch->opening.name, "else") && branch->previous && branch->previous->previous;
    g_autofree char *name = is_choice ? best_alternative(guess, branch) : NULL;
    arena_free(arena);
    if (!name || !flags_add(guess->flags, "-D", name))
        return false;
    if (guess->log)
        append_printable_line(guess->log, "added -D%s, to get past the #error in %s", name, header);
    return true;
}
