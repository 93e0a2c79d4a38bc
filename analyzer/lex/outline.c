#include "lex/outline.h"

#include "base/each.h"
#include "lex/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_WORDS = sizeof(struct outline_record) / sizeof(guint64),
    FIRST_FLAG_LETTER = 'A',
    LONG_BITS = GLIB_SIZEOF_LONG * 8
};

struct outlining {
    GArray *records;
    GString *inclusions;
    GArray *names;     /* of the record in hand */
    GArray *top_names; /* of all that stands outside functions */
    unsigned top_traits;
    gulong words[(G_MAXUINT16 + 1) / LONG_BITS]; /* a bit for each short hash */
};

/* FNV-1a. */
static name_key key_of_bytes(const char *bytes, size_t length)
{
    guint64 hash = G_GUINT64_CONSTANT(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (guchar)bytes[i]) * G_GUINT64_CONSTANT(0x100000001b3);
    return (hash ^ (hash >> 32)) & ~(guint64)USE_BITS;
}

name_key key_of_name(const char *name)
{
    return key_of_bytes(name, strlen(name));
}

GArray *keys_of_pieces(const char *name)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(name_key));
    for (const char *joint = name + strspn(name, "_"); (joint = strchr(joint, '_')) && joint[1]; joint++) {
        const name_key pieces[] = {key_of_bytes(name, (size_t)(joint - name) + 1), key_of_name(joint)};
        g_array_append_vals(keys, pieces, G_N_ELEMENTS(pieces));
    }
    return keys;
}

static name_key key_of_word(struct span word)
{
    return word.source ? key_of_bytes(word.source->text + word.begin, word.end - word.begin) : 0;
}

static guint16 short_hash(name_key key)
{
    return (guint16)(key / (USE_BITS + 1));
}

static void note_words(struct outlining *outlining, const struct passage *passage)
{
    for (guint i = 0; i < passage->count; i++) {
        if (!word_is_name(passage->words[i]))
            continue;
        guint16 hash = short_hash(key_of_word(passage->words[i]));
        outlining->words[hash / LONG_BITS] |= 1UL << (hash % LONG_BITS);
    }
}

static GVariant *pack_words(const struct outlining *outlining)
{
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(guint16));
    for (size_t i = 0; i < G_N_ELEMENTS(outlining->words); i++) {
        for (gulong rest = outlining->words[i]; rest; rest &= rest - 1) {
            guint16 hash = (guint16)(i * LONG_BITS + (size_t)__builtin_ctzl(rest));
            g_array_append_val(hashes, hash);
        }
    }
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT16, hashes->data, hashes->len, sizeof(guint16));
}

static int compare_keys(const void *left, const void *right)
{
    name_key a = *(const name_key *)left;
    name_key b = *(const name_key *)right;
    return (a > b) - (a < b);
}

/* Takes the names, each once. */
static void add_record(struct outlining *outlining, struct outline_record record, GArray *names)
{
    g_array_sort(names, compare_keys);
    name_key *keys = (name_key *)(void *)names->data;
    for (guint i = 0; i < names->len; i++) {
        if (record.count == 0 || keys[i] != keys[record.count - 1])
            keys[record.count++] = keys[i];
    }
    g_array_append_vals(outlining->records, &record, HEADER_WORDS);
    g_array_append_vals(outlining->records, keys, record.count);
    g_array_set_size(names, 0);
}

static void add_inclusion(struct outlining *outlining, const char *name, unsigned flags)
{
    g_string_append_c(outlining->inclusions, (char)(FIRST_FLAG_LETTER + flags));
    g_string_append_len(outlining->inclusions, name, (gssize)strlen(name) + 1);
}

static void outline_include(struct outlining *outlining, const struct directive *line)
{
    const struct branch *branch = real_branch(line->branch);
    struct span word = peek_word(line->rest);
    bool is_quoted = false;
    bool is_optional = branch && word_is(branch->opening.name, "ifdef") &&
                       words_match(word, peek_word(branch->opening.rest));
    g_autofree char *name = is_optional ? span_text(word) : header_name_in(line->rest, &is_quoted);
    if (name)
        add_inclusion(outlining, name,
                      (is_quoted ? INCLUSION_QUOTED : 0) | (is_optional ? INCLUSION_OPTIONAL : 0) |
                          (branch ? INCLUSION_CONDITIONAL : 0));
}

static void outline_macro(struct outlining *outlining, const struct directive *line, GArray *words)
{
    struct macro_definition macro = macro_definition_in(line->rest);
    struct passage body = macro_passage(macro.body, words);
    note_words(outlining, &body);
    bool is_quoted = false;
    g_autofree char *header =
        strchr("\"<", passage_byte(&body, 0)) ? header_name_in(macro.body, &is_quoted) : NULL;
    if (header && strstr(header, ".h"))
        add_inclusion(outlining, header, INCLUSION_BY_MACRO | (is_quoted ? INCLUSION_QUOTED : 0));
    for (guint i = 0; i < body.count; i++) {
        bool is_name = word_is_name(body.words[i]);
        struct span parameters = macro.parameters;
        for (struct span parameter; is_name && next_word(&parameters, &parameter);)
            is_name = !words_match(parameter, body.words[i]);
        name_key key = is_name ? key_of_word(body.words[i]) : 0;
        if (is_name)
            g_array_append_val(outlining->names, key);
    }
    unsigned traits = traits_of_macro(&body);
    add_record(outlining, (struct outline_record){key_of_word(macro.name), RECORD_MACRO, (uint16_t)traits, 0},
               outlining->names);
    g_autofree char *opener = traits & TRAIT_OPENS ? span_text(macro.name) : NULL;
    g_autoptr(GArray) pieces = opener ? keys_of_pieces(opener) : NULL;
    for (guint i = 0; pieces && i < pieces->len; i++)
        add_record(
            outlining,
            (struct outline_record){g_array_index(pieces, name_key, i), RECORD_MACRO, TRAIT_IS_PIECE, 0},
            outlining->names);
}

static void outline_error(struct outlining *outlining, const struct directive *line)
{
    add_record(outlining, (struct outline_record){0, RECORD_ERROR, 0, 0}, outlining->names);
    if (branch_ends_choice(line->branch))
        add_record(outlining, (struct outline_record){0, RECORD_CHOICE, 0, 0}, outlining->names);
}

/* An assignment to a variable that has a function's name does not call it. */
static bool is_assigned(const struct passage *passage, guint index)
{
    return passage_byte(passage, index + 1) == '=';
}

static void add_uses(const struct passage *passage, guint from, guint to, GArray *names)
{
    for (guint i = from; i < to; i++) {
        if (!word_is_name(passage->words[i]))
            continue;
        name_key use =
            (passage_starts_statement(passage, i) && !is_assigned(passage, i) ? USE_STARTS_STATEMENT : 0) |
            (passage_byte(passage, i + 1) == '(' ? USE_IS_CALL : 0);
        bool is_member = passage_byte(passage, i - 1) == '.' ||
                         (passage_byte(passage, i - 1) == '>' && passage_byte(passage, i - 2) == '-');
        use |= use && is_member ? USE_IS_MEMBER : 0;
        /* A status such as POLL_READY may be all that tells a poll function. */
        bool may_be_status = g_ascii_isupper(passage_byte(passage, i)) && i > passage->body &&
                             strchr(";:", passage_byte(passage, i + 1));
        if (use || may_be_status) {
            use |= key_of_word(passage->words[i]);
            g_array_append_val(names, use);
        }
    }
}

/* The `Scope` of a definition `Scope::name` or `Scope<T>::name`; empty if it has none. */
static struct span scope_of(const struct passage *passage, struct span name)
{
    guint at = 0;
    while (at < passage->body && passage->words[at].begin != name.begin)
        at++;
    if (at < 3 || passage_byte(passage, at - 1) != ':' || passage_byte(passage, at - 2) != ':')
        return (struct span){0};
    at -= 3;
    for (int depth = 0; at > 0 && (depth > 0 || passage_byte(passage, at) == '>'); at--)
        depth += (passage_byte(passage, at) == '>') - (passage_byte(passage, at) == '<');
    return passage->words[at];
}

/* The scope may be a class or a namespace. */
static void add_scoped_names(struct outlining *outlining, struct span scope, struct span name)
{
    g_autofree char *owner = span_text(scope);
    g_autofree char *own = span_text(name);
    g_autofree char *scoped = g_strconcat(owner, "::", own, NULL);
    add_record(outlining, (struct outline_record){key_of_name(scoped), RECORD_POSSIBLE_NAME, 0, 0},
               outlining->names);
    add_record(outlining, (struct outline_record){key_of_name(own), RECORD_POSSIBLE_NAME, 0, 0},
               outlining->names);
}

/* A constant table that other files can call through is listed like a function that names its entries. */
static void outline_table(struct outlining *outlining, const struct passage *passage)
{
    bool is_const = false;
    guint name = passage->body - 2;
    for (guint i = 0; i < passage->body; i++) {
        if (passage_word_is(passage, i, "static"))
            return;
        is_const |= passage_word_is(passage, i, "const");
        name = passage_byte(passage, i) == '[' ? MIN(name, i - 1) : name;
    }
    if (!is_const || name >= passage->body)
        return;
    for (guint i = passage->body; i < passage->count; i++) {
        name_key entry = word_is_name(passage->words[i]) && passage_byte(passage, i - 1) != '.'
                             ? key_of_word(passage->words[i])
                             : 0;
        if (entry)
            g_array_append_val(outlining->names, entry);
    }
    if (outlining->names->len > 0)
        add_record(outlining, (struct outline_record){key_of_word(passage->words[name]), RECORD_CODE, 0, 0},
                   outlining->names);
}

static void outline_passage(const struct passage *passage, void *data)
{
    struct outlining *outlining = data;
    note_words(outlining, passage);
    struct span name = passage->body < passage->count ? passage_name(passage) : (struct span){0};
    if (passage->body < passage->count && passage_byte(passage, passage->body - 1) == '=')
        outline_table(outlining, passage);
    if (!name.source) {
        add_uses(passage, 0, passage->count, outlining->top_names);
        outlining->top_traits |= traits_of_code(passage, NULL);
        return;
    }
    bool is_static = false;
    for (guint i = 0; i < passage->body; i++) {
        is_static |= passage_word_is(passage, i, "static");
        if (passage_byte(passage, i) == '~' && passage->words[i].end == name.begin)
            name.begin = passage->words[i].begin;
    }
    enum record_kind kind = is_static ? RECORD_STATIC_CODE : RECORD_CODE;
    if (passage_is_method(passage, name))
        kind = RECORD_METHOD;
    struct span scope = scope_of(passage, name);
    if (scope.source)
        add_scoped_names(outlining, scope, name);
    for (guint i = 0; i < passage->body && kind == RECORD_CODE; i++) {
        /* What follows is an expression, and its calls do not name this function. */
        if (passage->words[i].begin > name.begin &&
            (passage_word_is(passage, i, "decltype") || passage_word_is(passage, i, "noexcept")))
            break;
        bool is_followed = passage_byte(passage, i + 1) == '(' ||
                           (passage_byte(passage, i + 1) == ')' && passage_byte(passage, i + 2) == '(');
        if (is_followed && word_is_name(passage->words[i]) && !passage_word_is(passage, i, "__attribute__") &&
            passage->words[i].begin != name.begin)
            add_record(outlining,
                       (struct outline_record){key_of_word(passage->words[i]), RECORD_POSSIBLE_NAME, 0, 0},
                       outlining->names);
    }
    add_uses(passage, 0, passage->count, outlining->names);
    add_record(outlining,
               (struct outline_record){key_of_word(name), kind, (uint16_t)traits_of_code(passage, NULL), 0},
               outlining->names);
}

GVariant *outline_of(const struct source *source)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(name_key));
    g_autoptr(GArray) top_names = g_array_new(FALSE, FALSE, sizeof(name_key));
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(struct span));
    g_autoptr(GString) inclusions = g_string_new(NULL);
    /* A comment that is never closed may hide anything. */
    struct outlining outlining = {
        records, inclusions, names, top_names, open_comment_of(source).source ? TRAIT_MAY_DISPATCH : 0, {0}};
    struct arena *arena = arena_new();
    const struct directive_tree *tree = directive_tree_of(arena, source);
    FOR_EACH(const struct directive *, line, tree->directives) {
        if (line->branch && line->branch->is_dead)
            continue;
        if (word_is(line->name, "define"))
            outline_macro(&outlining, line, words);
        else if (directive_includes(line))
            outline_include(&outlining, line);
        else if (word_is(line->name, "error") && real_branch(line->branch))
            outline_error(&outlining, line);
    }
    visit_passages(source, tree, outline_passage, &outlining);
    arena_free(arena);
    add_record(&outlining, (struct outline_record){0, RECORD_STATIC_CODE, (uint16_t)outlining.top_traits, 0},
               top_names);
    GVariant *parts[] = {
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, records->data, records->len, sizeof(guint64)),
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, inclusions->str, inclusions->len, 1),
        pack_words(&outlining)};
    return g_variant_ref_sink(g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
}

struct outline outline_open(GVariant *packed)
{
    /* A tuple's children are views into its bytes only once it has been serialised. */
    g_variant_get_data(packed);
    g_autoptr(GVariant) records = g_variant_get_child_value(packed, 0);
    g_autoptr(GVariant) inclusions = g_variant_get_child_value(packed, 1);
    g_autoptr(GVariant) hashes = g_variant_get_child_value(packed, 2);
    gsize hash_count = 0;
    const guint16 *hash = g_variant_get_fixed_array(hashes, &hash_count, sizeof(guint16));
    gsize words = 0;
    gsize bytes = 0;
    const guint64 *first = g_variant_get_fixed_array(records, &words, sizeof(guint64));
    const char *text = g_variant_get_fixed_array(inclusions, &bytes, 1);
    bool is_ended = bytes > 0 && text[bytes - 1] == '\0';
    return (struct outline){first, first ? first + words : NULL,   text, is_ended ? text + bytes : text,
                            hash,  hash ? hash + hash_count : NULL};
}

static int compare_hashes(const void *a, const void *b)
{
    return *(const guint16 *)a - *(const guint16 *)b;
}

bool outline_may_have_word(struct outline outline, const char *name)
{
    guint16 hash = short_hash(key_of_name(name));
    return outline.words && bsearch(&hash, outline.words, (size_t)(outline.words_end - outline.words),
                                    sizeof hash, compare_hashes);
}

bool outlines_are_alike(GVariant *a, GVariant *b)
{
    bool are_alike = true;
    for (gsize part = 0; part < 2; part++) {
        g_autoptr(GVariant) first = g_variant_get_child_value(a, part);
        g_autoptr(GVariant) second = g_variant_get_child_value(b, part);
        are_alike &= g_variant_equal(first, second);
    }
    return are_alike;
}

bool outline_has_record(struct outline outline, name_key name, unsigned kinds)
{
    for (const struct outline_record *record; (record = outline_next_record(&outline));) {
        if (record->name == name && (kinds & (1U << record->kind)))
            return true;
    }
    return false;
}

const struct outline_record *outline_next_record(struct outline *rest)
{
    const struct outline_record *record = (const void *)rest->records;
    ptrdiff_t left = rest->records_end - rest->records - HEADER_WORDS;
    if (left < 0 || left < record->count)
        return NULL;
    rest->records += HEADER_WORDS + record->count;
    return record;
}

bool outline_next_inclusion(struct outline *rest, struct inclusion *inclusion)
{
    if (rest->inclusions == rest->inclusions_end || !*rest->inclusions)
        return false;
    *inclusion = (struct inclusion){rest->inclusions + 1, (unsigned)(*rest->inclusions - FIRST_FLAG_LETTER)};
    rest->inclusions += strlen(rest->inclusions) + 1;
    return true;
}
