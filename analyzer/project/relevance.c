#include "project/relevance.h"

#include "base/each.h"
#include "model/libraries.h"

enum verdict { VERDICT_NONE, VERDICT_RELEVANT, VERDICT_PLAIN };

struct file_facts {
    GPtrArray *headers, *outside; /* what its #include lines mean */
    enum verdict verdict, adds_macros;
    bool reaches_none; /* no header in its reach is relevant */
    guint last_walk;
};

struct relevance {
    struct index *index;
    guint64 version, macro_version;
    GHashTable *macros;     /* name_key -> traits */
    GHashTable *coroutines; /* the names of those that other files can call; made on first use */
    struct arena *arena;    /* of the facts */
    GPtrArray *facts;       /* by the file's number */
    guint walks;
};

struct relevance *relevance_new(struct index *index)
{
    struct relevance *relevance = g_new0(struct relevance, 1);
    relevance->index = index;
    return relevance;
}

static void drop_facts(struct relevance *relevance)
{
    g_clear_pointer(&relevance->arena, arena_free);
    g_clear_pointer(&relevance->coroutines, g_hash_table_unref);
}

void relevance_free(struct relevance *relevance)
{
    drop_facts(relevance);
    g_clear_pointer(&relevance->macros, g_hash_table_unref);
    g_free(relevance);
}

static void *table_key(name_key name)
{
    return GSIZE_TO_POINTER(name & ~(name_key)USE_BITS);
}

static unsigned traits_in(GHashTable *table, name_key name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, table_key(name)));
}

/* Returns whether any was new. */
static bool add_traits(GHashTable *table, name_key name, unsigned traits)
{
    unsigned known = traits ? traits_in(table, name) : 0;
    if ((known | traits) == known)
        return false;
    g_hash_table_insert(table, table_key(name), GUINT_TO_POINTER(known | traits));
    return true;
}

static void add_names(GHashTable *table, const char *const *names, unsigned traits)
{
    for (; *names; names++)
        add_traits(table, key_of_name(*names), traits);
}

static void add_openers(GHashTable *table, const char *const *names)
{
    add_names(table, names, TRAITS_OF_OPENER);
    for (; *names; names++) {
        g_autoptr(GArray) pieces = keys_of_pieces(*names);
        for (guint i = 0; i < pieces->len; i++)
            add_traits(table, g_array_index(pieces, name_key, i), TRAIT_IS_PIECE);
    }
}

static void gather_macros(const GPtrArray *files, GPtrArray *macros)
{
    FOR_EACH(const struct indexed_file *, file, files) {
        struct outline rest = file->outline;
        for (const struct outline_record *record; (record = outline_next_record(&rest));) {
            if (record->kind == RECORD_MACRO && (record->count > 0 || record->traits))
                g_ptr_array_add(macros, (void *)record);
        }
    }
}

/* A macro has the traits of each macro that it names. */
static GHashTable *macro_table(const GPtrArray *files, const GPtrArray *headers)
{
    GHashTable *table = g_hash_table_new(NULL, NULL);
    for (const struct library *library = known_libraries; library->name; library++) {
        add_openers(table, library->opening);
        add_names(table, library->suspending, TRAITS_OF_SUSPENDER);
        add_names(table, library->suspending_words, TRAIT_IS_COMMON_WORD);
    }
    add_openers(table, other_opening_macros);
    add_names(table, other_suspending_macros, TRAITS_OF_SUSPENDER);
    add_names(table, executor_names, TRAIT_MAY_DRIVE);
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    gather_macros(files, macros);
    if (headers)
        gather_macros(headers, macros);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH(const struct outline_record *, macro, macros) {
            unsigned traits = macro->traits;
            for (uint32_t i = 0; i < macro->count; i++)
                traits |= traits_in(table, macro->names[i]) & ~(unsigned)TRAIT_IS_COMMON_WORD;
            has_grown |= add_traits(table, macro->name, traits_completed(traits));
        }
    }
    return table;
}

static void catch_up(struct relevance *relevance)
{
    struct index *index = relevance->index;
    if (!relevance->arena || relevance->version != index_version(index)) {
        drop_facts(relevance);
        relevance->arena = arena_new();
        relevance->facts = arena_list(relevance->arena);
        relevance->version = index_version(index);
    }
    if (!relevance->macros || relevance->macro_version != index_macro_version(index)) {
        g_clear_pointer(&relevance->macros, g_hash_table_unref);
        relevance->macros = macro_table(index_files(index), NULL);
        relevance->macro_version = index_macro_version(index);
    }
}

unsigned library_macro_traits(const char *name)
{
    return (is_library_opening_macro(name) ? TRAITS_OF_OPENER : 0) |
           (is_library_suspending_macro(name) ? TRAITS_OF_SUSPENDER : 0);
}

unsigned project_macro_traits(struct relevance *relevance, name_key name)
{
    catch_up(relevance);
    return traits_in(relevance->macros, name);
}

/* A suspension with nothing to resume it is a fault too, but only if its name can mean nothing else. */
static unsigned traits_of_record(const struct outline_record *code, GHashTable *macros)
{
    unsigned traits = code->traits;
    unsigned doubtful = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        unsigned own = traits_in(macros, code->names[i]);
        bool is_doubtful = (own & TRAIT_IS_COMMON_WORD) ||
                           (!(code->names[i] & USE_STARTS_STATEMENT) && !(own & TRAIT_MAY_DISPATCH));
        traits |= is_doubtful ? own & TRAIT_MAY_DRIVE : own;
        doubtful |= is_doubtful ? own : 0;
    }
    return traits & TRAIT_HAS_SWITCH ? traits | doubtful : traits;
}

static GHashTable *coroutine_names(struct relevance *relevance)
{
    if (relevance->coroutines)
        return relevance->coroutines;
    relevance->coroutines = g_hash_table_new(NULL, NULL);
    name_key poll = key_of_name("poll");
    const GPtrArray *files = index_files(relevance->index);
    FOR_EACH(const struct indexed_file *, file, files) {
        struct outline rest = file->outline;
        for (const struct outline_record *record; (record = outline_next_record(&rest));) {
            /* Other methods' names, such as `read`, are too common to tell a caller by. */
            if ((record->kind == RECORD_CODE || (record->kind == RECORD_METHOD && record->name == poll)) &&
                (traits_of_record(record, relevance->macros) & TRAITS_OF_EVIDENCE))
                add_traits(relevance->coroutines, record->name, TRAIT_MAY_DRIVE);
        }
    }
    return relevance->coroutines;
}

unsigned project_name_traits(struct relevance *relevance, name_key name)
{
    unsigned traits = project_macro_traits(relevance, name);
    return traits | traits_in(coroutine_names(relevance), name);
}

static struct file_facts *facts_of(struct relevance *relevance, const struct indexed_file *file)
{
    catch_up(relevance);
    if (file->number >= relevance->facts->len)
        g_ptr_array_set_size(relevance->facts, (gint)file->number + 1);
    if (!relevance->facts->pdata[file->number])
        relevance->facts->pdata[file->number] = ARENA_NEW(relevance->arena, struct file_facts);
    return relevance->facts->pdata[file->number];
}

static struct file_facts *resolved_facts_of(struct relevance *relevance, const struct indexed_file *file)
{
    struct file_facts *facts = facts_of(relevance, file);
    if (facts->headers)
        return facts;
    facts->headers = arena_list(relevance->arena);
    facts->outside = arena_list(relevance->arena);
    struct outline rest = file->outline;
    for (struct inclusion inclusion; outline_next_inclusion(&rest, &inclusion);) {
        if (inclusion.flags & INCLUSION_OPTIONAL)
            continue;
        g_autoptr(GPtrArray) headers = index_headers_for(relevance->index, file->path, &inclusion);
        g_ptr_array_extend(facts->headers, headers, NULL, NULL);
        if (headers->len > 0)
            continue;
        g_ptr_array_add(facts->outside, (void *)arena_string(relevance->arena, inclusion.name));
        /* The index lacks hidden folders, odd extensions and what lies above the project. */
        g_autofree char *folder = g_path_get_dirname(file->path);
        if (inclusion.flags & INCLUSION_QUOTED)
            g_ptr_array_add(
                facts->outside,
                arena_own(relevance->arena, g_canonicalize_filename(inclusion.name, folder), g_free));
    }
    return facts;
}

const GPtrArray *direct_headers(struct relevance *relevance, const struct indexed_file *file)
{
    return resolved_facts_of(relevance, file)->headers;
}

GPtrArray *files_in_reach(struct relevance *relevance, const struct indexed_file *file)
{
    guint walk = facts_of(relevance, file)->last_walk = ++relevance->walks;
    GPtrArray *reach = g_ptr_array_new();
    g_ptr_array_add(reach, (void *)file);
    FOR_EACH(const struct indexed_file *, reached, reach) {
        const GPtrArray *headers = resolved_facts_of(relevance, reached)->headers;
        FOR_EACH(struct indexed_file *, header, headers) {
            struct file_facts *facts = facts_of(relevance, header);
            if (facts->last_walk != walk)
                g_ptr_array_add(reach, header);
            facts->last_walk = walk;
        }
    }
    return reach;
}

GPtrArray *includers_of_file(struct relevance *relevance, const struct indexed_file *file)
{
    GPtrArray *includers = g_ptr_array_new();
    const GPtrArray *files = index_files(relevance->index);
    FOR_EACH(struct indexed_file *, other, files) {
        if (other != file && g_ptr_array_find(resolved_facts_of(relevance, other)->headers, file, NULL))
            g_ptr_array_add(includers, other);
    }
    return includers;
}

const GPtrArray *outside_inclusions(struct relevance *relevance, const struct indexed_file *file)
{
    return resolved_facts_of(relevance, file)->outside;
}

static bool has_relevant_code(struct relevance *relevance, struct outline outline, GHashTable *macros)
{
    GHashTable *coroutines = coroutine_names(relevance);
    name_key poll = key_of_name("poll");
    struct outline rest = outline;
    for (const struct outline_record *record; (record = outline_next_record(&rest));) {
        if (record->kind == RECORD_MACRO)
            continue;
        if (traits_need_parse(traits_of_record(record, macros)))
            return true;
        /* Outside functions, a coroutine's name is its prototype. The file may also have a function of its
         * own. */
        for (uint32_t i = 0; record->name != 0 && i < record->count; i++) {
            name_key name = record->names[i] & ~(name_key)USE_BITS;
            bool may_name_coroutine = !(record->names[i] & USE_IS_MEMBER) || name == poll;
            if ((record->names[i] & USE_IS_CALL) && may_name_coroutine && traits_in(coroutines, name) &&
                !outline_has_record(outline, name,
                                    1U << RECORD_CODE | 1U << RECORD_STATIC_CODE |
                                        (name == poll ? 0 : 1U << RECORD_METHOD)))
                return true;
        }
    }
    return false;
}

bool file_is_relevant(struct relevance *relevance, const struct indexed_file *file)
{
    struct file_facts *facts = facts_of(relevance, file);
    if (facts->verdict == VERDICT_NONE)
        facts->verdict =
            has_relevant_code(relevance, file->outline, relevance->macros) ? VERDICT_RELEVANT : VERDICT_PLAIN;
    return facts->verdict == VERDICT_RELEVANT;
}

bool reaches_relevant_header(struct relevance *relevance, const struct indexed_file *file)
{
    bool is_known = true;
    const GPtrArray *headers = direct_headers(relevance, file);
    FOR_EACH(const struct indexed_file *, header, headers)
        is_known &= facts_of(relevance, header)->reaches_none && !file_is_relevant(relevance, header);
    if (is_known)
        return false;
    g_autoptr(GPtrArray) reach = files_in_reach(relevance, file);
    for (guint i = 1; i < reach->len; i++) {
        if (file_is_relevant(relevance, reach->pdata[i]))
            return true;
    }
    for (guint i = 1; !file_is_relevant(relevance, file) && i < reach->len; i++)
        facts_of(relevance, reach->pdata[i])->reaches_none = true;
    return false;
}

static bool defines_telling_macro(struct relevance *relevance, struct outline outline)
{
    for (const struct outline_record *record; (record = outline_next_record(&outline));) {
        unsigned traits = record->kind == RECORD_MACRO ? record->traits : 0;
        for (uint32_t i = 0; record->kind == RECORD_MACRO && i < record->count; i++)
            traits |= traits_in(relevance->macros, record->names[i]);
        if (traits_need_parse(traits))
            return true;
    }
    return false;
}

bool headers_add_macros(struct relevance *relevance, const GPtrArray *headers)
{
    FOR_EACH(const struct indexed_file *, header, headers) {
        struct file_facts *facts = facts_of(relevance, header);
        if (facts->adds_macros == VERDICT_NONE)
            facts->adds_macros =
                defines_telling_macro(relevance, header->outline) ? VERDICT_RELEVANT : VERDICT_PLAIN;
        if (facts->adds_macros == VERDICT_RELEVANT)
            return true;
    }
    return false;
}

bool files_are_relevant(struct relevance *relevance, const GPtrArray *files, const GPtrArray *headers)
{
    g_autoptr(GHashTable) macros = headers ? macro_table(files, headers) : NULL;
    FOR_EACH(const struct indexed_file *, file, files) {
        bool is_relevant = file_is_relevant(relevance, file);
        if (macros ? !is_relevant && has_relevant_code(relevance, file->outline, macros) : is_relevant)
            return true;
    }
    return false;
}
