#include "analysis/waits.h"

#include "base/each.h"

/* Where the paths from an edge of a test first come to. */
struct outcomes {
    const struct step *test;
    const struct loop *loop; /* NULL to stay within the test's macro */
    const struct step *suspension;
    bool leaves, repeats;
};

bool is_in_loop(const struct step *step, const struct loop *loop)
{
    const struct loop *own =
        step->kind == STEP_SUSPEND && step->incoming ? step->incoming->from->loop : step->loop;
    while (own && own != loop)
        own = own->outer;
    return own != NULL;
}

static enum verdict note_outcome(struct path *path, void *data)
{
    struct outcomes *outcomes = data;
    const struct step *step = path->step;
    if (step->kind == STEP_SUSPEND)
        outcomes->suspension = outcomes->suspension ? outcomes->suspension : step;
    else if (step == outcomes->test)
        outcomes->repeats = true;
    else if (outcomes->loop ? !is_in_loop(step, outcomes->loop) : step->wait != outcomes->test->wait)
        outcomes->leaves = true;
    else
        return WALK_ON;
    return outcomes->suspension && outcomes->repeats && outcomes->leaves ? END_WALK : END_PATH;
}

/* Every edge leads to a step that does nothing, so a walk may start after that. */
static struct outcomes outcomes_of(const struct edge *edge, const struct loop *loop)
{
    struct outcomes outcomes = {.test = edge->from, .loop = loop};
    if (note_outcome(&(struct path){.step = edge->to}, &outcomes) == WALK_ON)
        walk_after(edge->to,
                   (struct walk){.visit = note_outcome, .data = &outcomes, .facts = &(struct facts){0}});
    return outcomes;
}

static int eagerness(struct outcomes outcomes)
{
    return (outcomes.leaves ? 1 : 0) - (outcomes.suspension ? 1 : 0);
}

static bool is_turned_before_leaving(const struct step *branch, const struct place *place)
{
    FOR_EACH(const struct step *, suspension, branch->wait->suspensions) {
        for (guint i = branch->index; suspension->incoming && i < suspension->incoming->from->index; i++) {
            const struct step *step = branch->graph->steps->pdata[i];
            if (step->kind == STEP_STORE && step->place == place && is_constant(step->value, NULL))
                return true;
        }
    }
    return false;
}

/* Such as the flag by which a yield tells a resume from its first pass. */
static bool tests_own_flag(const struct step *branch)
{
    const struct place *place = place_tested_at(branch);
    if (!place || !branch->wait || !branch->is_from_macro)
        return false;
    return place->is_in_frame ? place->root->storage == STORAGE_LOCAL && place->root->from_macro
                              : is_turned_before_leaving(branch, place);
}

static bool is_made_again(const struct step *test)
{
    const struct place *place = place_tested_at(test);
    if (!place)
        return g_hash_table_contains(test->graph->conditions, test->value);
    const GPtrArray *steps = steps_of_root(test->graph, place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->user && step->user != test && place_tested_at(step->user) == place)
            return true;
    }
    return false;
}

/*
 * Whether the arms of a test meet again, with no way out and nothing set that a later test reads. Such a test
 * ends no wait, and to walk the loop from each of many would take quadratic time.
 */
static bool has_no_say(const struct step *test, const struct loop *loop)
{
    const struct graph *graph = test->graph;
    if (is_made_again(test))
        return false;
    uint32_t join = test->index + 1;
    for (uint32_t i = test->index; i < join; i++) {
        const struct step *step = graph->steps->pdata[i];
        if (step->kind == STEP_SUSPEND)
            continue;
        if ((step->is_reachable && !step->edges) ||
            (step->kind == STEP_STORE && !step->wait && g_hash_table_contains(graph->tested, step->place)))
            return false;
        FOR_EACH_EDGE(edge, step) {
            if (edge->to->kind == STEP_SUSPEND)
                continue;
            if (edge->to->index <= test->index || !is_in_loop(edge->to, loop))
                return false;
            join = MAX(join, edge->to->index);
        }
    }
    return true;
}

bool find_wait(const struct step *step, struct wait_test *wait)
{
    const struct loop *loop = step->wait ? NULL : step->loop;
    if (step->kind != STEP_BRANCH || !step->is_reachable || !step->value || !step->edges ||
        step->edges->kind != EDGE_TRUE || !step->edges->next || !(step->wait || (loop && loop->suspends)) ||
        tests_own_flag(step) || (loop && has_no_say(step, loop)))
        return false;
    struct outcomes if_true = outcomes_of(step->edges, loop);
    struct outcomes if_false = outcomes_of(step->edges->next, loop);
    bool goes_on_if_true = eagerness(if_true) > eagerness(if_false);
    struct outcomes held = goes_on_if_true ? if_false : if_true;
    struct outcomes freed = goes_on_if_true ? if_true : if_false;
    *wait = (struct wait_test){.test = step,
                               .suspension = held.suspension,
                               .loop = loop,
                               .going_on = goes_on_if_true ? step->edges : step->edges->next,
                               .is_needed = !held.leaves,
                               .suspends_every_time = !held.repeats};
    return eagerness(freed) > eagerness(held) && freed.leaves && !freed.repeats && held.suspension;
}

static bool is_all_of_its_loop(const struct step *test)
{
    const struct loop *loop = test->loop;
    const struct node *choice = statement_of(test->node);
    if (test->kind != STEP_BRANCH || test->wait || !loop->suspends || loop->end->is_reachable || !choice ||
        choice->kind != NODE_IF || node_child(choice, 2))
        return false;
    for (uint32_t i = loop->head->index; i < loop->end->index; i++) {
        const struct step *step = test->graph->steps->pdata[i];
        bool is_outside = !step->wait && step->node && !node_is_within(step->node, choice);
        bool is_other_test = step->kind == STEP_BRANCH && step != test && step->node &&
                             node_is_within(step->node, choice->children[0]);
        if (is_other_test || (is_outside && (step->kind == STEP_CALL || step->kind == STEP_STORE)))
            return false;
    }
    return true;
}

bool find_wait_by_loop(const struct step *test, struct wait_test *wait)
{
    if (!test->loop || !test->is_reachable || !is_all_of_its_loop(test) || test->edges->kind != EDGE_TRUE)
        return false;
    const struct node *action = statement_of(test->node)->children[1];
    /* Under a `!`, the test's own outcomes are exchanged. */
    const struct step *next = test->edges->to;
    while (next->kind == STEP_NOTHING && next->edges && !node_is_within(next->node, action) &&
           next->edges->to->index > next->index)
        next = next->edges->to;
    const struct edge *going_on = node_is_within(next->node, action) ? test->edges : test->edges->next;
    struct outcomes held = outcomes_of(going_on == test->edges ? test->edges->next : test->edges, test->loop);
    *wait = (struct wait_test){.test = test,
                               .suspension = held.suspension,
                               .going_on = going_on,
                               .is_needed = true,
                               .suspends_every_time = !held.repeats};
    return held.suspension;
}

bool find_wait_for_result(const struct step *call, struct wait_test *wait)
{
    const struct step *user = final_user(call);
    return user && find_wait(user, wait);
}

bool goes_on_when(const struct wait_test *wait, bool truth)
{
    return (wait->going_on->kind == EDGE_TRUE) == truth;
}

const struct loop *loop_around(const struct wait_test *wait)
{
    const struct loop *loop = wait->loop ? wait->loop->outer : wait->test->loop;
    while (loop && wait->test->wait && loop->head->wait == wait->test->wait)
        loop = loop->outer;
    return loop;
}

static enum verdict find_yield(struct path *path, void *data G_GNUC_UNUSED)
{
    struct wait_test wait;
    if (path->step->kind == STEP_SUSPEND)
        return END_WALK;
    return find_wait(path->step, &wait) ? END_PATH : WALK_ON;
}

bool may_end_slice(const struct wait_test *wait)
{
    return !wait->suspends_every_time && loop_around(wait) &&
           walk_after(wait->going_on->to, (struct walk){.visit = find_yield});
}

bool repeats_within_poll(const struct step *step)
{
    struct outcomes outcomes = {.test = step, .loop = step->loop};
    walk_after(step, (struct walk){.visit = note_outcome, .data = &outcomes});
    return outcomes.repeats;
}
