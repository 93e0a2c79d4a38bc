/* Chooses the files to ask about a callee, or about the callers of a coroutine. */
#include "driver/linker.h"

#include "analysis/formulas.h"
#include "base/each.h"
#include "driver/linked_files.h"
#include "lex/words.h"
#include "project/call_names.h"
#include "project/path_hints.h"
#include "project/questions.h"

#include <string.h>

/* With more definitions than a few boards have, the project is many programs, and the nearest are the
 * caller's. */
enum { MOST_BOARDS = 4, MOST_DEFINITIONS = 16 };

#define HARMS \
    (EFFECT_READ | EFFECT_KEEP | EFFECT_FREE | EFFECT_LOCK | EFFECT_BLOCK | EFFECT_UNWIND | EFFECT_THROW | \
     EFFECT_SUSPEND)

static void keep_nearest(GPtrArray *paths, const char *caller)
{
    guint nearest = 0;
    FOR_EACH(const char *, path, paths)
        nearest = MAX(nearest, shared_folders(path, caller));
    for (guint i = paths->len; i-- > 0;) {
        if (shared_folders(paths->pdata[i], caller) < nearest)
            g_ptr_array_remove_index(paths, i);
    }
}

/* Programs that began as copies of each other have files of the same name, and each links its own. */
static void drop_others_copies(GPtrArray *paths, const char *caller)
{
    const char *own = NULL;
    FOR_EACH(const char *, path, paths) {
        if (folder_count(path) == folder_count(caller) &&
            shared_folders(path, caller) == folder_count(caller))
            own = path;
    }
    g_autofree char *name = own ? g_strdup(strrchr(own, '/')) : NULL;
    for (guint i = paths->len; name && i-- > 0;) {
        if (paths->pdata[i] != own && g_str_has_suffix(paths->pdata[i], name))
            g_ptr_array_remove_index(paths, i);
    }
}

/* The effects that the topic's answer can only come from a call for; 0 if a body needs no call to give one.
 */
static effect_set effects_to_reach(enum topic topic)
{
    switch (topic) {
    case TOPIC_ACCESS:
    case TOPIC_ESCAPE:
    case TOPIC_CANCEL:
    case TOPIC_RETURN:
    case TOPIC_FUTURE:
    case TOPIC_TIME:
    case TOPIC_ATTEMPT:
        return 0;
    case TOPIC_NORETURN:
        return topic_effects(TOPIC_HALT) | EFFECT_NORETURN;
    default:
        return topic_effects(topic);
    }
}

static bool file_names(const struct project_linker *linker, struct unit *caller, const char *path,
                       const char *word)
{
    g_ptr_array_add(caller->inputs, (void *)arena_string(caller->arena, path));
    g_autoptr(Source) source = source_read_real(path, linker->request->overlays, NULL);
    return source && has_word(text_from(source, 0), word);
}

/* A global is followed into the files that name it. Any call may lead to the file that has a static. */
static bool may_touch(const struct project_linker *linker, const struct step *call, const char *path,
                      const char *global)
{
    if (strchr(global + 1, '@'))
        return call->graph->places &&
               is_static_of_other_file(call->graph, place_at_path(call->graph, global));
    return file_names(linker, call->graph->program->unit, path, global + 1);
}

/* As the index lists it: with its class alone, and without the class's template arguments. */
static char *scoped_name(const char *owner, const char *name)
{
    g_autofree char *class = owner ? g_strndup(owner, strcspn(owner, "<")) : NULL;
    if (!class)
        return g_strdup(name);
    return g_strconcat(strrchr(class, ':') ? strrchr(class, ':') + 1 : class, "::", name, NULL);
}

static const struct summary *find_callee(struct linker *base, const struct step *call,
                                         struct question question)
{
    struct project_linker *linker = (struct project_linker *)base;
    struct program *caller = call->graph->program;
    struct unit *unit = caller->unit;
    /* A SafeC unit holds its whole package. In C++, a call with no callee is a template's or an absent
     * library's. */
    if (unit->language == LANGUAGE_SAFEC || (unit->language == LANGUAGE_CXX && !call->callee))
        return NULL;
    struct projects *projects = loader_projects(linker->loader, unit, linker->request);
    const char *owner = call->callee ? call->callee->owner : NULL;
    g_autofree char *name = scoped_name(owner, call->name);
    g_autoptr(GPtrArray) paths = ask_index(projects, unit->path, ASK_FUNCTION_DEFINERS, name);
    /* What a C++ header defines is inline, so a caller would have included it. */
    for (guint i = paths->len; unit->language == LANGUAGE_CXX && i-- > 0;) {
        if (is_header_path(paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    }
    drop_others_copies(paths, unit->path);
    if (paths->len > MOST_BOARDS)
        keep_nearest(paths, unit->path);
    effect_set kinds = paths->len > 0 ? effects_to_reach(question.topic) : 0;
    g_autofree char *reach = kinds ? reach_question(caller->models, kinds, call->name) : NULL;
    g_autoptr(GPtrArray) reaching =
        reach ? ask_index(projects, unit->path, ASK_DEFINERS_THAT_REACH, reach) : NULL;
    /* What helps the caller counts if any definition does it. Harm counts only if all do. */
    bool needs_all = question.topic == TOPIC_BLOCK || question.topic == TOPIC_UNWIND ||
                     question.topic == TOPIC_FREE || question.topic == TOPIC_NORETURN ||
                     question.topic == TOPIC_SUSPEND;
    const struct reply nothing = {true, summary_new(linker->arena)};
    struct reply reply = {0};
    for (guint i = paths->len; i-- > 0;) {
        if (reaching ? g_ptr_array_find_with_equal_func(reaching, paths->pdata[i], g_str_equal, NULL)
                     : !question.subject || question.subject[0] != '@' ||
                           may_touch(linker, call, paths->pdata[i], question.subject))
            continue;
        reply = nothing;
        g_ptr_array_remove_index(paths, i);
    }
    const struct place *pointer = call->value ? function_called_by(call)->parent : NULL;
    const char *member = pointer && pointer->name ? pointer->name : "";
    struct inquiry inquiry = {call->name,
                              owner,
                              call->argument_count,
                              question,
                              pointer ? member : NULL,
                              first_record(call->callee)};
    for (guint i = 0;
         i < paths->len && !(reply.is_defined && (!reply.summary || (needs_all && !reply.summary->kinds)));
         i++) {
        /* Of very many, the rest are read only while all so far agree on some harm. */
        if (i > 0 && paths->len > MOST_DEFINITIONS && reply.summary && !(reply.summary->kinds & HARMS))
            return NULL;
        add_reply(linker->arena, &reply,
                  reply_of_file(linker, linked_file_for(linker, caller, paths->pdata[i]), &inquiry));
    }
    return reply.summary;
}

static GPtrArray *read_others(struct project_linker *linker, struct program *asking, const GPtrArray *paths)
{
    GPtrArray *programs = g_ptr_array_new();
    FOR_EACH(const char *, path, paths) {
        if (g_str_equal(path, asking->unit->path))
            continue;
        struct linked_file *file = linked_file_for(linker, asking, path);
        read_linked_file(linker, file);
        g_ptr_array_add(programs, file->program);
    }
    return programs;
}

static GPtrArray *read_definers(struct linker *base, struct program *caller, const char *name)
{
    struct project_linker *linker = (struct project_linker *)base;
    struct projects *projects = loader_projects(linker->loader, caller->unit, linker->request);
    g_autoptr(GPtrArray) paths = ask_index(projects, caller->unit->path, ASK_FUNCTION_DEFINERS, name);
    keep_nearest(paths, caller->unit->path);
    return paths->len <= MOST_BOARDS ? read_others(linker, caller, paths) : g_ptr_array_new();
}

static GPtrArray *read_users(struct linker *base, struct program *program, const char *words)
{
    struct project_linker *linker = (struct project_linker *)base;
    if (program->unit->language == LANGUAGE_SAFEC)
        return NULL;
    struct projects *projects = loader_projects(linker->loader, program->unit, linker->request);
    g_autoptr(GPtrArray) paths = ask_index(projects, program->unit->path, ASK_USERS, words);
    return paths->len < MOST_USERS ? read_others(linker, program, paths) : NULL;
}

static const struct summary *ask_callers(struct linker *base, struct program *program,
                                         const struct function *function, struct question question)
{
    struct project_linker *linker = (struct project_linker *)base;
    struct unit *unit = program->unit;
    struct projects *projects = loader_projects(linker->loader, unit, linker->request);
    g_autofree char *name = scoped_name(function->owner, function->name);
    g_autoptr(GPtrArray) definers = ask_index(projects, unit->path, ASK_FUNCTION_DEFINERS, name);
    g_autoptr(GPtrArray) callers = ask_index(projects, unit->path, ASK_CALLERS, function->name);
    g_autofree char *class = function->owner ? g_strndup(name, strcspn(name, ":")) : NULL;
    struct inquiry inquiry = {
        function->name, function->owner, function->parameter_count, question, NULL, NULL};
    FOR_EACH(const char *, path, callers) {
        /* Of several definitions, a caller means the nearest. */
        bool may_mean_another = false;
        FOR_EACH(const char *, definer, definers)
            may_mean_another |= !g_str_equal(definer, unit->path) && !is_header_path(definer) &&
                                shared_folders(definer, path) >= shared_folders(unit->path, path);
        if (may_mean_another || g_str_equal(path, unit->path) ||
            (class && !file_names(linker, unit, path, class)))
            continue;
        struct reply reply = reply_of_file(linker, linked_file_for(linker, program, path), &inquiry);
        if (reply.summary && reply.summary->clauses->len > 0)
            return reply.summary;
    }
    return NULL;
}

struct project_linker *project_linker_new(struct loader *loader, const struct load_request *request,
                                          const char *const *models, struct summary_store *store)
{
    struct arena *arena = arena_new();
    struct project_linker *linker = ARENA_NEW(arena, struct project_linker);
    *linker = (struct project_linker){{find_callee, read_definers, ask_callers, read_users},
                                      arena,
                                      loader,
                                      request,
                                      models,
                                      store,
                                      solver_new(arena, &linker->linker),
                                      arena_table(arena, g_str_hash, g_str_equal),
                                      arena_table(arena, NULL, NULL)};
    return linker;
}

struct solver *project_linker_solver(const struct project_linker *linker)
{
    return linker->solver;
}
