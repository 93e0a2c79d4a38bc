/* From clang's locations, which may lie inside macros, to the text that the user typed. */
#include "front/clang/recovery.h"

#include "lex/words.h"

#include <string.h>

struct spot {
    CXFile file;
    unsigned offset;
};

typedef void locator(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);

static struct spot locate(locator *how, CXSourceLocation location)
{
    struct spot spot = {0};
    how(location, &spot.file, NULL, NULL, &spot.offset);
    return spot;
}

static bool same_spot(struct spot a, struct spot b)
{
    return a.file == b.file && a.offset == b.offset;
}

const struct source *source_of(struct reader *reader, CXFile file)
{
    if (!file)
        return NULL;
    const struct source *source = g_hash_table_lookup(reader->sources, file);
    if (source)
        return source;
    g_autofree char *path = real_path(keep_string(reader, clang_getFileName(file)));
    source = g_hash_table_lookup(reader->sources_by_path, path);
    if (!source) {
        size_t length = 0;
        const char *text = clang_getFileContents(reader->parsed, file, &length);
        const struct source *original =
            stand_ins_original(reader->recovery ? reader->recovery->stand_ins : NULL, path);
        if (original)
            text = original->text;
        const char *true_text = g_hash_table_lookup(reader->project.true_texts, path);
        if (true_text && strlen(true_text) == length)
            text = true_text;
        source = unit_adopt_source(reader->unit, source_new(path, text ? text : "", (uint32_t)length));
        g_hash_table_insert(reader->sources_by_path, source->path, (void *)source);
    }
    g_hash_table_insert(reader->sources, file, (void *)source);
    return source;
}

static struct span macro_call(struct reader *reader, struct spot spot)
{
    const struct source *source = source_of(reader, spot.file);
    if (source != reader->last_macro_call.source || spot.offset != reader->last_macro_call.begin)
        reader->last_macro_call = macro_call_at(source, spot.offset);
    return reader->last_macro_call;
}

bool is_from_macro(CXSourceLocation location)
{
    return !same_spot(locate(clang_getSpellingLocation, location), locate(clang_getFileLocation, location));
}

bool is_foreign(const struct reader *reader, CXSourceLocation location)
{
    return clang_Location_isInSystemHeader(location) &&
           !clang_File_isEqual(locate(clang_getExpansionLocation, location).file, reader->own_file);
}

/*
 * For a token of a macro's body, the call of that macro as the user typed it.
 * For a token that the user typed as an argument, the outermost call around it.
 */
static struct span expansion_around(struct reader *reader, CXSourceLocation location, bool from_macro)
{
    struct spot typed = locate(clang_getFileLocation, location);
    if (from_macro)
        return macro_call(reader, typed);
    struct spot outermost = locate(clang_getExpansionLocation, location);
    return same_spot(typed, outermost) ? (struct span){0} : macro_call(reader, outermost);
}

struct span word_span(struct reader *reader, CXSourceLocation location)
{
    struct spot typed = locate(clang_getFileLocation, location);
    if (is_from_macro(location))
        return macro_call(reader, typed);
    const struct source *source = source_of(reader, typed.file);
    struct span word = peek_word(text_from(source, typed.offset));
    return word.source && word.begin == typed.offset ? word
                                                     : (struct span){source, typed.offset, typed.offset};
}

struct span spelled_text(struct reader *reader, CXSourceLocation location)
{
    struct spot spelled = locate(clang_getSpellingLocation, location);
    return text_from(source_of(reader, spelled.file), spelled.offset);
}

/* Widens a range that begins or ends inside a macro call, so that its brackets pair. */
static struct span typed_span(struct reader *reader, CXSourceRange range, struct span expansion,
                              bool from_macro)
{
    struct spot begin = locate(clang_getFileLocation, clang_getRangeStart(range));
    struct spot end = locate(clang_getFileLocation, clang_getRangeEnd(range));
    struct span span = {source_of(reader, begin.file), begin.offset, begin.offset};
    if (!span.source || source_of(reader, end.file) != span.source)
        return span_join(span, expansion);
    struct spot end_call = locate(clang_getExpansionLocation, clang_getRangeEnd(range));
    bool ends_in_argument = !same_spot(end, end_call);
    if (ends_in_argument && end_call.offset > begin.offset)
        end.offset = macro_call(reader, end_call).end;
    else if (ends_in_argument && is_from_macro(clang_getRangeEnd(range)))
        end.offset = MAX(end.offset, macro_call(reader, end).end);
    span.end = MAX(begin.offset, end.offset);
    bool is_whole_argument = !from_macro && begin.offset < end.offset && end.offset < expansion.end;
    return is_whole_argument ? span : span_join(span, expansion);
}

struct node *node_at(struct reader *reader, enum node_kind kind, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    bool from_macro = is_from_macro(clang_getRangeStart(range));
    struct span expansion = expansion_around(reader, clang_getRangeStart(range), from_macro);
    struct node *node = node_new(reader->arena, kind, typed_span(reader, range, expansion, from_macro));
    node->expansion = expansion;
    node->flags = from_macro ? FLAG_FROM_MACRO : 0;
    return node;
}

struct span cursor_span(struct reader *reader, CXCursor cursor)
{
    return node_at(reader, NODE_EMPTY, cursor)->span;
}
