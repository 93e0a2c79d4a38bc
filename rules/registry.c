#include "rules/rule.h"
#include "rules/unused_suppression.h"

extern const struct rule rule_local_across_await;
extern const struct rule rule_duplicate_point;
extern const struct rule rule_missing_point;
extern const struct rule rule_point_out_of_range;
extern const struct rule rule_await_in_match;
extern const struct rule rule_await_in_switch;
extern const struct rule rule_misplaced_await;
extern const struct rule rule_unbraced_await;
extern const struct rule rule_defer_in_coroutine;
extern const struct rule rule_borrow_across_await;
extern const struct rule rule_parameter_across_await;
extern const struct rule rule_shared_static;

const struct rule *const all_rules[] = {
    &rule_local_across_await,     &rule_duplicate_point,
    &rule_missing_point,          &rule_point_out_of_range,
    &rule_await_in_match,         &rule_await_in_switch,
    &rule_misplaced_await,        &rule_unbraced_await,
    &rule_defer_in_coroutine,     &rule_borrow_across_await,
    &rule_parameter_across_await, &rule_shared_static,
    &rule_unused_suppression,     NULL,
};

const struct rule *rule_find(const char *id)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        if (g_str_equal((*rule)->id, id))
            return *rule;
    }
    return NULL;
}
