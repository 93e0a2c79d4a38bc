/* What an executor expects of a poll function: that it returns, and with a status that it knows. */
#include "analysis/cancellation.h"
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/poll_abi.h"

static void check_unwinding(struct lint *lint, const struct coroutine *coroutine)
{
    if (coroutine->mechanism != MECHANISM_POLL_STATUS && coroutine->mechanism != MECHANISM_ASYNC &&
        coroutine->mechanism != MECHANISM_LEAF)
        return;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        const GPtrArray *effects = effects_of(step, TOPIC_UNWIND);
        FOR_EACH(const struct effect *, effect, effects) {
            if (!step->is_reachable || effect->kinds == EFFECT_DEPENDS || is_contained(effect))
                continue;
            struct finding *finding =
                lint_report(lint, step->span, callee_name(step),
                            "can leave the poll function without returning to the executor");
            note_calls(lint, finding, effect->clause->witness,
                       effect->kinds & EFFECT_THROW ? "throws" : "does not return");
            lint_help(lint, finding, "finish with a result that stands for the error");
        }
    }
}

static bool may_write_output(const struct step *step)
{
    const struct place *place = step->place;
    if (step->kind == STEP_STORE)
        return !place || (place->root->storage == STORAGE_LOCAL && place->indirections > 0) ||
               may_be_slot(step, SLOT_OUTPUT);
    return call_effects_on(
               step, place_shifted(step->graph->places, target_of_parameter(step->graph, 0), ANY_OFFSET)) &
           EFFECTS_THAT_REPLACE;
}

static bool is_bad_status(const struct facts *facts, const struct value *value)
{
    if (value && value->kind == VALUE_CHOICE)
        return is_bad_status(facts, value->operands[1]) || is_bad_status(facts, value->operands[2]);
    /* Such as -errno. */
    bool is_negated_code =
        value && value->operation == OPERATION_NEGATE && value->operands[0]->kind == VALUE_LOAD;
    struct range range = facts_evaluate(facts, value);
    return is_negated_code || range.high < POLL_PENDING_STATUS || range.low > POLL_READY_STATUS;
}

static enum verdict check_status(struct path *path, void *lint)
{
    const struct step *step = path->step;
    if (step->kind != STEP_RETURN)
        return WALK_ON;
    if (is_bad_status(&path->facts, step->value))
        lint_help(lint,
                  lint_report(lint, step->span, typed_text(lint, step->value->span),
                              "is a status other than pending (0) or ready (1), so the executor panics"),
                  "put the error in the output slot, and report ready");
    return END_PATH;
}

struct search {
    struct lint *lint;
    const struct coroutine *coroutine;
};

static enum verdict check_output(struct path *path, void *data)
{
    const struct search *search = data;
    const struct step *step = path->step;
    if (may_write_output(step))
        return END_PATH;
    if (path->via->kind == EDGE_RESUME)
        facts_set(&path->facts, search->coroutine->state, range_of(path->via->from->point->number));
    if (step->kind != STEP_RETURN)
        return WALK_ON;
    struct range range = facts_evaluate(&path->facts, step->value);
    bool is_choice = step->value && (step->value->kind == VALUE_CHOICE || is_comparison(step->value));
    if (range.high == POLL_READY_STATUS && (range.low == POLL_READY_STATUS || is_choice))
        lint_help(search->lint,
                  lint_report(search->lint, step->span, search->coroutine->function->title,
                              "reports ready without having written its output slot"),
                  "write slot 1 first: the executor reads it even for a unit result");
    return WALK_ON;
}

static void check_statuses(struct lint *lint, const struct coroutine *coroutine)
{
    if (coroutine->mechanism != MECHANISM_POLL_STATUS)
        return;
    const struct step *entry = coroutine->graph->entry;
    walk_after(entry, (struct walk){.visit = check_status, .data = lint, .outcome = call_outcome});
    /* Which slot a member or a constant stands for is known only from its declaration. */
    if (coroutine->function->has_stand_ins)
        return;
    struct facts first_poll = {0};
    facts_set(&first_poll, coroutine->state, range_of(0));
    walk_after(entry, (struct walk){.visit = check_output,
                                    .data = &(struct search){lint, coroutine},
                                    .facts = &first_poll});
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
        "Nova's ABI forbids it outright. The rule covers its poll functions and those of the reference header and SafeC, and follows "
        "calls through the project's files. A `try` or a `setjmp` in the poll function contains it.",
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
