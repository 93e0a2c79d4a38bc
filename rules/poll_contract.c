/* What an executor expects of a poll function: that it returns, and with a status that it knows. */
#include "flow/access.h"
#include "flow/poll_abi.h"
#include "rules/examples.h"
#include "rules/lint.h"

static void check_unwinding(struct lint *lint, const struct coroutine *coroutine)
{
    if (coroutine->mechanism != MECHANISM_POLL_STATUS && coroutine->mechanism != MECHANISM_ASYNC)
        return;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        const struct chain *chain =
            step->is_reachable ? chain_from(lint->program, coroutine->graph, step, MEANS_UNWINDING) : NULL;
        if (!chain)
            continue;
        struct finding *finding =
            lint_report(lint, step->node->span, callee_name(lint, step->node),
                        "can leave the poll function without returning to the executor");
        note_chain(lint, finding, chain, "does not return");
        lint_help(lint, finding, "finish with a result that stands for the error");
    }
}

struct search {
    struct lint *lint;
    const struct coroutine *coroutine;
    const struct place *state; /* the whole block of slots */
};

static bool may_write_output(const struct search *search, const struct step *step)
{
    struct program *program = search->lint->program;
    const struct function *function = search->coroutine->function;
    if (step->kind == STEP_WRITE && step->node->kind == NODE_ASSIGN) {
        const struct place *place = step->place;
        bool is_unknown = !place || (place->root->storage == STORAGE_LOCAL && place->indirections > 0);
        return is_unknown || may_be_slot(program, function, step->node->children[0], place, SLOT_OUTPUT);
    }
    return (call_effects_on(program, search->coroutine->graph, step, search->state) & EFFECTS_THAT_REPLACE) !=
           0;
}

static bool is_out_of_range(struct range range)
{
    return range.high < POLL_PENDING_STATUS || range.low > POLL_READY_STATUS;
}

static bool only_returns_errors(struct function *helper)
{
    bool returns = false;
    const struct node *body = helper ? function_body(helper) : NULL;
    FOR_EACH_NODE(node, body) {
        int64_t status = 0;
        if (node->kind != NODE_RETURN)
            continue;
        if (!constant_value(node_child(node, 0), &status) ||
            !is_out_of_range((struct range){status, status, 0, false}))
            return false;
        returns = true;
    }
    return returns;
}

static bool is_bad_status(const struct search *search, const struct path *path, const struct node *value)
{
    value = strip_casts(value);
    if (value && value->kind == NODE_CONDITIONAL)
        return is_bad_status(search, path, value->children[1]) ||
               is_bad_status(search, path, value->children[2]);
    /* Such as -errno. */
    bool is_negated_code =
        value && value->operation == OPERATION_NEGATE && node_is_object(strip_casts(value->children[0]));
    return is_negated_code ||
           is_out_of_range(facts_evaluate(&path->facts, search->coroutine->graph, value)) ||
           (value && only_returns_errors(visible_callee(value)));
}

static enum verdict check_status(struct path *path, void *data)
{
    const struct search *search = data;
    if (path->step->kind != STEP_RETURN)
        return WALK_ON;
    if (is_bad_status(search, path, path->step->value))
        lint_help(search->lint,
                  lint_report(search->lint, path->step->node->span,
                              typed_text(search->lint, path->step->value->span),
                              "is a status other than pending (0) or ready (1), so the executor panics"),
                  "put the error in the output slot, and report ready");
    return END_PATH;
}

static enum verdict check_output(struct path *path, void *data)
{
    const struct search *search = data;
    const struct coroutine *coroutine = search->coroutine;
    const struct step *step = path->step;
    if (may_write_output(search, step))
        return END_PATH;
    if (path->via->kind == EDGE_RESUME && coroutine->state)
        facts_set(&path->facts, coroutine->state, path->via->from->point->number);
    if (step->kind != STEP_RETURN)
        return WALK_ON;
    struct range range = facts_evaluate(&path->facts, coroutine->graph, step->value);
    const struct node *value = strip_casts(step->value);
    bool is_choice = value && (value->kind == NODE_CONDITIONAL || is_comparison(value));
    if (range.high == POLL_READY_STATUS && (range.low == POLL_READY_STATUS || is_choice))
        lint_help(search->lint,
                  lint_report(search->lint, step->node->span, coroutine->function->title,
                              "reports ready without having written its output slot"),
                  "write slot 1 first: the executor reads it even for a unit result");
    return WALK_ON;
}

static void check_statuses(struct lint *lint, const struct coroutine *coroutine)
{
    if (coroutine->mechanism != MECHANISM_POLL_STATUS)
        return;
    const struct graph *graph = coroutine->graph;
    struct search search = {lint, coroutine, target_of_parameter(graph, 0)};
    walk_after((struct walk){graph, check_status, &search, 0, NULL}, graph->entry);
    struct facts first_poll = {0};
    if (coroutine->state)
        facts_set(&first_poll, coroutine->state, 0);
    walk_after((struct walk){graph, check_output, &search, 0, &first_poll}, graph->entry);
}

#define NOVA_POLL(includes, helper, body) \
    includes \
        "#include <stdint.h>\n\nenum { POLL_PENDING, POLL_READY };\n\n" helper \
        "int64_t halve_poll(uint8_t *state, uint8_t *context)\n{\n    int64_t *slot = (int64_t *)state;\n" body \
        "    slot[1] = slot[2] / 2;\n    return POLL_READY;\n}\n"
#define ODD_AS_OUTPUT "    if (slot[2] % 2) {\n        slot[1] = -1;\n        return POLL_READY;\n    }\n"

const struct rule rule_unwind_in_poll = {
    .id = "unwind-in-poll",
    .severity = SEVERITY_ERROR,
    .summary = "`longjmp`, `pthread_exit` or a throw can leave a poll function.",
    .why =
        "The executor is in the middle of its loop, with the task off its queue, and never gets to put that right. "
        "Nova's ABI forbids it outright. The rule covers its poll functions and `ASYNC_*` coroutines, and follows "
        "calls through the functions whose bodies it can see. A `try` or a `setjmp` in the poll function contains it.",
    .ignore_when = "The jump lands inside the same poll, at a `setjmp` that the linter cannot see.",
    .example = {LANGUAGE_C,
                NOVA_POLL("#include <setjmp.h>\n", "extern jmp_buf recovery;\n\n",
                          "    if (slot[2] % 2)\n        longjmp(recovery, 1);\n"),
                NOVA_POLL("", "", ODD_AS_OUTPUT)},
    .check_coroutine = check_unwinding,
};

const struct rule rule_poll_status = {
    .id = "poll-status",
    .severity = SEVERITY_ERROR,
    .summary = "A poll function of Nova's ABI returns an unknown status, or ready without an output.",
    .why =
        "The executor panics on any status but 0 (pending) and 1 (ready). On ready it always reads slot 1 of the "
        "state, even for a unit result.",
    .ignore_when = "The code that makes the state has already filled the output slot.",
    .example = {LANGUAGE_C, NOVA_POLL("", "", "    if (slot[2] % 2)\n        return -1;\n"),
                NOVA_POLL("", "", ODD_AS_OUTPUT)},
    .check_coroutine = check_statuses,
};
