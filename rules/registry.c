#include "base/failure.h"
#include "rules/rule.h"

/* clang-format off */
#define RULES(X) \
    X(local_across_await) \
    X(duplicate_point) \
    X(missing_point) \
    X(point_out_of_range) \
    X(await_in_match) \
    X(await_in_switch) \
    X(misplaced_await) \
    X(unbraced_await) \
    X(defer_in_coroutine) \
    X(borrow_across_await) \
    X(stale_future) \
    X(drop_misses_child) \
    X(drop_misses_done) \
    X(poll_after_done) \
    X(moved_after_poll) \
    X(spawned_twice) \
    X(missing_return) \
    X(plain_return) \
    X(malformed_coroutine) \
    X(child_not_awaited) \
    X(state_freed) \
    X(reset_every_poll) \
    X(stale_prologue) \
    X(jump_past_dispatch) \
    X(wrong_state) \
    X(captured_jump) \
    X(timer_not_rearmed) \
    X(blocking_call) \
    X(loop_without_await) \
    X(lock_across_await) \
    X(unwind_in_poll) \
    X(poll_status) \
    X(lock_not_released) \
    X(pending_without_wake) \
    X(join_deadlock) \
    X(task_never_runs) \
    X(parameter_across_await) \
    X(shared_static) \
    X(drop_unmade_child) \
    X(unused_suppression)
/* clang-format on */
#define DECLARATION(name) extern const struct rule rule_##name;
#define ADDRESS(name) &rule_##name,

RULES(DECLARATION)
const struct rule *const all_rules[] = {RULES(ADDRESS) NULL};

const struct rule *rule_find(const char *id)
{
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        if (g_str_equal((*rule)->id, id))
            return *rule;
    }
    return NULL;
}

char *describe_unknown_rule(const char *id)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        g_strv_builder_add(builder, (*rule)->id);
    g_auto(GStrv) ids = g_strv_builder_end(builder);
    g_autofree char *suggestion = suggest_name(id, (const char *const *)ids);
    return g_strdup_printf("unknown rule '%s'; %s ('corolint rules' lists them all)", id, suggestion);
}
