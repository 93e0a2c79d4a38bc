#include "driver/linked_files.h"

#include "analysis/concurrency.h"
#include "analysis/effects.h"
#include "base/each.h"
#include "front/clang/initialisers.h"

enum { MOST_FILES_STORED = 64 };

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

const char *first_record(const struct function *function)
{
    const struct type *target = function && !function->is_method && function->parameter_count > 0
                                    ? function->parameters[0]->type->target
                                    : NULL;
    return target && target->kind == TYPE_RECORD ? target->name : NULL;
}

static bool may_be_callee(const struct function *function, const struct inquiry *inquiry)
{
    const char *record = first_record(function);
    return !function->is_static && (!record || !inquiry->record || g_str_equal(record, inquiry->record)) &&
           g_str_equal(function->name, inquiry->name) && g_strcmp0(function->owner, inquiry->owner) == 0 &&
           (function->is_variadic ? function->parameter_count <= inquiry->argument_count
                                  : function->parameter_count == inquiry->argument_count);
}

void add_reply(struct arena *arena, struct reply *all, struct reply one)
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

void read_linked_file(struct project_linker *linker, struct linked_file *file)
{
    if (file->program)
        return;
    file->program = program_new(loader_load(linker->loader, &file->request), linker->models);
    file->program->solver = linker->solver;
    g_hash_table_insert(linker->by_program, file->program, file);
}

struct linked_file *linked_file_for(struct project_linker *linker, struct program *caller, const char *path)
{
    struct linked_file *asking = g_hash_table_lookup(linker->by_program, caller);
    struct linked_file *file = file_at(linker, path);
    file->is_called_directly |= !asking;
    if (asking)
        g_hash_table_add(asking->consulted, file);
    return file;
}

struct reply reply_of_file(struct project_linker *linker, struct linked_file *file,
                           const struct inquiry *inquiry)
{
    struct arena *arena = linker->arena;
    g_autofree char *question = question_text(inquiry->question);
    g_autofree char *key =
        g_strdup_printf("%s::%s.%s/%u(%s) %s", inquiry->owner ? inquiry->owner : "", inquiry->name,
                        inquiry->member ? inquiry->member : "", inquiry->argument_count,
                        inquiry->record ? inquiry->record : "", question);
    GVariant *stored = g_hash_table_lookup(file->stored, key);
    if (stored) {
        gboolean is_defined = false;
        g_autoptr(GVariant) packed = NULL;
        g_variant_get(stored, "(@aybm@" PACKED_SUMMARY_TYPE ")", NULL, &is_defined, &packed);
        return (struct reply){is_defined, packed ? summary_unpack(arena, packed) : NULL};
    }
    read_linked_file(linker, file);
    if (!g_hash_table_contains(file->inquiries, key)) {
        struct inquiry *kept = ARENA_NEW(arena, struct inquiry);
        *kept = (struct inquiry){arena_string(arena, inquiry->name),
                                 arena_string(arena, inquiry->owner),
                                 inquiry->argument_count,
                                 {inquiry->question.topic, arena_string(arena, inquiry->question.subject),
                                  arena_string(arena, inquiry->question.context)},
                                 arena_string(arena, inquiry->member),
                                 arena_string(arena, inquiry->record)};
        g_hash_table_insert(file->inquiries, (void *)arena_string(arena, key), kept);
    }
    return reply_of_program(file->program, inquiry);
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
        struct linked_file *file = link->data;
        struct unit *unit = file->program ? file->program->unit : NULL;
        g_clear_pointer(&file->program, program_free);
        if (unit)
            loader_give_back(linker->loader, &file->request, unit);
    }
    arena_free(linker->arena);
}
