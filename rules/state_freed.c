/* A coroutine that frees its own state before its macros are done with it. */
#include "analysis/typestate.h"
#include "rules/examples.h"
#include "rules/lint.h"

/* A pointer that the prologue took still leads to the old memory, also after a null is stored. */
static bool gets_new_memory(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    return step->kind == STEP_STORE && place_depends_on(tracked->object, step->place) &&
           step->place->indirections < tracked->object->indirections && !is_constant(step->value, NULL);
}

static bool is_touched_by_macro(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    return step->place == tracked->object && (step->kind == STEP_STORE || step->is_from_macro);
}

static const struct transition untouched_once_freed[] = {
    {ANY_STATE, is_suspended, STOP},
    {ANY_STATE, gets_new_memory, STOP},
    {ANY_STATE, is_touched_by_macro, FAULT},
    {0},
};

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        uint32_t index = 0;
        const struct effect *freeing =
            step->is_reachable ? find_freeing(step, coroutine->state, &index) : NULL;
        if (!freeing || (!freeing->clause->is_certain && is_outcome_unclear(freeing)))
            continue;
        const struct step *touch =
            first_fault(untouched_once_freed, (struct tracked){step, coroutine->state, freeing});
        if (!touch)
            continue;
        const struct value *pointer = step->arguments[index];
        bool is_variable = pointer->place && pointer->place->depth == 0;
        struct finding *finding = lint_report(
            lint, step->span, is_variable ? pointer->place->root->name : typed_text(lint, pointer->span),
            "holds the coroutine's state, which is used after it %s freed",
            freeing->clause->is_certain ? "is" : "may have been");
        note_calls(lint, finding, freeing->clause->witness, "frees it");
        const struct node *statement = statement_of(touch->node);
        lint_note(lint, finding, statement->expansion.source ? statement->expansion : statement->span,
                  "this writes the state");
        lint_help(
            lint, finding,
            "return at once after freeing it, or let the caller free it when the coroutine has finished");
    }
}

#define FREEING(ending) \
    "#include <stdlib.h>\n\n" SWITCH_LIBRARY "struct job { int at; };\n\nint job_step(struct job *job)\n{\n" \
    "    BEGIN(job->at);\n    YIELD(job->at);\n    free(job);\n" ending "    END(job->at);\n}\n"

const struct rule rule_state_freed = {
    .id = "state-freed",
    .severity = SEVERITY_ERROR,
    .summary = "A coroutine frees its state, and its macros then touch it.",
    .why =
        "The macros that end, leave or suspend a coroutine write its state. After `free`, that is a write to freed "
        "memory, with nothing in the source to show it. A callee that may free its argument counts too, and so does freeing the struct around the state.",
    .ignore_when =
        "The memory comes from a static pool, and nothing can take it again before the coroutine returns.",
    .example = {LANGUAGE_C, FREEING(""), FREEING("    return 1;\n")},
    .check_coroutine = check,
};
