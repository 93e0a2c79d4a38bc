/* A static that holds one instance's value while another instance runs. */
#include "analysis/concurrency.h"
#include "analysis/formulas.h"
#include "analysis/liveness.h"
#include "analysis/unit_search.h"
#include "rules/examples.h"
#include "rules/losses.h"
#include "shapes/bookkeeping.h"

/* A total or a cache is read before a run has written it, and a fixed setting is the same for all. */
static bool is_meant_for_one_run(const struct coroutine *coroutine, const struct lost_value *value)
{
    const struct place *place = value->read->place;
    const GPtrArray *cells =
        cells_of(coroutine->graph, place_of_variable(coroutine->graph->places, place->root));
    g_autoptr(Liveness) liveness = liveness_new(coroutine->graph, cells, NEEDED_BY_READS);
    FOR_EACH(const struct cell *, cell, cells) {
        if (!g_ptr_array_find(cell->accesses, value->read, NULL) && cell->place != place)
            continue;
        if (place->is_exact && is_live_before(liveness, cell_at, coroutine->graph->entry))
            return false;
        FOR_EACH(const struct access *, access, cell->accesses) {
            if ((access->kinds & EFFECTS_THAT_REPLACE) &&
                !(is_constant(access->step->value, NULL) &&
                  same_value(access->step->value, value->write->value)))
                return true;
        }
    }
    return false;
}

/* An index that the coroutine never moves says which instance it is: an argument, a member or a task's
 * number. */
static bool is_indexed_by_instance(const struct graph *graph, const struct value *address)
{
    struct formula indices = formula_of(graph, NULL);
    add_to_formula(&indices, address);
    FOR_EACH_TERM(term, indices) {
        if (!term->place || !find_in_graph(graph, is_store_to, term->place))
            return true;
    }
    return false;
}

static bool has_slot_for_each_instance(const struct coroutine *coroutine, const struct variable *variable)
{
    bool is_indexed = false;
    const GPtrArray *steps = steps_of_root(coroutine->graph, variable);
    FOR_EACH(const struct step *, step, steps) {
        /* A pointer to the slot may stand for it from then on. */
        for (uint32_t i = 0; i < step->argument_count + 2; i++) {
            const struct value *address = i == 0   ? step->address
                                          : i == 1 ? step->value
                                                   : step->arguments[i - 2];
            if (!address || address->kind != VALUE_ADDRESS || !address->target ||
                address->target->root != variable || address->target->indirections > 0 ||
                !node_mentions(address->node, variable))
                continue;
            if (!is_indexed_by_instance(coroutine->graph, address))
                return false;
            is_indexed = true;
        }
    }
    return is_indexed;
}

static const struct lost_value *value_carried_by(const struct coroutine *coroutine,
                                                 const struct variable *variable)
{
    const struct lost_value *value =
        has_slot_for_each_instance(coroutine, variable) ? NULL : find_lost_value(coroutine, variable);
    return value && value->write && is_meant_for_one_run(coroutine, value) && !takes_turns(value->write)
               ? value
               : NULL;
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    if (!coroutine->state || coroutine->state->root->storage != STORAGE_PARAMETER)
        return;
    g_autoptr(GPtrArray) statics = variables_of(coroutine->function);
    for (guint i = statics->len; i-- > 0;) {
        const struct variable *variable = statics->pdata[i];
        if (variable->storage != STORAGE_STATIC_LOCAL || variable->type->is_const)
            g_ptr_array_remove_index(statics, i);
    }
    /* Both what a static carries and who else calls the coroutine take other files to be read. */
    const struct witness *instance = statics->len > 0 ? concurrent_instance(lint->program, coroutine) : NULL;
    if (statics->len == 0 || (!instance && !is_polled_from_outside(lint->program, coroutine)))
        return;
    FOR_EACH(const struct variable *, variable, statics) {
        const struct lost_value *value = value_carried_by(coroutine, variable);
        if (!value)
            continue;
        instance = instance ? instance : concurrent_instance_elsewhere(lint->program, coroutine);
        if (!instance)
            return;
        struct finding *finding = lint_report(
            lint, variable->span, variable->from_macro ? first_word(lint, variable->span) : variable->name,
            "carries a value over a suspension, but all instances share it");
        note_loss(lint, finding, variable, value, "and another instance may have changed it");
        note_witness(lint, finding, instance, "this runs one instance while another is suspended");
        lint_help(lint, finding, "keep '%s' in the coroutine's state", variable->name);
    }
}

#define TWO_JOBS \
    "\nint step_both(struct job *a, struct job *b)\n{\n    return job_step(a) & job_step(b);\n}\n"

const struct rule rule_shared_static = {
    .id = "shared-static",
    .severity = SEVERITY_WARNING,
    .summary =
        "A static local carries a value over a suspension while several instances of the coroutine run.",
    .why =
        "`static` keeps a value over a suspension, but there is one variable for all instances. While one is "
        "suspended, another overwrites it.\n\n"
        "Its file, or one that calls it, must show that two instances run at once: one loop or wait polls both, a loop goes round an array or list of them, "
        "one is spawned while another runs, or two tasks await it that never finish, or that one loop polls. If those tasks are in two other files, some function must call both. A static that is read before it is written, as a total is, "
        "is taken to be shared on purpose. So is one that the instances take turns at under a lock, and an array with a slot for each.",
    .ignore_when =
        "The instances share the value on purpose, or something out of sight makes them take turns.",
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
    .check_coroutine = check,
};
