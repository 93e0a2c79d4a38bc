#include "rules/rule.h"

const struct rule *const all_rules[] = {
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
