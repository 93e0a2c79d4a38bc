#include "lex/traits.h"

#include "lex/macro_families.h"
#include "lex/words.h"

#include <string.h>

/* Brackets stand for themselves on the stack, and these for those of a switch. */
enum { SWITCH_CONDITION = 'c', SWITCH_BODY = 'b' };

struct reading {
    const struct passage *text;
    bool is_macro;
    GString *open;
    guint condition_end;  /* where the condition of the last switch closed */
    guint questions;      /* each ? that still waits for its colon */
    guint label_end;      /* the colon of the last case */
    bool has_open_switch; /* whose body has not begun */
    bool has_first_label, has_label, takes_address, has_test, returns, has_store;
    bool saves_context, restores_context;
    unsigned traits;
    struct span own_label;
};

static char innermost(const struct reading *reading)
{
    return reading->open->len > 0 ? reading->open->str[reading->open->len - 1] : '\0';
}

static bool is_assignment(const struct passage *text, guint at)
{
    return passage_byte(text, at) == '=' && passage_byte(text, at + 1) != '=' &&
           !strchr("=!<>", passage_byte(text, at - 1));
}

static guint after_brackets(const struct passage *text, guint at)
{
    while (passage_byte(text, at) == '(')
        at++;
    return at;
}

static guint end_of_case(const struct passage *text, guint at)
{
    while (at < text->count && !strchr(":;", passage_byte(text, at)))
        at += passage_byte(text, at + 1) == ':' && passage_byte(text, at + 2) == ':' ? 3 : 1;
    return at;
}

/* `state = N; return; case N:`, or `case N: state = N; while (...)`. An entry of a table does neither. */
static bool saves_own_label(const struct reading *reading, guint label)
{
    const struct passage *text = reading->text;
    guint value = after_brackets(text, label + 1);
    for (guint i = value; i < reading->label_end && reading->is_macro; i++) {
        if (passage_word_is(text, i, "__LINE__") || passage_word_is(text, i, "__COUNTER__"))
            return true;
    }
    for (guint i = label; value < text->count && i-- > 0;) {
        if (passage_word_is(text, i, "case") || passage_word_is(text, i, "switch"))
            break;
        if (words_match(text->words[i], text->words[value]) &&
            (reading->is_macro || is_assignment(text, i - 1)))
            return true;
    }
    guint store = reading->label_end;
    while (store < text->count && passage_byte(text, store) != ';' && !is_assignment(text, store))
        store++;
    guint stored = after_brackets(text, store + 1);
    guint next = stored;
    while (next < text->count && passage_byte(text, next++) != ';')
        continue;
    return is_assignment(text, store) && stored < text->count &&
           words_match(text->words[stored], text->words[value]) &&
           (passage_word_is(text, next, "while") || passage_word_is(text, next, "if"));
}

/* `case CODE: return "name";` or `case CODE: name = "name"; break;`, as the whole of a macro. */
static bool is_table_entry(const struct reading *reading, guint label)
{
    const struct passage *text = reading->text;
    if (!reading->is_macro || label > 0 || saves_own_label(reading, label))
        return false;
    bool has_store = false;
    for (guint i = reading->label_end; i < text->count; i++) {
        if (passage_word_is(text, i, "if") || passage_word_is(text, i, "while"))
            return false;
        if (passage_word_is(text, i, "break") || (passage_word_is(text, i, "return") && !has_store))
            return true;
        has_store |= is_assignment(text, i);
    }
    return false;
}

static void read_case(struct reading *reading, guint at)
{
    const struct passage *text = reading->text;
    /* Prose, as in the comments of assembly code. */
    if (at + 2 < text->count && word_is_name(text->words[at + 1]) && word_is_name(text->words[at + 2]))
        return;
    reading->label_end = end_of_case(text, at);
    guint statement = reading->label_end + 1;
    if (passage_word_is(text, statement + (passage_byte(text, statement) == '{'), "goto"))
        reading->traits |= reading->is_macro ? TRAIT_MAY_LABEL : TRAIT_MAY_DISPATCH;
    bool is_nested = innermost(reading) != SWITCH_BODY;
    bool follows_switch = passage_byte(text, at - 1) == ')' && at - 1 == reading->condition_end;
    reading->has_first_label |= follows_switch || !is_nested;
    if (follows_switch || (!is_nested && strchr("{};:", passage_byte(text, at - 1))) ||
        is_table_entry(reading, at))
        return;
    reading->traits |= TRAIT_MAY_LABEL;
    if ((is_nested || reading->is_macro) && !reading->own_label.source && saves_own_label(reading, at)) {
        reading->traits |= TRAIT_SUSPENDS;
        reading->own_label = text->words[at];
    }
}

static void read_name(struct reading *reading, guint at)
{
    const struct passage *text = reading->text;
    if (passage_word_is(text, at, "case")) {
        read_case(reading, at);
    } else if (passage_word_is(text, at, "default")) {
        reading->label_end = at + 1;
        reading->has_first_label |= innermost(reading) == SWITCH_BODY;
    } else if (passage_word_is(text, at, "switch")) {
        /* Test frameworks begin their checks with `switch (0)`, which can resume nothing. */
        bool can_choose = !g_ascii_isdigit(passage_byte(text, at + 2)) || passage_byte(text, at + 3) != ')';
        reading->traits |= can_choose ? TRAIT_HAS_SWITCH : 0;
        reading->has_open_switch |= can_choose;
    } else if (passage_word_is(text, at, "goto") && passage_byte(text, at + 1) == '*') {
        /* An interpreter's threaded dispatch has no test before it. */
        reading->traits |= reading->is_macro && reading->has_test ? TRAITS_OF_OPENER : TRAIT_MAY_DISPATCH;
    } else if (passage_byte(text, at + 1) == '(' &&
               text->words[at].end - text->words[at].begin >= strlen("setjmp")) {
        const char *end = text->words[at].source->text + text->words[at].end;
        reading->saves_context |= g_str_has_prefix(end - strlen("setjmp"), "setjmp");
        reading->restores_context |= g_str_has_prefix(end - strlen("ongjmp"), "ongjmp");
    }
    reading->has_test |= passage_word_is(text, at, "if");
    reading->returns |= passage_word_is(text, at, "return");
}

/* `name:`, `name##n:` or `PASTE(name, n):` at the start of a statement. */
static bool ends_label(const struct reading *reading, guint colon)
{
    const struct passage *text = reading->text;
    if (colon == 0 || colon == reading->label_end || innermost(reading) == '(' ||
        passage_byte(text, colon - 1) == ':' || passage_byte(text, colon + 1) == ':')
        return false;
    guint at = colon - 1;
    for (int depth = 0; at > 0 && (depth > 0 || passage_byte(text, at) == ')'); at--) {
        depth += (passage_byte(text, at) == ')') - (passage_byte(text, at) == '(');
        /* `Name(type value) : member(value)` is a constructor. */
        if (word_is_name(text->words[at]) && word_is_name(text->words[at - 1]))
            return false;
    }
    while (at >= 3 && passage_byte(text, at - 1) == '#')
        at -= 3;
    return word_is_name(text->words[at]) && passage_starts_statement(text, at) &&
           !passage_word_is(text, at, "public") && !passage_word_is(text, at, "private") &&
           !passage_word_is(text, at, "protected");
}

static void read_sign(struct reading *reading, guint at)
{
    const struct passage *text = reading->text;
    char sign = passage_byte(text, at);
    if (sign == '(') {
        g_string_append_c(reading->open, passage_word_is(text, at - 1, "switch") ? SWITCH_CONDITION : '(');
    } else if (sign == '{') {
        bool is_switch_body = at > 0 && at - 1 == reading->condition_end;
        g_string_append_c(reading->open, is_switch_body ? SWITCH_BODY : '{');
        reading->has_open_switch &= !is_switch_body;
    } else if (sign == ')' || sign == '}') {
        if (innermost(reading) == SWITCH_CONDITION)
            reading->condition_end = at;
        g_string_truncate(reading->open, reading->open->len - (reading->open->len > 0));
    } else if (sign == '#' && passage_byte(text, at + 1) == '#' && passage_byte(text, at - 1) != ',') {
        reading->traits |= TRAIT_PASTES;
    } else if (sign == '?') {
        reading->questions++;
    } else if (sign == ':' && reading->questions > 0) {
        reading->questions--;
    } else if (sign == ':') {
        reading->has_label |= ends_label(reading, at);
    } else if (sign == '&' && passage_byte(text, at + 1) == '&') {
        reading->takes_address |= strchr("=(,", passage_byte(text, at - 1)) ||
                                  (passage_byte(text, at - 1) == ')' && passage_byte(text, at - 2) == '*');
    }
    reading->has_store |= is_assignment(text, at);
}

static struct reading read_words(const struct passage *text, bool is_macro, GString *open)
{
    struct reading reading = {text, is_macro, open, .condition_end = G_MAXUINT, .label_end = G_MAXUINT};
    for (guint i = 0; i < text->count; i++) {
        if (is_name_byte(passage_byte(text, i)))
            read_name(&reading, i);
        else
            read_sign(&reading, i);
    }
    return reading;
}

unsigned traits_of_macro(const struct passage *body)
{
    /* Most macros are a number. */
    if (body->count < 2)
        return 0;
    g_autoptr(GString) open = g_string_new(NULL);
    struct reading reading = read_words(body, true, open);
    unsigned traits = reading.traits;
    if (reading.has_open_switch || strchr(open->str, SWITCH_BODY))
        traits |= reading.has_first_label ? TRAITS_OF_OPENER : TRAIT_MAY_DISPATCH;
    if (reading.has_label || (reading.saves_context && reading.returns))
        traits |= TRAIT_MAY_LABEL;
    if (reading.has_label &&
        (reading.takes_address || (reading.has_store && reading.returns && !reading.has_test)))
        traits |= TRAIT_SUSPENDS;
    return reading.restores_context && reading.has_test ? traits | TRAIT_MAY_DISPATCH : traits;
}

unsigned traits_of_code(const struct passage *code, struct span *own_label)
{
    g_autoptr(GString) open = g_string_new(NULL);
    struct reading reading = read_words(code, false, open);
    /* Where the branches of an #if each open a bracket, every later label looks nested. */
    if (own_label && open->len == 0)
        *own_label = reading.own_label;
    bool may_dispatch = (reading.saves_context && reading.restores_context) ||
                        find_macro_family(code, &(struct macro_family){0});
    return may_dispatch ? reading.traits | TRAIT_MAY_DISPATCH : reading.traits;
}

struct passage macro_passage(struct span body, GArray *words)
{
    g_array_set_size(words, 0);
    for (struct span word; next_word(&body, &word);)
        g_array_append_val(words, word);
    return (struct passage){(const struct span *)(void *)words->data, words->len, 0, SCOPE_FILE};
}

unsigned traits_completed(unsigned traits)
{
    return (traits & TRAIT_PASTES) && (traits & TRAIT_IS_PIECE) ? traits | TRAIT_MAY_DISPATCH : traits;
}

bool traits_need_parse(unsigned traits)
{
    return (traits & (TRAIT_MAY_DISPATCH | TRAIT_MAY_LABEL | TRAIT_MAY_DRIVE)) != 0;
}
