#include "driver/premises.h"

#include "base/each.h"
#include "driver/struct_uses.h"
#include "driver/walk.h"
#include "project/paths.h"

struct reading {
    struct arena *arena;
    GHashTable *overlays;
    GHashTable *sources;  /* path -> source, or NULL if it cannot be read */
    GHashTable *projects; /* folder -> its sources */
    GHashTable *words;
    GHashTable *structs; /* "offset path" -> struct struct_uses */
};

static struct source *source_at(struct reading *reading, const char *path)
{
    if (!g_hash_table_contains(reading->sources, path)) {
        struct source *source = source_read_real(path, reading->overlays, NULL);
        g_hash_table_insert(reading->sources, (void *)arena_string(reading->arena, path),
                            source ? arena_own(reading->arena, source, (GDestroyNotify)source_free) : NULL);
    }
    return g_hash_table_lookup(reading->sources, path);
}

/* The repository. Without one, the nearest folder that holds both files, and the current one if that does. */
static char *project_folder(const char *home, const char *user)
{
    char *folder = g_path_get_dirname(home);
    while (!path_below(folder, user)) {
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
    }
    g_autofree char *common = folder;
    g_autofree char *here = real_path(".");
    char *root = repository_root(common);
    return root ? root : g_strdup(path_below(here, common) && !g_str_equal(here, "/") ? here : common);
}

static GPtrArray *sources_around(struct reading *reading, const char *home, const char *user)
{
    char *folder = arena_own(reading->arena, project_folder(home, user), g_free);
    GPtrArray *sources = g_hash_table_lookup(reading->projects, folder);
    if (!sources) {
        g_autoptr(Report) unread = report_new();
        g_autoptr(GPtrArray) paths = find_source_files((const char *const[]){folder, NULL}, NULL, unread);
        sources = arena_list(reading->arena);
        FOR_EACH(const char *, path, paths) {
            if (source_at(reading, path))
                g_ptr_array_add(sources, source_at(reading, path));
        }
        g_hash_table_insert(reading->projects, folder, sources);
    }
    const char *const own[] = {home, user};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++) {
        if (!g_ptr_array_find(sources, source_at(reading, own[i]), NULL))
            g_ptr_array_add(sources, source_at(reading, own[i]));
    }
    return sources;
}

/* NULL if the struct cannot be found in the text. */
static struct struct_uses *uses_for(struct reading *reading, const struct premise *premise, const char *user)
{
    const char *key = arena_printf(reading->arena, "%u %s", premise->brace, premise->file);
    struct struct_uses *uses = g_hash_table_lookup(reading->structs, key);
    if (!source_at(reading, premise->file) || !source_at(reading, user))
        return NULL;
    if (!uses) {
        uses = ARENA_NEW(reading->arena, struct struct_uses);
        uses->family = (struct family){.arena = reading->arena,
                                       .sources = sources_around(reading, premise->file, user),
                                       .words = reading->words};
        g_autofree char *folder = g_path_get_dirname(premise->file);
        g_autofree char *users_folder = g_path_get_dirname(user);
        uses->family.has_fixed_home = g_str_equal(folder, users_folder);
        family_find(&uses->family, source_at(reading, premise->file), premise->brace);
        find_struct_uses(uses);
        g_hash_table_insert(reading->structs, (void *)key, uses);
    }
    return uses->family.brace ? uses : NULL;
}

/* A store of a whole value, or a test for the start or the end, does not depend on an await's number or
 * child. */
static bool is_harmless_use(const struct word *member)
{
    const struct word *other = member + 1;
    while (is(other, "= !"))
        other++;
    bool is_store = other == member + 2 && is(member + 1, "=");
    return (other > member + 1 && is(other, "0 ASYNC_INIT ASYNC_DONE")) ||
           (is_store && is_name(other) && is(other + 1, "("));
}

static bool is_local(const struct word *name)
{
    const struct word *word = name;
    while (word > name->routine && !(word->name == name->name && is_declared(word)))
        word--;
    return word > name->routine;
}

/* In C++ a new member hides one of a base class, and in the methods any outer name. */
static const struct word *hidden_use(const struct struct_uses *uses, const char *name)
{
    const GPtrArray *selections = g_hash_table_lookup(uses->members, name);
    FOR_EACH(const struct bracketed *, file, uses->family.files) {
        const GPtrArray *words = words_named(file, name);
        FOR_EACH(const struct word *, word, words) {
            if (is_selected(word)
                    ? selections && !g_str_has_suffix(file->source->path, ".c") &&
                          g_ptr_array_find((GPtrArray *)selections, word, NULL)
                    : owner_of(&uses->family, word->routine) && !is(word - 1, ":") && !is_local(word))
                return word;
        }
    }
    return NULL;
}

static const char *objection(struct reading *reading, const struct finding *finding,
                             const struct premise *premise)
{
    struct struct_uses *uses = uses_for(reading, premise, finding->location.file);
    if (!uses)
        return "the definition of the state is out of sight";
    const struct source *user = source_at(reading, finding->location.file);
    const char *member = arena_string(reading->arena, premise->member);
    if (premise->kind == PREMISE_MEMBER_PRIVATE) {
        const GPtrArray *selections = g_hash_table_lookup(uses->members, member);
        for (guint i = 0; selections && i < selections->len; i++) {
            const struct word *word = selections->pdata[i];
            if (word->span.source != user && !is_harmless_use(word))
                return reason_at(reading->arena, word, arena_printf(reading->arena, "uses '%s' too", member));
        }
        return NULL;
    }
    const struct word *place =
        word_at(words_of(&uses->family, user), source_offset(user, finding->location.begin));
    const struct word *word = g_hash_table_lookup(uses->wipers, place->routine);
    if (word)
        return reason_at(reading->arena, word, "can clear or free the state meanwhile");
    if (premise->kind != PREMISE_CAN_GROW)
        return NULL;
    word = g_str_has_suffix(user->path, ".sc") ? NULL : hidden_use(uses, member);
    return word ? reason_at(reading->arena, word, "uses a name that the new field would hide")
                : uses->family.doubt;
}

void check_premises(struct report *report, GHashTable *overlays)
{
    struct arena *arena = arena_new();
    struct reading reading = {arena,
                              overlays,
                              arena_table(arena, g_str_hash, g_str_equal),
                              arena_table(arena, g_str_hash, g_str_equal),
                              arena_table(arena, NULL, NULL),
                              arena_table(arena, g_str_hash, g_str_equal)};
    FOR_EACH(const struct finding *, finding, report->findings) {
        FOR_EACH(struct fix *, fix, finding->fixes) {
            if (!fix->is_unsafe || fix->reason || !fix->premise.kind)
                continue;
            fix->reason = arena_string(report->arena, objection(&reading, finding, &fix->premise));
            fix->is_unsafe = fix->reason != NULL;
        }
    }
    arena_free(arena);
}
