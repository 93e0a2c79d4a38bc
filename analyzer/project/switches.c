#include "project/switches.h"

#include "base/each.h"
#include "base/printable.h"
#include "lex/directives.h"
#include "lex/words.h"
#include "project/index.h"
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

static bool choose(const struct guess *guess, const char *header, const struct branch *otherwise)
{
    g_autofree char *name = best_alternative(guess, otherwise);
    if (!name || !flags_add(guess->flags, "-D", name))
        return false;
    if (guess->log)
        append_printable_line(guess->log, "added -D%s, to get past the #error in %s", name, header);
    return true;
}

/* Adds the macros that the branch tests. False unless it is sure to be off while none of them is defined. */
static bool is_off_by_default(const struct guess *guess, const struct branch *branch, GPtrArray *names)
{
    struct span rest = branch->opening.rest;
    for (struct span word; next_word(&rest, &word);) {
        if (word_is(word, "defined") || strchr("()|&", word.source->text[word.begin]))
            continue;
        char *name = span_text(word);
        g_ptr_array_add(names, name);
        if (!word_is_name(word) || name[0] == '_' || flags_settle_macro(guess->flags, name))
            return false;
    }
    return !word_is(branch->opening.name, "ifndef");
}

static bool is_fallback(const struct guess *guess, const struct branch *branch, GPtrArray *names)
{
    bool is_left = word_is(branch->opening.name, "else");
    for (const struct branch *test = branch->previous; is_left && test; test = test->previous)
        is_left = is_off_by_default(guess, test, names);
    return is_left;
}

/* What stands around the choice may only let the user override it. */
static bool is_reached_by_default(const struct guess *guess, const struct branch *branch)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    while ((branch = real_branch(branch->parent))) {
        if (!word_is(branch->opening.name, "ifndef") && !is_fallback(guess, branch, names))
            return false;
    }
    return true;
}

static bool defines_any(const GPtrArray *files, const GPtrArray *names)
{
    FOR_EACH(const char *, name, names) {
        FOR_EACH(const struct indexed_file *, file, files) {
            if (outline_has_record(file->outline, key_of_name(name), 1U << RECORD_MACRO))
                return true;
        }
    }
    return false;
}

static void choose_ahead(const struct guess *guess, const GPtrArray *files, const char *header,
                         GPtrArray *premises)
{
    g_autoptr(Source) source = disk_read(projects_disk(guess->projects), header, NULL);
    if (!source)
        return;
    struct arena *arena = arena_new();
    const struct directive_tree *tree = directive_tree_of(arena, source);
    FOR_EACH(const struct directive *, line, tree->directives) {
        if (!word_is(line->name, "error") || !line->branch || !branch_ends_choice(line->branch))
            continue;
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        if (is_fallback(guess, line->branch, names) && is_reached_by_default(guess, line->branch) &&
            !defines_any(files, names) && choose(guess, header, line->branch))
            g_ptr_array_extend_and_steal(premises, g_steal_pointer(&names));
    }
    arena_free(arena);
}

GPtrArray *guess_switches_ahead(const struct guess *guess, const GPtrArray *files)
{
    GPtrArray *premises = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH(const struct indexed_file *, file, files) {
        if (outline_has_record(file->outline, 0, 1U << RECORD_CHOICE))
            choose_ahead(guess, files, file->path, premises);
    }
    return premises;
}

bool guess_switch_past_error(const struct guess *guess, const char *header, uint32_t offset)
{
    g_autoptr(Source) source = disk_read(projects_disk(guess->projects), header, NULL);
    struct arena *arena = arena_new();
    const struct branch *branch = source ? branch_at(directive_tree_of(arena, source), offset) : NULL;
    /* Only a choice is guessed. A lone `#ifndef X` asks for a value that only the user knows. */
    bool has_chosen = branch && branch_ends_choice(branch) && choose(guess, header, branch);
    arena_free(arena);
    return has_chosen;
}
