#include "front/clang/stand_in_set.h"

#include "base/arena.h"
#include "base/each.h"
#include "front/clang/standard_names.h"

#include <string.h>

/* Far from the numbers that people write, so that no case label is repeated. */
enum { FIRST_CONSTANT = 1009, CONSTANT_STEP = 7 };

struct declaration {
    const char *name;
    enum stand_in_kind kind;
    bool is_withdrawn;
};

struct overwritten_file {
    struct source *original;
    char *text;
    GPtrArray *ranges; /* struct span */
};

struct stand_ins {
    struct arena *arena;
    bool is_cxx;
    GPtrArray *declarations;
    GHashTable *by_name;
    GHashTable *files; /* real path -> struct overwritten_file */
    unsigned revision;
};

struct stand_ins *stand_ins_new(bool is_cxx)
{
    struct stand_ins *set = g_rc_box_new0(struct stand_ins);
    set->arena = arena_new();
    set->is_cxx = is_cxx;
    set->declarations = arena_list(set->arena);
    set->by_name = arena_table(set->arena, g_str_hash, g_str_equal);
    set->files = arena_table(set->arena, g_str_hash, g_str_equal);
    return set;
}

struct stand_ins *stand_ins_ref(struct stand_ins *set)
{
    return g_rc_box_acquire(set);
}

static void clear_set(void *set)
{
    arena_free(((struct stand_ins *)set)->arena);
}

void stand_ins_unref(struct stand_ins *set)
{
    g_rc_box_release_full(set, clear_set);
}

void stand_ins_declare(struct stand_ins *set, const char *name, enum stand_in_kind kind)
{
    struct declaration *declaration = g_hash_table_lookup(set->by_name, name);
    if (!declaration) {
        declaration = ARENA_NEW(set->arena, struct declaration);
        declaration->name = arena_string(set->arena, name);
        g_hash_table_insert(set->by_name, (void *)declaration->name, declaration);
        g_ptr_array_add(set->declarations, declaration);
    }
    if (kind > declaration->kind && !declaration->is_withdrawn) {
        declaration->kind = kind;
        set->revision++;
    }
}

void stand_ins_withdraw(struct stand_ins *set, const char *name)
{
    struct declaration *declaration = g_hash_table_lookup(set->by_name, name);
    if (declaration && !declaration->is_withdrawn) {
        *declaration = (struct declaration){declaration->name, STAND_IN_NONE, true};
        set->revision++;
    }
}

enum stand_in_kind stand_ins_kind(const struct stand_ins *set, const char *name)
{
    const struct declaration *declaration = set ? g_hash_table_lookup(set->by_name, name) : NULL;
    return declaration ? declaration->kind : STAND_IN_NONE;
}

static struct overwritten_file *file_to_overwrite(struct stand_ins *set, const struct source *source)
{
    struct overwritten_file *file = g_hash_table_lookup(set->files, source->path);
    if (file)
        return file;
    file = ARENA_NEW(set->arena, struct overwritten_file);
    file->original = arena_own(set->arena, source_new(source->path, source->text, source->length),
                               (GDestroyNotify)source_free);
    file->text = arena_own(set->arena, g_memdup2(source->text, source->length + 1), g_free);
    file->ranges = arena_list(set->arena);
    g_hash_table_insert(set->files, file->original->path, file);
    return file;
}

static bool keeps_lines(const char *at)
{
    return at[0] == '\n' || at[0] == '\r' || (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'));
}

bool stand_ins_overwrite(struct stand_ins *set, struct span text, const char *replacement)
{
    size_t length = strlen(replacement);
    if (!text.source || g_str_equal(text.source->path, "/") || text.end - text.begin < length ||
        strcspn(text.source->text + text.begin, "\r\n\\") < length ||
        strlen(text.source->text) != text.source->length)
        return false;
    if (span_contains(stand_ins_overwritten_at(set, text), text))
        return true;
    struct overwritten_file *file = file_to_overwrite(set, text.source);
    for (uint32_t at = text.begin; at < text.end; at++) {
        if (!keeps_lines(file->text + at))
            file->text[at] = at - text.begin < length ? replacement[at - text.begin] : ' ';
    }
    struct span *range = ARENA_NEW(set->arena, struct span);
    *range = (struct span){file->original, text.begin, text.end};
    g_ptr_array_add(file->ranges, range);
    set->revision++;
    return true;
}

unsigned stand_ins_revision(const struct stand_ins *set)
{
    return set->revision;
}

/*
 * clang takes each use of a declaration that is invalid for an expression of a type yet to be known, and says
 * no more about it. So a value is declared with a type that does not exist. Types must be valid, since code
 * that uses an invalid one is dropped; the reader knows the scalar ones by what they are made of.
 */
static const char c_prologue[] = "enum corolint_scalar { corolint_least = -1 };\n"
                                 "typedef enum corolint_scalar corolint_scalar_t;\n";
static const char cxx_prologue[] = "typedef char32_t corolint_scalar_t;\n";
static const char common_prologue[] = "#define COROLINT_PASTE(a, b) a##b\n"
                                      "#define COROLINT_JOIN(a, b) COROLINT_PASTE(a, b)\n"
                                      "extern corolint_absent " STAND_IN_EXPRESSION ";\n"
                                      "enum { " STAND_IN_NUMBER " = 1 };\n";

static void write_class(GString *header, const char *name)
{
    g_string_append_printf(header,
                           "struct %1$s { %1$s() = default; template <class A> %1$s(A);"
                           " template <class A, class B, class... C> %1$s(A &&, B &&, C &&...);"
                           " template <class A> operator A() const; };\n",
                           name);
}

static void write_tag(GString *header, const char *name, guint number)
{
    if (g_str_has_prefix(name, "enum "))
        g_string_append_printf(header, "%s { corolint_enumerator_%u };\n", name, number);
    else
        g_string_append_printf(header, "%s { char corolint_member; };\n", name);
}

static void write_declaration(GString *header, const struct declaration *declaration, guint number)
{
    const char *name = declaration->name;
    switch (declaration->kind) {
    case STAND_IN_NONE:
        break;
    case STAND_IN_VALUE:
        g_string_append_printf(header, "extern corolint_absent %s;\n", name);
        break;
    case STAND_IN_CONSTANT:
        g_string_append_printf(header, "enum { %s = %u };\n", name, FIRST_CONSTANT + number * CONSTANT_STEP);
        break;
    case STAND_IN_SCALAR:
        g_string_append_printf(header, "typedef corolint_scalar_t %s;\n", name);
        break;
    case STAND_IN_CLASS:
        write_class(header, name);
        break;
    case STAND_IN_STRING:
        g_string_append_printf(header, "#define %s \"\"\n", name);
        break;
    case STAND_IN_NAMING_MACRO:
        g_string_append_printf(
            header, "#define %1$s(name, ...) int COROLINT_JOIN(%1$s_##name##_, __LINE__)()\n", name);
        break;
    case STAND_IN_HEADING_MACRO:
        g_string_append_printf(header, "#define %1$s(...) int COROLINT_JOIN(%1$s_, __LINE__)()\n", name);
        break;
    case STAND_IN_WRAPPING_MACRO:
        g_string_append_printf(header, "#define %s(...) int __VA_ARGS__\n", name);
        break;
    case STAND_IN_TAG:
        write_tag(header, name, number);
        break;
    }
}

static const char *header_text(struct stand_ins *set)
{
    GString *header = g_string_new(set->is_cxx ? cxx_prologue : c_prologue);
    g_string_append(header, common_prologue);
    guint numbered = 0;
    FOR_EACH(const struct declaration *, declaration, set->declarations) {
        bool is_type = declaration->kind == STAND_IN_SCALAR || declaration->kind == STAND_IN_CLASS;
        numbered += declaration->kind == STAND_IN_CONSTANT || declaration->kind == STAND_IN_TAG;
        if (declaration->kind != STAND_IN_NONE && !write_standard_name(header, declaration->name, is_type))
            write_declaration(header, declaration, numbered);
    }
    return arena_own(set->arena, g_string_free(header, FALSE), g_free);
}

/* A configuration may have altered the file too. It keeps the offsets, so both sets of changes can stand. */
static char *overwritten_text(struct stand_ins *set, const struct overwritten_file *file, const char *altered)
{
    if (!altered || strlen(altered) != file->original->length)
        return file->text;
    char *text = arena_own(set->arena, g_strdup(altered), g_free);
    FOR_EACH(const struct span *, range, file->ranges)
        memcpy(text + range->begin, file->text + range->begin, range->end - range->begin);
    return text;
}

void stand_ins_add_overlays(struct stand_ins *set, GHashTable *overlays)
{
    g_hash_table_insert(overlays, (void *)STAND_IN_HEADER, (void *)header_text(set));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, set->files);
    for (void *path, *file; g_hash_table_iter_next(&iterator, &path, &file);)
        g_hash_table_insert(overlays, path, overwritten_text(set, file, g_hash_table_lookup(overlays, path)));
}

const struct source *stand_ins_original(const struct stand_ins *set, const char *path)
{
    const struct overwritten_file *file = set ? g_hash_table_lookup(set->files, path) : NULL;
    return file ? file->original : NULL;
}

struct span stand_ins_overwritten_at(const struct stand_ins *set, struct span place)
{
    const struct overwritten_file *file =
        set && place.source ? g_hash_table_lookup(set->files, place.source->path) : NULL;
    for (guint i = file ? file->ranges->len : 0; i-- > 0;) {
        const struct span *range = file->ranges->pdata[i];
        if (range->begin < MAX(place.end, place.begin + 1) && place.begin < range->end)
            return (struct span){place.source, range->begin, range->end};
    }
    return (struct span){0};
}

char *stand_ins_describe(const struct stand_ins *set)
{
    GString *line = g_string_new("stand-ins for:");
    FOR_EACH(const struct declaration *, declaration, set->declarations) {
        if (declaration->kind == STAND_IN_NONE)
            continue;
        g_string_append_c(line, ' ');
        g_string_append(line, declaration->name);
    }
    g_string_replace(line, (char[]){STAND_IN_SCOPE_SIGN, '\0'}, "::", 0);
    guint places = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, set->files);
    for (void *file; g_hash_table_iter_next(&iterator, NULL, &file);)
        places += ((const struct overwritten_file *)file)->ranges->len;
    if (places > 0)
        g_string_append_printf(line, " (and the text at %u %s)", places, places == 1 ? "place" : "places");
    return g_string_free(line, FALSE);
}
