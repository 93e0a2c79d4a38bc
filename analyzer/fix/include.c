/* Adds an #include. */
#include "fix/draft.h"

#include <string.h>

/* Where an #include can follow: the last such line that is in force at `user`, or else a header's guard. */
struct include_place {
    struct span system, any, guard;
    bool is_present;
};

static struct include_place find_include_place(struct span user, const char *bracketed)
{
    struct include_place place = {0};
    struct span previous = {0};
    int depth = 0;
    FOR_EACH_WORD(word, ((struct span){user.source, source_line(user.source, 1).begin, user.begin})) {
        depth += bracket_step(word);
        if (!word_is(word, "#") || !starts_line(word) || depth > 0)
            continue;
        struct span name = word_after(word);
        struct span operand = word_after(name);
        bool is_guard =
            word_is(operand, "once") || (word_is(name, "define") && words_match(operand, previous));
        previous = operand;
        if ((!is_guard && !word_is(name, "include")) || !stays_in_branch(span_between(name, user)))
            continue;
        if (is_guard) {
            place.guard = place.guard.source ? place.guard : line_of(word);
            continue;
        }
        place.any = line_of(word);
        place.system = word_is(operand, "<") ? place.any : place.system;
        place.is_present |= g_str_has_prefix(operand.source->text + operand.begin, bracketed);
    }
    return place;
}

void draft_include(struct draft *draft, struct span user, const char *header)
{
    const char *bracketed = arena_printf(draft->arena, "<%s>", header);
    struct include_place place = find_include_place(user, bracketed);
    struct span line = place.system.source ? place.system : place.any;
    line = line.source ? line : place.guard;
    for (guint i = 0; i < draft->edits->len; i++)
        place.is_present |= g_array_index(draft->edits, struct edit, i).file == user.source->path &&
                            strstr(g_array_index(draft->edits, struct edit, i).text, bracketed);
    if (place.is_present)
        return;
    if (!line.source) {
        struct span first = peek_word(text_from(user.source, source_line(user.source, 1).begin));
        draft_replace(draft, start_of(first), arena_printf(draft->arena, "#include %s\n\n", bracketed));
        return;
    }
    struct span tail = line_tail(trimmed(line));
    draft_replace(draft, end_of(tail.source ? tail : line),
                  arena_printf(draft->arena, "\n%s#include %s", place.system.source ? "" : "\n", bracketed));
}
