#include "lex/condition.h"

#include "lex/words.h"

#include <string.h>

enum { DEEPEST_TERM = 200, WORD_BITS = 64 };

/* Longer spellings stand before their prefixes. */
static const struct operator_rank {
    const char *spelling;
    int rank;
} operators[] = {
    {"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"|", 3},
    {"^", 4},  {"&", 5},  {"<", 7},  {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10},
};

struct term_parser {
    struct arena *arena;
    struct span rest;
    unsigned terms;
    bool has_failed;
};

static const struct term *parse_choice(struct term_parser *parser);

static const struct term *make(struct arena *arena, struct term term)
{
    return memcpy(ARENA_NEW(arena, struct term), &term, sizeof term);
}

static const char *keep_words(struct arena *arena, struct span words)
{
    return arena_own(arena, words_text(words), g_free);
}

static bool take_sign(struct term_parser *parser, const char *sign)
{
    struct span word = peek_word(parser->rest);
    if (!word.source || strncmp(word.source->text + word.begin, sign, strlen(sign)) != 0)
        return false;
    parser->rest.begin = word.begin + (uint32_t)strlen(sign);
    return true;
}

static const struct term *parse_name(struct term_parser *parser, struct span name)
{
    struct arena *arena = parser->arena;
    if (word_is(name, "defined")) {
        bool has_bracket = take_sign(parser, "(");
        parser->has_failed |= !next_word(&parser->rest, &name) || (has_bracket && !take_sign(parser, ")"));
        return make(arena, (struct term){.kind = TERM_DEFINED, .name = keep_words(arena, name)});
    }
    if (word_is(name, "true") || word_is(name, "false"))
        return make(arena, (struct term){.kind = TERM_NUMBER, .value = word_is(name, "true")});
    if (!word_is(peek_word(parser->rest), "("))
        return make(arena, (struct term){.kind = TERM_NAME, .name = keep_words(arena, name)});
    struct span call = macro_call_at(name.source, name.begin);
    parser->rest.begin = MIN(call.end, parser->rest.end);
    return make(arena, (struct term){.kind = TERM_OPAQUE, .name = keep_words(arena, call)});
}

static const struct term *parse_operand(struct term_parser *parser)
{
    struct arena *arena = parser->arena;
    struct span word = {0};
    parser->has_failed |= ++parser->terms > DEEPEST_TERM || !next_word(&parser->rest, &word);
    if (parser->has_failed)
        return NULL;
    const char *text = word.source->text + word.begin;
    if (word_is_name(word))
        return parse_name(parser, word);
    if (g_ascii_isdigit(*text) || *text == '\'') {
        int64_t value = *text == '\'' ? text[1] : (int64_t)g_ascii_strtoull(text, NULL, 0);
        return make(arena, (struct term){.kind = TERM_NUMBER, .value = value});
    }
    parser->has_failed |= !strchr("(!+-~", *text);
    const struct term *operand = *text == '(' ? parse_choice(parser) : parse_operand(parser);
    parser->has_failed |= *text == '(' && !take_sign(parser, ")");
    if (*text == '!')
        return make(arena, (struct term){.kind = TERM_NOT, .operands = {operand}});
    if (*text != '-' && *text != '~')
        return operand;
    const struct term *minuend =
        make(arena, (struct term){.kind = TERM_NUMBER, .value = *text == '~' ? -1 : 0});
    return make(arena, (struct term){.kind = TERM_OPERATION, .name = "-", .operands = {minuend, operand}});
}

static const struct operator_rank *take_operator(struct term_parser *parser, int lowest_rank)
{
    struct span before = parser->rest;
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (!take_sign(parser, operators[i].spelling))
            continue;
        if (operators[i].rank >= lowest_rank)
            return &operators[i];
        break;
    }
    parser->rest = before;
    return NULL;
}

static const struct term *parse_operations(struct term_parser *parser, int lowest_rank)
{
    static const enum term_kind logical[] = {[1] = TERM_OR, [2] = TERM_AND};
    const struct term *left = parse_operand(parser);
    for (const struct operator_rank *found;
         !parser->has_failed && (found = take_operator(parser, lowest_rank));) {
        enum term_kind kind =
            (size_t)found->rank < G_N_ELEMENTS(logical) ? logical[found->rank] : TERM_OPERATION;
        const struct term *right = parse_operations(parser, found->rank + 1);
        left = make(parser->arena,
                    (struct term){.kind = kind, .name = found->spelling, .operands = {left, right}});
    }
    return left;
}

static const struct term *parse_choice(struct term_parser *parser)
{
    struct term choice = {.kind = TERM_CHOICE, .operands = {parse_operations(parser, 1)}};
    if (parser->has_failed || !take_sign(parser, "?"))
        return choice.operands[0];
    choice.operands[1] = parse_choice(parser);
    parser->has_failed |= !take_sign(parser, ":");
    choice.operands[2] = parse_choice(parser);
    return make(parser->arena, choice);
}

const struct term *parse_term(struct arena *arena, struct span text)
{
    struct term_parser parser = {arena, text, 0, false};
    const struct term *term = parse_choice(&parser);
    if (!parser.has_failed && !peek_word(parser.rest).source)
        return term;
    return make(arena, (struct term){.kind = TERM_OPAQUE, .name = keep_words(arena, text)});
}

const struct term *condition_of(struct arena *arena, const struct directive *line)
{
    if (word_is(line->name, "else"))
        return NULL;
    if (word_is(line->name, "if") || word_is(line->name, "elif"))
        return parse_term(arena, line->rest);
    const struct term *test =
        make(arena, (struct term){.kind = TERM_DEFINED, .name = keep_words(arena, peek_word(line->rest))});
    bool negates = word_is(line->name, "ifndef") || word_is(line->name, "elifndef");
    return negates ? make(arena, (struct term){.kind = TERM_NOT, .operands = {test}}) : test;
}

static int64_t compare(const char *spelling, int64_t left, int64_t right)
{
    if (spelling[0] == '!')
        return left != right;
    if (left == right)
        return spelling[1] == '=';
    return spelling[0] != '=' && (spelling[0] == '<') == (left < right);
}

int64_t apply_operator(const char *spelling, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    if (g_str_equal(spelling, "<<") || g_str_equal(spelling, ">>"))
        return b < WORD_BITS ? (int64_t)(spelling[0] == '<' ? a << b : a >> b) : 0;
    switch (spelling[0]) {
    case '+':
        return (int64_t)(a + b);
    case '-':
        return (int64_t)(a - b);
    case '*':
        return (int64_t)(a * b);
    case '/':
        return right > 0 ? left / right : 0;
    case '%':
        return right > 0 ? left % right : 0;
    case '&':
        return left & right;
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    default:
        return compare(spelling, left, right);
    }
}
