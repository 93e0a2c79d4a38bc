/* A rule's record, which feeds the engine, `explain`, the docs and SARIF. */
#pragma once

#include "report/report.h"
#include "syntax/unit.h"

struct lint;
struct coroutine;

/* Two whole files. The tests require findings of this rule alone in `bad`, and none at all in `good`. */
struct example {
    enum language language;
    const char *bad;
    const char *good;
};

struct rule {
    const char *id;
    enum severity severity;
    bool off_by_default;
    const char *summary; /* one sentence */
    const char *why;     /* Markdown paragraphs */
    const char *ignore_when;
    struct example example;

    /* Either may be NULL. */
    void (*check_coroutine)(struct lint *lint, const struct coroutine *coroutine);
    void (*check_function)(struct lint *lint, struct function *function);
};

/* In the order of the manual, ending with NULL. */
extern const struct rule *const all_rules[];

const struct rule *rule_find(const char *id);
/* Says that there is no such rule, and names the nearest. */
char *describe_unknown_rule(const char *id);
