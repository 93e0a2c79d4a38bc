#include "driver/linker.h"

#include "analysis/concurrency.h"
#include "analysis/effects.h"
#include "base/each.h"
#include "front/clang/initialisers.h"
#include "lex/words.h"
#include "project/call_names.h"
#include "project/path_hints.h"
#include "project/questions.h"

#include <string.h>

/* With more definitions than a few boards have, the project is many programs, and the nearest are the
 * caller's. */
enum { MOST_BOARDS = 4, MOST_DEFINITIONS = 16 };
enum { MOST_FILES_STORED = 64 };

#define HARMS \
    (EFFECT_READ | EFFECT_KEEP | EFFECT_FREE | EFFECT_LOCK | EFFECT_BLOCK | EFFECT_UNWIND | EFFECT_THROW | \
     EFFECT_SUSPEND)

/* What a file says of a callee. */
struct reply {
    bool is_defined;
    const struct summary *summary; /* NULL if a definition cannot be read */
};

struct inquiry {
    const char *name, *owner;
    uint32_t argument_count;
    struct question question;
    const char *member; /* if the name is a table's: the member that is called, or empty for an element */
};

struct linked_file {
    struct load_request request;
    struct unit *basis;      /* it holds nothing but what the stored answers depend on */
    struct program *program; /* NULL until the file is read */
    GHashTable *stored;      /* key -> its entry among the stored answers */
    GHashTable *inquiries;   /* key -> struct inquiry, for those that the program has answered */
    GHashTable *consulted;   /* the files that the program's answers rest on */
    bool is_called_directly;
};

struct project_linker {
    struct linker linker;
    struct arena *arena;
    struct loader *loader;
    const struct load_request *request;
    const char *const *models;
    struct summary_store *store;
    struct solver *solver;
    GHashTable *files; /* path -> struct linked_file */
    GHashTable *by_program;
};

static struct linked_file *file_at(struct project_linker *linker, const char *path)
{
    struct arena *arena = linker->arena;
    struct linked_file *file = g_hash_table_lookup(linker->files, path);
    if (file)
        return file;
    file = ARENA_NEW(arena, struct linked_file);
    *file = (struct linked_file){*linker->request,
                                 arena_own(arena, unit_new(path, LANGUAGE_C), (GDestroyNotify)unit_free),
                                 NULL,
                                 arena_table(arena, g_str_hash, g_str_equal),
                                 arena_table(arena, g_str_hash, g_str_equal),
                                 arena_table(arena, NULL, NULL),
                                 false};
    file->request.path = arena_string(arena, path);
    file->request.is_for_other_file = true;
    g_ptr_array_add(file->basis->inputs, (void *)file->basis->path);
    g_hash_table_insert(linker->files, (void *)file->request.path, file);
    g_autoptr(GVariant) answers =
        linker->store ? linker->store->find(linker->store, &file->request, linker->models, file->basis)
                      : NULL;
    for (gsize i = 0; answers && i < g_variant_n_children(answers); i++) {
        GVariant *entry =
            arena_own(arena, g_variant_get_child_value(answers, i), (GDestroyNotify)g_variant_unref);
        g_autoptr(GVariant) key = g_variant_get_child_value(entry, 0);
        g_hash_table_insert(file->stored, (void *)arena_string(arena, g_variant_get_bytestring(key)), entry);
    }
    return file;
}

static bool may_be_callee(const struct function *function, const struct inquiry *inquiry)
{
    return !function->is_static && g_str_equal(function->name, inquiry->name) &&
           g_strcmp0(function->owner, inquiry->owner) == 0 &&
           (function->is_variadic ? function->parameter_count <= inquiry->argument_count
                                  : function->parameter_count == inquiry->argument_count);
}

static void add_reply(struct arena *arena, struct reply *all, struct reply one)
{
    if (one.is_defined && all->is_defined)
        all->summary = all->summary && one.summary ? summaries_meet(arena, all->summary, one.summary) : NULL;
    else if (one.is_defined)
        *all = one;
}

static struct reply reply_of_program(struct program *program, const struct inquiry *inquiry)
{
    if (inquiry->question.topic == TOPIC_INSTANCES)
        return (struct reply){
            true, summarise_instances(program, inquiry->owner, inquiry->name, inquiry->question.subject)};
    struct reply reply = {0};
    const struct variable *table = inquiry->member ? c_read_global(program->unit, inquiry->name) : NULL;
    if (table && !table->file)
        return (struct reply){true, table_summary(program, table, *inquiry->member ? inquiry->member : NULL,
                                                  inquiry->question)};
    FOR_EACH(struct function *, function, program->unit->functions) {
        if (may_be_callee(function, inquiry))
            add_reply(program->arena, &reply,
                      (struct reply){true, has_readable_body(function)
                                               ? summary_of(program, function, inquiry->question)
                                               : NULL});
    }
    return reply;
}

static void read_file(struct project_linker *linker, struct linked_file *file)
{
    if (file->program)
        return;
    file->program = program_new(loader_load(linker->loader, &file->request), linker->models);
    file->program->solver = linker->solver;
    g_hash_table_insert(linker->by_program, file->program, file);
}

static struct linked_file *consult(struct project_linker *linker, struct program *caller, const char *path)
{
    struct linked_file *asking = g_hash_table_lookup(linker->by_program, caller);
    struct linked_file *file = file_at(linker, path);
    file->is_called_directly |= !asking;
    if (asking)
        g_hash_table_add(asking->consulted, file);
    return file;
}

static struct reply reply_of_file(struct project_linker *linker, struct linked_file *file,
                                  const struct inquiry *inquiry)
{
    struct arena *arena = linker->arena;
    g_autofree char *question = question_text(inquiry->question);
    g_autofree char *key =
        g_strdup_printf("%s::%s.%s/%u %s", inquiry->owner ? inquiry->owner : "", inquiry->name,
                        inquiry->member ? inquiry->member : "", inquiry->argument_count, question);
    GVariant *stored = g_hash_table_lookup(file->stored, key);
    if (stored) {
        gboolean is_defined = false;
        g_autoptr(GVariant) packed = NULL;
        g_variant_get(stored, "(@aybm@" PACKED_SUMMARY_TYPE ")", NULL, &is_defined, &packed);
        return (struct reply){is_defined, packed ? summary_unpack(arena, packed) : NULL};
    }
    read_file(linker, file);
    if (!g_hash_table_contains(file->inquiries, key)) {
        struct inquiry *kept = ARENA_NEW(arena, struct inquiry);
        *kept = (struct inquiry){arena_string(arena, inquiry->name),
                                 arena_string(arena, inquiry->owner),
                                 inquiry->argument_count,
                                 {inquiry->question.topic, arena_string(arena, inquiry->question.subject),
                                  arena_string(arena, inquiry->question.context)},
                                 arena_string(arena, inquiry->member)};
        g_hash_table_insert(file->inquiries, (void *)arena_string(arena, key), kept);
    }
    return reply_of_program(file->program, inquiry);
}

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

/* A global is followed into the files that name it. */
static bool may_touch(const struct project_linker *linker, struct unit *caller, const char *path,
                      const char *global)
{
    return !strchr(global + 1, '@') && file_names(linker, caller, path, global + 1);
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
                           may_touch(linker, unit, paths->pdata[i], question.subject))
            continue;
        reply = nothing;
        g_ptr_array_remove_index(paths, i);
    }
    const struct place *pointer = call->value ? function_called_by(call)->parent : NULL;
    const char *member = pointer && pointer->name ? pointer->name : "";
    struct inquiry inquiry = {call->name, owner, call->argument_count, question, pointer ? member : NULL};
    for (guint i = 0;
         i < paths->len && !(reply.is_defined && (!reply.summary || (needs_all && !reply.summary->kinds)));
         i++) {
        /* Of very many, the rest are read only while all so far agree on some harm. */
        if (i > 0 && paths->len > MOST_DEFINITIONS && reply.summary && !(reply.summary->kinds & HARMS))
            return NULL;
        add_reply(linker->arena, &reply,
                  reply_of_file(linker, consult(linker, caller, paths->pdata[i]), &inquiry));
    }
    return reply.summary;
}

static GPtrArray *read_definers(struct linker *base, struct program *caller, const char *name)
{
    struct project_linker *linker = (struct project_linker *)base;
    struct projects *projects = loader_projects(linker->loader, caller->unit, linker->request);
    g_autoptr(GPtrArray) paths = ask_index(projects, caller->unit->path, ASK_FUNCTION_DEFINERS, name);
    keep_nearest(paths, caller->unit->path);
    GPtrArray *programs = g_ptr_array_new();
    for (guint i = 0; paths->len <= MOST_BOARDS && i < paths->len; i++) {
        if (g_str_equal(paths->pdata[i], caller->unit->path))
            continue;
        struct linked_file *file = consult(linker, caller, paths->pdata[i]);
        read_file(linker, file);
        g_ptr_array_add(programs, file->program);
    }
    return programs;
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
    struct inquiry inquiry = {function->name, function->owner, function->parameter_count, question, NULL};
    FOR_EACH(const char *, path, callers) {
        /* Of several definitions, a caller means the nearest. */
        bool may_mean_another = false;
        FOR_EACH(const char *, definer, definers)
            may_mean_another |= !g_str_equal(definer, unit->path) && !is_header_path(definer) &&
                                shared_folders(definer, path) >= shared_folders(unit->path, path);
        if (may_mean_another || g_str_equal(path, unit->path) ||
            (class && !file_names(linker, unit, path, class)))
            continue;
        struct reply reply = reply_of_file(linker, consult(linker, program, path), &inquiry);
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
    *linker = (struct project_linker){{find_callee, read_definers, ask_callers},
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

/* Makes the file's basis take in those of all the files that it has consulted, directly or not. */
static void complete_basis(struct linked_file *file, GHashTable *completed)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, file);
    FOR_EACH(struct linked_file *, other, queue) {
        if (!g_hash_table_add(seen, other))
            continue;
        if (other != file)
            unit_depend_on(file->basis, other->basis);
        if (!other->program || g_hash_table_contains(completed, other))
            continue;
        unit_depend_on(file->basis, other->program->unit);
        GHashTableIter consulted;
        g_hash_table_iter_init(&consulted, other->consulted);
        for (void *next; g_hash_table_iter_next(&consulted, &next, NULL);)
            g_ptr_array_add(queue, next);
    }
    g_hash_table_add(completed, file);
}

static GVariant *pack_answers(const struct linked_file *file)
{
    GVariantBuilder answers = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(STORED_ANSWERS_TYPE));
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, file->stored);
    for (void *entry; g_hash_table_iter_next(&entries, NULL, &entry);)
        g_variant_builder_add_value(&answers, entry);
    g_hash_table_iter_init(&entries, file->inquiries);
    for (void *key, *inquiry; g_hash_table_iter_next(&entries, &key, &inquiry);) {
        struct reply reply = reply_of_program(file->program, inquiry);
        g_variant_builder_add(&answers, "(^aybm@" PACKED_SUMMARY_TYPE ")", key, reply.is_defined,
                              reply.summary ? summary_pack(reply.summary) : NULL);
    }
    return g_variant_ref_sink(g_variant_builder_end(&answers));
}

void project_linker_finish(struct project_linker *linker, struct unit *checked)
{
    g_autoptr(GList) files = g_hash_table_get_values(linker->files);
    g_autoptr(GHashTable) completed = g_hash_table_new(NULL, NULL);
    for (const GList *link = files; link; link = link->next) {
        struct linked_file *file = link->data;
        unit_depend_on(checked, file->basis);
        if (file->program)
            unit_depend_on(checked, file->program->unit);
    }
    /* Along a long chain of files each basis would list all the files below, and only the first is ever asked
     * for. */
    for (const GList *link = files; link && linker->store; link = link->next) {
        struct linked_file *file = link->data;
        if (!file->program ||
            (g_hash_table_size(linker->files) > MOST_FILES_STORED && !file->is_called_directly))
            continue;
        complete_basis(file, completed);
        file->basis->database_root = file->program->unit->database_root;
        g_autoptr(GVariant) answers = pack_answers(file);
        linker->store->keep(linker->store, &file->request, linker->models, answers, file->basis);
    }
    loader_projects(linker->loader, checked, linker->request);
    for (const GList *link = files; link; link = link->next) {
        struct program *program = ((struct linked_file *)link->data)->program;
        struct unit *unit = program ? program->unit : NULL;
        g_clear_pointer(&program, program_free);
        g_clear_pointer(&unit, unit_free);
    }
    arena_free(linker->arena);
}
