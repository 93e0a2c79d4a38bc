#include "rules/rule.h"
#include "rules/unused_suppression.h"

const struct rule *const all_rules[] = {
    &rule_unused_suppression,
    NULL,
};

const struct rule *rule_find(const char *id)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        if (g_str_equal((*rule)->id, id))
            return *rule;
    }
    return NULL;
}
