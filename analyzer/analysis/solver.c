#include "analysis/solver.h"

#include "base/each.h"

enum {
    DEEPEST_NESTING = 48, /* a question below that waits in the queue, so the stack stays small */
    EXACT_CHANGES = 2,    /* an answer that changes more often is recursive, and must be made to settle */
    MOST_SWINGS = 200,    /* an answer that changes so often without growing only swings to and fro */
    EXACT_RECURSIONS = 2, /* a function that is met more often on one chain is asked for any arguments */
};

struct answer {
    struct graph *graph;
    struct question question;
    const struct summary *summary;
    GPtrArray *readers;         /* the answers that were made from it while it could change */
    const struct answer *asker; /* the first, or NULL */
    unsigned changes, swings;
    bool is_final, is_queued;
};

struct worklist {
    struct solver solver;
    struct linker *linker;
    GPtrArray *queue, *unsettled;
    struct answer *current;
    unsigned depth;
    guint provisional_answers;
};

static struct worklist *worklist_of(const struct program *program)
{
    return (struct worklist *)program->solver;
}

static GPtrArray *find_definers(struct program *program, const char *name)
{
    struct linker *linker = worklist_of(program)->linker;
    return linker ? linker->read_definers(linker, program, name) : NULL;
}

static GPtrArray *find_users(struct program *program, const char *words)
{
    struct linker *linker = worklist_of(program)->linker;
    return linker ? linker->read_users(linker, program, words) : NULL;
}

struct solver *solver_new(struct arena *arena, struct linker *linker)
{
    struct worklist *worklist = ARENA_NEW(arena, struct worklist);
    *worklist = (struct worklist){.solver = {find_definers, find_users},
                                  .linker = linker,
                                  .queue = arena_list(arena),
                                  .unsettled = arena_list(arena)};
    return &worklist->solver;
}

char *question_text(struct question question)
{
    return g_strdup_printf("%d %s %s", question.topic, question.subject ? question.subject : "",
                           question.context ? question.context : "");
}

static void enqueue(struct worklist *worklist, struct answer *answer)
{
    if (!answer->is_queued)
        g_ptr_array_add(worklist->queue, answer);
    answer->is_queued = true;
}

static void evaluate(struct worklist *worklist, struct answer *answer)
{
    struct answer *outer = worklist->current;
    guint provisional_before = worklist->provisional_answers;
    worklist->current = answer;
    worklist->depth++;
    bool was_recurring = answer->graph->is_recurring;
    answer->graph->is_recurring = answer->changes > EXACT_CHANGES;
    const struct summary *summary = summarise(answer->graph, answer->question);
    answer->graph->is_recurring = was_recurring;
    worklist->depth--;
    worklist->current = outer;
    answer->is_final = worklist->provisional_answers == provisional_before;
    if (summaries_equal(summary, answer->summary) || answer->swings == MOST_SWINGS)
        return;
    answer->changes++;
    answer->swings += summary->clauses->len <= answer->summary->clauses->len;
    answer->summary = summary;
    for (guint i = 0; answer->readers && i < answer->readers->len; i++)
        enqueue(worklist, answer->readers->pdata[i]);
    answer->readers = NULL;
}

static void settle(struct worklist *worklist)
{
    while (worklist->queue->len > 0) {
        struct answer *answer = g_ptr_array_steal_index(worklist->queue, worklist->queue->len - 1);
        answer->is_queued = false;
        evaluate(worklist, answer);
    }
    FOR_EACH(struct answer *, answer, worklist->unsettled)
        answer->is_final = true;
    g_ptr_array_set_size(worklist->unsettled, 0);
}

static struct answer *answer_to(struct program *program, struct function *function, struct question question)
{
    struct worklist *worklist = worklist_of(program);
    g_autofree char *text = question_text(question);
    g_autofree char *key = g_strdup_printf("%p %s", (void *)function, text);
    struct answer *answer = g_hash_table_lookup(program->answers, key);
    if (answer)
        return answer;
    /* A question about a place's value has no answer without its context. */
    bool has_constants = question.context && question.context[0] == '#';
    unsigned recursions = 0;
    for (const struct answer *asker = worklist->current; has_constants && asker; asker = asker->asker)
        recursions += asker->graph->function == function;
    if (recursions > EXACT_RECURSIONS)
        return answer_to(program, function, (struct question){question.topic, question.subject, NULL});
    answer = ARENA_NEW(program->arena, struct answer);
    answer->asker = worklist->current;
    answer->graph = graph_of(program, function);
    answer->question = (struct question){question.topic, arena_string(program->arena, question.subject),
                                         arena_string(program->arena, question.context)};
    answer->summary = summary_new(program->arena);
    g_hash_table_insert(program->answers, (void *)arena_string(program->arena, key), answer);
    g_ptr_array_add(worklist->unsettled, answer);
    (worklist->depth < DEEPEST_NESTING ? evaluate : enqueue)(worklist, answer);
    return answer;
}

const struct summary *summary_of(struct program *program, struct function *function, struct question question)
{
    if (!program->solver)
        program->solver = solver_new(program->arena, NULL);
    struct worklist *worklist = worklist_of(program);
    struct answer *answer = answer_to(program, function, question);
    if (!worklist->current) {
        settle(worklist);
    } else if (!answer->is_final) {
        worklist->provisional_answers++;
        answer->readers = answer->readers ? answer->readers : arena_list(program->arena);
        g_ptr_array_add(answer->readers, worklist->current);
    }
    return answer->summary;
}

const struct summary *linked_summary(const struct step *call, struct question question)
{
    struct worklist *worklist = worklist_of(call->graph->program);
    return worklist && worklist->linker ? worklist->linker->find(worklist->linker, call, question) : NULL;
}

const struct summary *summary_by_callers(struct program *program, const struct function *function,
                                         struct question question)
{
    struct linker *linker = program->solver ? worklist_of(program)->linker : NULL;
    return linker ? linker->ask_callers(linker, program, function, question) : NULL;
}

guint provisional_answers(const struct program *program)
{
    return program->solver ? worklist_of(program)->provisional_answers : 0;
}
