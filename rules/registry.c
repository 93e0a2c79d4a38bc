#include "base/failure.h"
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
extern const struct rule rule_stale_future;
extern const struct rule rule_drop_misses_child;
extern const struct rule rule_drop_misses_done;
extern const struct rule rule_poll_after_done;
extern const struct rule rule_moved_after_poll;
extern const struct rule rule_spawned_twice;
extern const struct rule rule_missing_return;
extern const struct rule rule_plain_return;
extern const struct rule rule_malformed_coroutine;
extern const struct rule rule_child_not_awaited;
extern const struct rule rule_state_freed;
extern const struct rule rule_reset_every_poll;
extern const struct rule rule_stale_prologue;
extern const struct rule rule_jump_past_dispatch;
extern const struct rule rule_wrong_state;
extern const struct rule rule_captured_jump;
extern const struct rule rule_timer_not_rearmed;
extern const struct rule rule_blocking_call;
extern const struct rule rule_loop_without_await;
extern const struct rule rule_lock_across_await;
extern const struct rule rule_unwind_in_poll;
extern const struct rule rule_poll_status;
extern const struct rule rule_lock_not_released;
extern const struct rule rule_pending_without_wake;
extern const struct rule rule_join_deadlock;
extern const struct rule rule_task_never_runs;
extern const struct rule rule_parameter_across_await;
extern const struct rule rule_shared_static;
extern const struct rule rule_drop_unmade_child;

const struct rule *const all_rules[] = {
    &rule_local_across_await,
    &rule_duplicate_point,
    &rule_missing_point,
    &rule_point_out_of_range,
    &rule_await_in_match,
    &rule_await_in_switch,
    &rule_misplaced_await,
    &rule_unbraced_await,
    &rule_defer_in_coroutine,
    &rule_borrow_across_await,
    &rule_stale_future,
    &rule_drop_misses_child,
    &rule_drop_misses_done,
    &rule_poll_after_done,
    &rule_moved_after_poll,
    &rule_spawned_twice,
    &rule_missing_return,
    &rule_plain_return,
    &rule_malformed_coroutine,
    &rule_child_not_awaited,
    &rule_state_freed,
    &rule_reset_every_poll,
    &rule_stale_prologue,
    &rule_jump_past_dispatch,
    &rule_wrong_state,
    &rule_captured_jump,
    &rule_timer_not_rearmed,
    &rule_blocking_call,
    &rule_loop_without_await,
    &rule_lock_across_await,
    &rule_unwind_in_poll,
    &rule_poll_status,
    &rule_lock_not_released,
    &rule_pending_without_wake,
    &rule_join_deadlock,
    &rule_task_never_runs,
    &rule_parameter_across_await,
    &rule_shared_static,
    &rule_drop_unmade_child,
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

char *describe_unknown_rule(const char *id)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        g_strv_builder_add(builder, (*rule)->id);
    g_auto(GStrv) ids = g_strv_builder_end(builder);
    g_autofree char *suggestion = suggest_name(id, (const char *const *)ids);
    return g_strdup_printf("unknown rule '%s'; %s ('corolint rules' lists them all)", id, suggestion);
}
