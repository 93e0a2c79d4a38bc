/* A coroutine that frees its own state before its macros are done with it. */
#include "flow/summary.h"
#include "rules/examples.h"
#include "rules/lint.h"

struct search {
    const struct coroutine *coroutine;
    const struct place *freed;
    const struct node *touch;
};

static bool is_library_code(const struct coroutine *coroutine, const struct step *step)
{
    const struct node *node = step->node;
    if (node->kind == NODE_ASYNC_AWAIT || node->kind == NODE_ASYNC_RETURN)
        return true;
    bool stores_point = step->kind == STEP_WRITE && step->place == coroutine->state;
    return stores_point || (step->place == coroutine->state && (node->flags & FLAG_FROM_MACRO));
}

static enum verdict find_touch(struct path *path, void *data)
{
    struct search *search = data;
    const struct step *step = path->step;
    bool gets_new_pointer = step->kind == STEP_WRITE && step->place &&
                            place_depends_on(search->freed, step->place) &&
                            step->place->indirections < search->freed->indirections;
    /* A pointer that the prologue took still leads to the old memory. */
    if (gets_new_pointer && !constant_value(stored_value(step), &(int64_t){0}))
        return END_PATH;
    if (!place_is_part_of(step->place, search->freed) || !is_library_code(search->coroutine, step))
        return WALK_ON;
    search->touch = statement_of(step->node);
    return END_WALK;
}

/* For `outer = container_of(inner, ...)`, what `inner` points to; else the pointer's own target. */
static const struct place *memory_behind(struct places *places, const struct node *pointer)
{
    const struct variable *local = strip_casts(pointer)->variable;
    const struct node *value = local && local->declaration ? node_child(local->declaration, 0) : NULL;
    FOR_EACH_NODE(node, value) {
        if (node->kind == NODE_CALL)
            break;
        if (node->operation == OPERATION_SUBTRACT && node->type->kind == TYPE_POINTER &&
            node->children[0]->kind == NODE_CAST)
            return place_pointed_to(places, node->children[0]);
    }
    return place_pointed_to(places, pointer);
}

static void check_argument(struct lint *lint, const struct coroutine *coroutine, const struct step *step,
                           uint32_t index)
{
    const struct node *argument = call_argument(step->node, index);
    struct search search = {coroutine, memory_behind(coroutine->graph->places, argument), NULL};
    if (!place_is_part_of(coroutine->state, search.freed) ||
        !frees_argument(lint->program, step->node, index) ||
        !walk_after((struct walk){coroutine->graph, find_touch, &search, 0, NULL}, step))
        return;
    const struct variable *named = strip_casts(argument)->variable;
    struct finding *finding =
        lint_report(lint, step->node->span, named ? named->name : typed_text(lint, argument->span),
                    "holds the coroutine's state, which is used after it is freed");
    struct span touch = search.touch->expansion.source ? search.touch->expansion : search.touch->span;
    lint_note(lint, finding, touch, "this writes the state");
    lint_help(lint, finding,
              "return at once after freeing it, or let the caller free it when the coroutine has finished");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        for (uint32_t i = 0;
             step->kind == STEP_CALL && step->is_reachable && i < call_argument_count(step->node); i++)
            check_argument(lint, coroutine, step, i);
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
        "memory, with nothing in the source to show it. A visible callee that always frees its argument counts too.",
    .ignore_when =
        "The memory comes from a static pool, and nothing can take it again before the coroutine returns.",
    .example = {LANGUAGE_C, FREEING(""), FREEING("    return 1;\n")},
    .check_coroutine = check,
};
