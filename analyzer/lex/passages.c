#include "lex/passages.h"

#include "lex/words.h"

#include <string.h>

struct open_brackets {
    int curly; /* in a body */
    int round;
};

struct splitter {
    passage_visitor *visit;
    void *data;
    GArray *words;
    guint body;
    struct open_brackets open;
    GArray *depths; /* what was open at each #if, whose branches may each open the same bracket */
    guint next_branch;
    GString *scopes; /* an enum scope_kind for each that is open, and first the file's */
};

char passage_byte(const struct passage *passage, guint index)
{
    return index < passage->count ? passage->words[index].source->text[passage->words[index].begin] : '\0';
}

bool passage_word_is(const struct passage *passage, guint index, const char *text)
{
    return passage_byte(passage, index) == text[0] && word_is(passage->words[index], text);
}

bool passage_starts_statement(const struct passage *passage, guint index)
{
    char before = passage_byte(passage, index - 1);
    if (before == ':')
        return passage_byte(passage, index - 2) != ':';
    return before == '\0' || strchr(";{})", before) || passage_word_is(passage, index - 1, "else") ||
           passage_word_is(passage, index - 1, "do");
}

struct span passage_extent(const struct passage *passage)
{
    return span_join(passage->words[0], passage->words[passage->count - 1]);
}

static bool is_in_capitals(struct span word)
{
    for (uint32_t at = word.begin; at < word.end; at++) {
        if (g_ascii_islower(word.source->text[at]))
            return false;
    }
    return true;
}

/* Brackets follow these in a heading, and hold no parameters. */
static bool is_type_word(struct span word)
{
    static const char *const words[] = {"void",     "bool",   "char",     "int",      "long",
                                        "decltype", "typeof", "noexcept", "requires", "alignas"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (word_is(word, words[i]))
            return true;
    }
    return false;
}

bool passage_is_control_statement(const struct passage *passage)
{
    static const char *const words[] = {"if", "else", "while", "for", "do", "switch"};
    for (guint at = 0; at < passage->body; at++) {
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
            if (passage_word_is(passage, at, words[i]))
                return true;
        }
    }
    return false;
}

struct span passage_name(const struct passage *passage)
{
    struct span name = {0};
    if (passage_is_control_statement(passage))
        return name;
    int depth = 0;
    for (guint i = 0; i < passage->body; i++) {
        char sign = passage_byte(passage, i);
        struct span before = i > 0 ? passage->words[i - 1] : (struct span){0};
        if (sign == '(' && depth == 0 && word_is_name(before) && !is_type_word(before)) {
            bool wraps_name = i + 1 < passage->body && word_is_name(passage->words[i + 1]) &&
                              (is_in_capitals(before) || passage_byte(passage, i - 1) == '_');
            if (!wraps_name)
                return before;
            if (!name.source || passage_byte(passage, i - 1) != '_')
                name = is_type_word(passage->words[i + 1]) ? before : passage->words[i + 1];
        }
        depth += (sign == '(') - (sign == ')');
    }
    return name;
}

bool passage_is_method(const struct passage *passage, struct span name)
{
    for (guint i = 1; i < passage->body; i++) {
        if (passage->words[i].begin == name.begin && passage_byte(passage, i - 1) == ':')
            return true;
    }
    return passage->scope == SCOPE_CLASS;
}

static struct passage passage_so_far(const struct splitter *splitter)
{
    guint count = splitter->words->len;
    return (struct passage){(const struct span *)(void *)splitter->words->data, count,
                            MIN(splitter->body, count),
                            (enum scope_kind)splitter->scopes->str[splitter->scopes->len - 1]};
}

static void end_passage(struct splitter *splitter)
{
    struct passage passage = passage_so_far(splitter);
    if (passage.count > 0)
        splitter->visit(&passage, splitter->data);
    g_array_set_size(splitter->words, 0);
    splitter->body = G_MAXUINT;
    splitter->open.round = 0;
}

/* Whether the words so far open a namespace, a class or `extern "C"`, in which definitions may stand. */
static bool opens_scope(const struct splitter *splitter)
{
    static const char *const keywords[] = {"namespace", "class", "struct", "union"};
    struct passage head = passage_so_far(splitter);
    if (passage_byte(&head, head.count - 1) == '"')
        return true;
    guint keyword = head.count;
    for (guint i = 0; i < head.count; i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(keywords); k++)
            keyword = passage_word_is(&head, i, keywords[k]) ? i : keyword;
    }
    /* After the keyword, a bracket is a parameter list unless the name or the bases still follow it. */
    bool is_function = false;
    for (guint i = keyword + 1; i < head.count; i++) {
        char sign = passage_byte(&head, i);
        if (sign == ':' && passage_byte(&head, i + 1) != ':' && passage_byte(&head, i - 1) != ':')
            return passage_byte(&head, i - 1) != ')' && !is_function;
        is_function |=
            sign == '=' || (sign == '(' && i > keyword + 2) || (sign == ')' && i + 1 == head.count);
    }
    return keyword < head.count && !is_function;
}

static void add_word(struct splitter *splitter, struct span word)
{
    char sign = word.source->text[word.begin];
    /* As in `-> decltype(f(T{}))`, or a lambda that is an argument. */
    if (splitter->open.curly == 0 && splitter->open.round > 0 && (sign == '{' || sign == '}')) {
        g_array_append_val(splitter->words, word);
        return;
    }
    if (splitter->open.curly == 0 && (sign == '}' || (sign == '{' && opens_scope(splitter)))) {
        struct passage head = passage_so_far(splitter);
        bool is_class = passage_byte(&head, head.count - 1) != '"' &&
                        !passage_word_is(&head, head.count - 1, "namespace") &&
                        !passage_word_is(&head, head.count - 2, "namespace");
        end_passage(splitter);
        if (sign == '{')
            g_string_append_c(splitter->scopes, is_class ? SCOPE_CLASS : SCOPE_NAMESPACE);
        else if (splitter->scopes->len > 1)
            g_string_truncate(splitter->scopes, splitter->scopes->len - 1);
        return;
    }
    if (sign == '{' && splitter->open.curly == 0)
        splitter->body = MIN(splitter->body, splitter->words->len);
    g_array_append_val(splitter->words, word);
    splitter->open.curly += (sign == '{') - (sign == '}');
    splitter->open.round += (sign == '(') - (sign == ')' && splitter->open.round > 0);
    if (splitter->open.curly == 0 && ((sign == ';' && splitter->open.round == 0) || sign == '}'))
        end_passage(splitter);
}

static void follow_directive(struct splitter *splitter, const struct directive_tree *tree, struct span *text,
                             struct span hash)
{
    struct directive line = take_directive(text, hash);
    GArray *depths = splitter->depths;
    if (word_is(line.name, "endif"))
        g_array_set_size(depths, depths->len - (depths->len > 0));
    const struct branch *branch = NULL;
    while (splitter->next_branch < tree->branches->len &&
           ((const struct branch *)tree->branches->pdata[splitter->next_branch])->opening.whole.begin <=
               hash.begin)
        branch = tree->branches->pdata[splitter->next_branch++];
    if (!branch || branch->opening.whole.begin != hash.begin)
        return;
    if (!branch->previous)
        g_array_append_val(depths, splitter->open);
    if (branch->is_dead)
        text->begin = branch->body.end;
    else if (depths->len > 0)
        splitter->open = g_array_index(depths, struct open_brackets, depths->len - 1);
}

void visit_passages(const struct source *source, const struct directive_tree *tree, passage_visitor *visit,
                    void *data)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(struct span));
    g_autoptr(GArray) depths = g_array_new(FALSE, FALSE, sizeof(struct open_brackets));
    g_autoptr(GString) scopes = g_string_append_c(g_string_new(NULL), SCOPE_FILE);
    struct splitter splitter = {visit, data, words, G_MAXUINT, {0}, depths, 0, scopes};
    struct span text = text_from(source, 0);
    for (struct span word; next_word(&text, &word);) {
        if (source->text[word.begin] == '#')
            follow_directive(&splitter, tree, &text, word);
        else
            add_word(&splitter, word);
    }
    end_passage(&splitter);
}
