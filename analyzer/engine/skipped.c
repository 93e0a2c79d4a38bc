/* No front end sees such code, so it is found in the text: a begin macro outside every parsed function. */
#include "engine/skipped.h"

#include "base/each.h"
#include "lex/directives.h"
#include "lex/words.h"
#include "syntax/macro_names.h"

#include <string.h>

struct scan {
    const struct unit *unit;
    struct report *report;
    unsigned depth;      /* of conditionals */
    unsigned dead_depth; /* that of the outermost open `#if 0`, or 0 */
    uint32_t earliest;   /* where the next coroutine's name can stand */
    struct span opening; /* a possible begin macro that no suspension has followed yet */
};

static void follow_directive(struct scan *scan, struct span rest)
{
    struct span name = {0};
    next_word(&rest, &name);
    if (word_is(name, "if") || word_is(name, "ifdef") || word_is(name, "ifndef")) {
        scan->depth++;
        if (scan->dead_depth == 0 && word_is(name, "if") && word_is(peek_word(rest), "0"))
            scan->dead_depth = scan->depth;
    } else if (word_is(name, "else") || word_is(name, "elif") || word_is(name, "endif")) {
        if (scan->dead_depth == scan->depth)
            scan->dead_depth = 0;
        scan->depth -= word_is(name, "endif") && scan->depth > 0;
    }
}

/* Code that failed to parse is outside every function too, and is reported as incomplete. */
static bool has_problem_before(const struct scan *scan, struct span opening)
{
    FOR_EACH(const struct problem *, problem, scan->unit->problems) {
        struct span at = problem->span;
        if (!at.source || (problem->kind != PROBLEM_MISSING_HEADER && at.begin >= scan->earliest &&
                           at.begin <= opening.end && g_str_equal(at.source->path, opening.source->path)))
            return true;
    }
    return false;
}

static void add_entry(struct scan *scan, struct span opening)
{
    const struct source *source = opening.source;
    if (!has_problem_before(scan, opening))
        report_add_skipped(scan->report,
                           (struct skipped){source->path, source_position(source, opening.begin).line,
                                            source_position(source, scan->earliest).line});
    scan->earliest = opening.end;
    scan->opening = (struct span){0};
}

static void look_at_name(struct scan *scan, struct span word)
{
    g_autofree char *name = span_text(word);
    if (is_known_begin_name(name))
        add_entry(scan, word);
    else if (may_be_begin_name(name))
        scan->opening = word;
    else if (scan->opening.source && may_suspend_after(scan->opening, name))
        add_entry(scan, scan->opening);
}

static bool may_open_conditional(struct span text)
{
    return text.source && text.begin < text.end &&
           memmem(text.source->text + text.begin, text.end - text.begin, "if", strlen("if"));
}

static void scan_text(struct scan *scan, struct span text)
{
    scan->earliest = text.begin;
    scan->opening = (struct span){0};
    if (scan->depth == 0 && !may_open_conditional(text))
        return;
    for (struct span word; next_word(&text, &word);) {
        if (word_is(word, "#")) {
            follow_directive(scan, text);
            take_directive(&text, word);
        } else if (scan->depth > 0 && scan->dead_depth == 0 && word_is_name(word)) {
            struct span next = peek_word(text);
            if (word_is(next, "(") || word_is(next, ";"))
                look_at_name(scan, word);
        }
    }
}

void list_skipped(const struct unit *unit, struct report *report)
{
    struct scan scan = {.unit = unit, .report = report};
    struct span rest = text_from(unit->source, 0);
    FOR_EACH(const struct function *, function, unit->functions) {
        struct span extent = function->extent;
        if (!rest.source || !extent.source || extent.end <= rest.begin ||
            !g_str_equal(extent.source->path, rest.source->path))
            continue;
        scan_text(&scan, (struct span){rest.source, rest.begin, extent.begin});
        rest.begin = extent.end;
    }
    scan_text(&scan, rest);
}
