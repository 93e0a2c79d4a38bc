#include "refactor/include.h"

#include <string.h>

/* Where an #include can follow: the last such line that is in force at `user`, or else a header's guard. */
struct include_place {
    struct span system, any, guard;
    bool is_present;
};

static struct include_place find_include_place(struct span user, const char *header)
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
        place.is_present |= g_str_has_prefix(operand.source->text + operand.begin, header);
    }
    return place;
}

void draft_include(struct draft *draft, struct span user, const char *header)
{
    struct include_place place = find_include_place(user, header);
    bool is_system = *header == '<';
    struct span group = is_system ? place.system : place.any;
    struct span line = group.source ? group : place.any;
    line = line.source ? line : place.guard;
    for (guint i = 0; i < draft->edits->len; i++)
        place.is_present |= g_array_index(draft->edits, struct edit, i).file == user.source->path &&
                            strstr(g_array_index(draft->edits, struct edit, i).text, header);
    if (place.is_present)
        return;
    draft->commutes = false;
    if (!line.source) {
        struct span first = peek_word(text_from(user.source, source_line(user.source, 1).begin));
        draft_replace(draft, start_of(first), arena_printf(draft->arena, "#include %s\n\n", header));
        return;
    }
    struct span tail = line_tail(trimmed(line));
    draft_replace(draft, end_of(tail.source ? tail : line),
                  arena_printf(draft->arena, "\n%s#include %s", group.source ? "" : "\n", header));
}

static const char *standard_header_of(struct span name)
{
    if (word_is_among(name, "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t "
                            "uintptr_t intmax_t uintmax_t"))
        return "<stdint.h>";
    if (word_is_among(name, "size_t ptrdiff_t"))
        return "<stddef.h>";
    if (word_is(name, "bool"))
        return "<stdbool.h>";
    return word_is(name, "FILE") ? "<stdio.h>" : NULL;
}

/* The operands of the #include lines, with their quotes or brackets. */
static GPtrArray *includes_in(struct arena *arena, struct span text)
{
    GPtrArray *headers = arena_list(arena);
    FOR_EACH_WORD(word, text) {
        struct span name = word_is(word, "#") ? word_after(word) : (struct span){0};
        struct span operand = word_is(name, "include") ? word_after(name) : (struct span){0};
        if (word_is(operand, "<"))
            operand = span_join(operand, find_sign(text_from(operand.source, operand.end), ">"));
        if (operand.end - operand.begin > 2 && !word_is_name(operand))
            g_ptr_array_add(headers, (void *)text_of(arena, operand));
    }
    return headers;
}

struct reach {
    struct draft *draft;
    const char *name;
    GHashTable *seen; /* paths */
};

static bool is_path_of(const char *path, const char *header)
{
    g_autofree char *inner = g_strndup(header + 1, strlen(header) - 2);
    const char *last_step_up = g_strrstr(inner, "./");
    g_autofree char *suffix = g_strconcat("/", last_step_up ? last_step_up + 2 : inner, NULL);
    return g_str_has_suffix(path, suffix);
}

/* Whether the header, or one that it includes, holds the name. */
static bool brings_name(struct reach *reach, const char *header)
{
    FOR_EACH(const char *, path, reach->draft->unit->inputs) {
        if (!is_path_of(path, header) || !g_hash_table_add(reach->seen, (void *)path))
            continue;
        g_autoptr(Source) source = source_read(path, NULL, NULL);
        if (has_word(text_from(source, 0), reach->name))
            return true;
        const GPtrArray *headers = includes_in(reach->draft->arena, text_from(source, 0));
        FOR_EACH(const char *, next, headers) {
            if (brings_name(reach, next))
                return true;
        }
    }
    return false;
}

/* The first #include ahead of the place that brings the name, or NULL. */
static const char *provider_before(struct reach *reach, struct span place)
{
    const GPtrArray *headers = includes_in(reach->draft->arena, (struct span){place.source, 0, place.begin});
    FOR_EACH(const char *, header, headers) {
        if (brings_name(reach, header))
            return header;
    }
    return NULL;
}

bool draft_include_for(struct draft *draft, struct span user, struct span name)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    struct reach reach = {draft, text_of(draft->arena, name), seen};
    g_hash_table_add(seen, user.source->path);
    if (has_word((struct span){user.source, 0, user.end}, reach.name) || provider_before(&reach, user))
        return true;
    const char *header = standard_header_of(name);
    header = header ? header : provider_before(&reach, name);
    g_autofree char *here = g_path_get_dirname(name.source->path);
    g_autofree char *there = g_path_get_dirname(user.source->path);
    /* A path in quotes may mean another file in another folder. */
    if (!header || (*header == '"' && !g_str_equal(here, there)))
        return false;
    draft_include(draft, user, header);
    return true;
}
