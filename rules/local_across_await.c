/* Variables whose values must cross a suspension: locals, parameters and shared statics. */
#include "flow/carrying.h"
#include "flow/instances.h"
#include "refactor/offer.h"
#include "rules/examples.h"
#include "rules/lint.h"

static void note_carrying(struct lint *lint, struct finding *finding, const struct variable *variable,
                          const struct carried_value *value, const char *harm)
{
    FOR_EACH(const struct place *, place, value->places)
        lint_add_part(lint, finding, place_name(lint, place));
    if (value->write->node != variable->declaration)
        lint_note(lint, finding, value->write->node->span, "it is written here");
    note_suspension(lint, finding, value->suspension->point);
    const char *part = variable->from_macro ? "it"
                                            : arena_printf(lint->program->arena, "'%s'",
                                                           place_name(lint, place_cell(value->read->place)));
    lint_note(lint, finding, value->read->node->span, "%s is read here, %s", part, harm);
}

static struct finding *report_local(struct lint *lint, const struct coroutine *coroutine,
                                    const struct variable *variable, const char *fault)
{
    if (variable->from_macro) {
        const char *macro = first_word(lint, variable->span);
        struct finding *finding = lint_report(lint, variable->span, macro, "declares a local that %s", fault);
        lint_help(lint, finding, "do not suspend inside '%s', or write it out with a variable that lasts",
                  macro);
        return finding;
    }
    struct finding *finding = lint_report(lint, variable->span, variable->name, "%s", fault);
    finding->label = "lives in a stack frame that each suspension ends";
    lint_help(lint, finding,
              coroutine->mechanism == MECHANISM_ASYNC || coroutine->mechanism == MECHANISM_POLL_STATUS
                  ? "keep '%s' in the coroutine's state"
                  : "keep '%s' in the coroutine's state, or make it static if there is only one instance",
              variable->name);
    offer_lasting_local(lint->drafter, finding, coroutine, variable);
    return finding;
}

/* In SafeC each run of statements between two labels of a switch is a scope. */
static bool is_fenced_off(const struct node *declaration, const struct node *await)
{
    for (const struct node *node = declaration; node && !node_is_within(await, node);
         node = node_next_sibling(node)) {
        if (node->kind == NODE_CASE || node->kind == NODE_DEFAULT)
            return true;
    }
    return false;
}

static bool is_mentioned_after(const struct node *start, const struct node *block,
                               const struct variable *variable)
{
    for (const struct node *node = start; node; node = node_after(node, block)) {
        if (node_mentions(node, variable))
            return true;
    }
    return false;
}

/* SafeC's compiler refuses a jump into the scope of a local, whether or not it is used afterwards. */
static const struct point *await_in_scope(const struct coroutine *coroutine, const struct variable *variable)
{
    const struct node *declaration = variable->declaration;
    const struct step *step = step_at(coroutine->graph, declaration);
    if (!step || step->is_in_prologue || !coroutine->dispatch)
        return NULL;
    const struct point *point = first_point_in_scope(coroutine, declaration);
    const struct node *owner = declaration->parent->parent;
    /* With an unused binding, the await in the arm is the only fault. */
    if (owner && owner->kind == NODE_MATCH && point &&
        !is_mentioned_after(point->label, declaration->parent, variable))
        return NULL;
    return point && !(owner && owner->kind == NODE_SWITCH && is_fenced_off(declaration, point->label)) ? point
                                                                                                       : NULL;
}

static void check_local(struct lint *lint, const struct coroutine *coroutine, const struct variable *variable)
{
    struct carried_value value;
    const struct point *point =
        lint->program->unit->language == LANGUAGE_SAFEC ? await_in_scope(coroutine, variable) : NULL;
    if (find_carried_value(lint->program, coroutine, variable, &value)) {
        struct finding *finding = report_local(lint, coroutine, variable, "loses its value at a suspension");
        note_carrying(lint, finding, variable, &value,
                      value.is_reset ? "but every poll has set it back" : "when that value is gone");
    } else if (point) {
        struct finding *finding =
            report_local(lint, coroutine, variable, "is in scope at an await, which SafeC does not allow");
        lint_note(lint, finding, point->span, "resuming here would jump past the declaration");
        lint_help(lint, finding,
                  "close a block around '%s' before the await, or keep it in the coroutine's state",
                  finding->subject);
    }
}

static void check_locals(struct lint *lint, const struct coroutine *coroutine)
{
    const GPtrArray *variables = declared_variables(lint->program, coroutine);
    FOR_EACH(const struct variable *, variable, variables) {
        if (variable->storage == STORAGE_LOCAL)
            check_local(lint, coroutine, variable);
    }
}

static void check_parameters(struct lint *lint, const struct coroutine *coroutine)
{
    for (uint32_t i = 0; i < coroutine->function->parameter_count; i++) {
        const struct variable *parameter = coroutine->function->parameters[i];
        struct carried_value value;
        if (!find_carried_value(lint->program, coroutine, parameter, &value))
            continue;
        struct finding *finding = lint_report(lint, parameter->span, parameter->name,
                                              "is changed, and the change is lost at a suspension");
        note_carrying(lint, finding, parameter, &value, "with the value that the next call brings");
        lint_help(lint, finding, "copy '%s' into the coroutine's state, and change the copy",
                  parameter->name);
    }
}

static void check_statics(struct lint *lint, const struct coroutine *coroutine)
{
    const GPtrArray *variables = declared_variables(lint->program, coroutine);
    FOR_EACH(const struct variable *, variable, variables) {
        struct carried_value value;
        if (variable->storage != STORAGE_STATIC_LOCAL ||
            !find_carried_value(lint->program, coroutine, variable, &value))
            continue;
        struct span instance = second_instance(lint->program, coroutine);
        if (!instance.source)
            return;
        struct finding *finding =
            lint_report(lint, variable->span, variable->name,
                        "carries a value over a suspension, but all instances share it");
        note_carrying(lint, finding, variable, &value, "and another instance may have changed it");
        lint_note(lint, finding, instance, "there can be another instance");
        lint_help(lint, finding, "keep '%s' in the coroutine's state", variable->name);
    }
}

const struct rule rule_local_across_await = {
    .id = "local-across-await",
    .severity = SEVERITY_ERROR,
    .summary = "A local variable's value is needed after a suspension.",
    .why =
        "A coroutine suspends by returning, so its locals die. The next poll has a new stack frame, in which "
        "the variable holds garbage, or whatever the code before the dispatch gives it. Such an initialiser only "
        "hides the fault from the compiler.\n\n"
        "A local is reported when a value that the body wrote reaches a suspension, and can be read after it "
        "before it is written again. Struct members are tracked one by one; an array is one value. A local that "
        "only the code before the dispatch sets, or that is saved to the state and loaded on entry, is fine.\n\n"
        "For `f(&x)`, the body of `f` decides whether it reads or writes; then `const`; then a table of well-known "
        "functions. Failing those, a call in a wait condition reads what was set up before it, and any other call "
        "writes.\n\n"
        "SafeC's compiler is stricter, and so is this rule there: any local that is declared after `ASYNC_BEGIN` "
        "and in scope at an await is reported.",
    .ignore_when =
        "The suspension and the read cannot happen in one run, for a reason that the function does not show.",
    .example = {LANGUAGE_C,
                C_JOB("") C_POLL("    int total = 0;\n"
                                 "    ASYNC_BEGIN(self->state, 1);\n"
                                 "    total += 42;\n"
                                 "    ASYNC_YIELD(1);\n"
                                 "    ASYNC_RETURN(total);\n"
                                 "    ASYNC_END;\n"),
                C_JOB("    int total;\n") C_POLL("    ASYNC_BEGIN(self->state, 1);\n"
                                                 "    self->total += 42;\n"
                                                 "    ASYNC_YIELD(1);\n"
                                                 "    ASYNC_RETURN(self->total);\n"
                                                 "    ASYNC_END;\n")},
    .check_coroutine = check_locals,
};

const struct rule rule_parameter_across_await = {
    .id = "parameter-across-await",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .summary = "A parameter is changed, and then read after a suspension.",
    .why = "Each poll is a new call with new arguments, so a change to a parameter does not last.",
    .ignore_when =
        "Each call is meant to bring a new value, as it brings a stream decoder the next chunk of input.",
    .example = {LANGUAGE_C,
                SWITCH_LIBRARY "struct job { int at, result; };\n\n"
                               "int job_step(struct job *job, int input)\n{\n"
                               "    BEGIN(job->at);\n"
                               "    input *= 2;\n"
                               "    YIELD(job->at);\n"
                               "    job->result = input;\n"
                               "    END(job->at);\n}\n",
                SWITCH_LIBRARY "struct job { int at, doubled, result; };\n\n"
                               "int job_step(struct job *job, int input)\n{\n"
                               "    BEGIN(job->at);\n"
                               "    job->doubled = input * 2;\n"
                               "    YIELD(job->at);\n"
                               "    job->result = job->doubled;\n"
                               "    END(job->at);\n}\n"},
    .check_coroutine = check_parameters,
};

#define TWO_JOBS \
    "\nint step_both(struct job *a, struct job *b)\n{\n    return job_step(a) & job_step(b);\n}\n"

const struct rule rule_shared_static = {
    .id = "shared-static",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .summary = "A static local carries a value over a suspension in a coroutine with several instances.",
    .why =
        "`static` keeps a value over a suspension, but there is one variable for all instances. While one is "
        "suspended, another overwrites it.\n\n"
        "A coroutine has several instances if the code in sight gives it different states, or a state from an "
        "array or behind a pointer.",
    .ignore_when = "Only one instance runs at a time, or they share the value on purpose.",
    .example = {LANGUAGE_C,
                SWITCH_LIBRARY "struct job { int at, input, result; };\n\n"
                               "int job_step(struct job *job)\n{\n"
                               "    static int doubled;\n"
                               "    BEGIN(job->at);\n"
                               "    doubled = job->input * 2;\n"
                               "    YIELD(job->at);\n"
                               "    job->result = doubled;\n"
                               "    END(job->at);\n}\n" TWO_JOBS,
                SWITCH_LIBRARY "struct job { int at, input, doubled, result; };\n\n"
                               "int job_step(struct job *job)\n{\n"
                               "    BEGIN(job->at);\n"
                               "    job->doubled = job->input * 2;\n"
                               "    YIELD(job->at);\n"
                               "    job->result = job->doubled;\n"
                               "    END(job->at);\n}\n" TWO_JOBS},
    .check_coroutine = check_statics,
};
