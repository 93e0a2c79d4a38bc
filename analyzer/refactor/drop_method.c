#include "refactor/drop_method.h"

#include "refactor/prologue.h"
#include "refactor/state_tests.h"

#include <string.h>

const char *as_seen_by_drop(const struct drop_method *drop, const char *text)
{
    const char *own = drop->coroutine->function->parameters[0]->name;
    g_autoptr(Source) source = source_new("", text, (uint32_t)strlen(text));
    g_autoptr(GString) result = g_string_new(NULL);
    struct span previous = {source, 0, 0};
    FOR_EACH_WORD(word, text_from(source, 0)) {
        g_string_append_len(result, text + previous.end, word.begin - previous.end);
        if (drop->function && word_is(word, own) && !word_is_among(previous, ". >"))
            g_string_append(result, drop->function->parameters[0]->name);
        else
            g_string_append_len(result, text + word.begin, word.end - word.begin);
        previous = word;
    }
    return arena_string(drop->draft->arena, result->str);
}

bool read_drop_method(struct draft *draft, const struct coroutine *coroutine, struct function *function,
                      struct drop_method *drop)
{
    *drop = (struct drop_method){.draft = draft, .coroutine = coroutine, .function = function};
    if (function && (function->is_damaged || function->parameter_count != 1 ||
                     !*function->parameters[0]->name || function->parameters[0]->type->kind != TYPE_POINTER))
        return false;
    bool uses_arrow = draft->language != LANGUAGE_SAFEC || has_word(dispatch_text(coroutine), ">");
    g_autofree char *state = place_text(coroutine->state, uses_arrow ? LANGUAGE_C : LANGUAGE_SAFEC);
    drop->state_text = as_seen_by_drop(drop, state);
    if (!function)
        return true;
    drop->body = function_body(function);
    drop->places = places_of(draft->drafter->program, function);
    drop->self = place_target(drop->places, place_of_variable(drop->places, function->parameters[0]), 0);
    drop->state = place_rebase(drop->places, coroutine->state, drop->self);
    struct span braces = drop->body->span;
    return word_is(peek_word(braces), "{") && braces.source->text[braces.end - 1] == '}' &&
           !drop->body->expansion.source;
}

bool is_state(const struct drop_method *drop, const struct node *node)
{
    return place_of(drop->places, node) == drop->state;
}

bool mentions_state(const struct drop_method *drop, const struct node *root)
{
    FOR_EACH_NODE(node, root) {
        if (node->kind == NODE_MEMBER && is_state(drop, node))
            return true;
    }
    return false;
}

bool is_state_store(const struct drop_method *drop, const struct node *node)
{
    return node->kind == NODE_ASSIGN && is_state(drop, node->children[0]);
}

int outcome_at(const struct drop_method *drop, const struct node *condition, int64_t number)
{
    const struct node *left = node_child(condition, 0);
    const struct node *right = node_child(condition, 1);
    if (condition->kind == NODE_UNARY && condition->operation == OPERATION_NOT) {
        int inner = outcome_at(drop, left, number);
        return inner < 0 ? inner : !inner;
    }
    if (condition->kind != NODE_BINARY)
        return is_state(drop, condition) ? number != 0 : -1;
    if (condition->operation == OPERATION_AND || condition->operation == OPERATION_OR) {
        int decisive = condition->operation == OPERATION_OR;
        int first = outcome_at(drop, left, number), second = outcome_at(drop, right, number);
        return first == decisive || second == decisive ? decisive : MIN(first, second);
    }
    int64_t a = number, b = number;
    if (condition->operation < OPERATION_EQUAL || condition->operation > OPERATION_GREATER_EQUAL ||
        (!is_state(drop, left) && !constant_value(left, &a)) ||
        (!is_state(drop, right) && !constant_value(right, &b)))
        return -1;
    return compares(condition->operation, a, b);
}
