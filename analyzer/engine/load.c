#include "engine/load.h"

#include "clang/read.h"
#include "safec/safec.h"

struct loader {
    CXIndex index;
};

struct loader *loader_new(const struct loader_options *options, GError **error)
{
    (void)options;
    (void)error;
    struct loader *loader = g_new0(struct loader, 1);
    loader->index = clang_createIndex(0, 0);
    return loader;
}

void loader_free(struct loader *loader)
{
    clang_disposeIndex(loader->index);
    g_free(loader);
}

static bool is_cxx_path(const char *path)
{
    return g_regex_match_simple("\\.(cpp|cc|cxx|hpp|ino)$", path, 0, 0);
}

static void parse(struct loader *loader, const struct load_request *request, const struct source *source,
                  struct unit *unit)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "-x", unit->language == LANGUAGE_CXX ? "c++" : "c", "-ferror-limit=0",
                            "-D__COROLINT__", NULL);
    if (request->flags)
        g_strv_builder_addv(builder, (const char **)request->flags);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    struct CXUnsavedFile text = {source->path, source->text, source->length};
    CXTranslationUnit parsed = clang_parseTranslationUnit(
        loader->index, source->path, (const char *const *)flags, (int)g_strv_length(flags), &text, 1,
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing);
    if (!parsed) {
        unit_add_problem(unit, (struct span){0}, true, "libclang could not parse the file; check its flags");
        return;
    }
    c_read_unit(arena_own(unit->arena, parsed, (GDestroyNotify)clang_disposeTranslationUnit), unit);
}

struct unit *loader_load(struct loader *loader, const struct load_request *request)
{
    if (g_str_has_suffix(request->path, ".sc"))
        return safec_read_unit(&(struct safec_request){request->path, request->flags, request->overlays});
    struct unit *unit = unit_new(request->path, is_cxx_path(request->path) ? LANGUAGE_CXX : LANGUAGE_C);
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_read(request->path, request->overlays, &error);
    if (source)
        parse(loader, request, source, unit);
    else
        unit_add_problem(unit, (struct span){0}, true, "%s", error->message);
    return unit;
}

bool is_source_path(const char *path)
{
    return is_cxx_path(path) || g_regex_match_simple("\\.(c|h|sc)$", path, 0, 0);
}
