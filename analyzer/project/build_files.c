#include "project/build_files.h"

#include "base/each.h"
#include "lex/tokens.h"
#include "project/path_hints.h"

#include <string.h>

enum build_system { SYSTEM_MAKE, SYSTEM_CMAKE, SYSTEM_PLATFORMIO };

static const struct {
    const char *name;
    enum build_system system;
} build_files[] = {
    {"GNUmakefile", SYSTEM_MAKE},
    {"Makefile", SYSTEM_MAKE},
    {"makefile", SYSTEM_MAKE},
    {"CMakeLists.txt", SYSTEM_CMAKE},
    {"platformio.ini", SYSTEM_PLATFORMIO},
};

/* Tests use these to reach into a file, which would change what its code means. */
static const char *const keywords[] = {"static",  "inline",    "const", "volatile",
                                       "private", "protected", "main",  NULL};

struct build_file {
    struct arena *arena;
    const char *path;
    enum build_system system;
    GPtrArray *presets;
    GPtrArray *includes;                 /* the names of other Makefiles */
    struct preset *current;              /* made with its first flag */
    unsigned depth;                      /* of conditionals */
    const char *variant, *first_variant; /* targets or environments */
    bool lists_definitions;              /* within CMake's call that takes them without -D */
};

static void add_definition(struct build_file *file, const char *definition)
{
    g_autofree char *name = g_strndup(definition, strcspn(definition, "="));
    bool is_name =
        *name && !g_ascii_isdigit(*name) && !strchr(definition, '$') && !g_strv_contains(keywords, name);
    for (const char *at = name; *at; at++)
        is_name &= is_name_byte(*at);
    if (!is_name)
        return;
    if (!file->current) {
        file->current = ARENA_NEW(file->arena, struct preset);
        *file->current =
            (struct preset){file->path, arena_list(file->arena),
                            file->depth == 0 && (!file->variant || file->variant == file->first_variant),
                            file->variant != NULL};
        g_ptr_array_add(file->presets, file->current);
    }
    g_ptr_array_add(file->current->flags, (void *)arena_printf(file->arena, "-D%s", definition));
}

static bool is_any(const char *word, const char *const *words)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return g_strv_contains(words, lower);
}
#define IS_ANY(word, ...) is_any(word, (const char *const[]){__VA_ARGS__, NULL})

static void enter_variant(struct build_file *file, const char *name)
{
    file->variant = arena_string(file->arena, name);
    if (!file->first_variant)
        file->first_variant = file->variant;
    file->current = NULL;
}

/* Returns how many of the line's first words were structure. */
static guint follow_structure(struct build_file *file, char **words)
{
    if (IS_ANY(words[0], "if", "ifeq", "ifneq", "ifdef", "ifndef", "function", "macro", "define")) {
        file->depth++;
    } else if (IS_ANY(words[0], "endif", "endfunction", "endmacro", "endef")) {
        file->depth -= file->depth > 0;
    } else if (file->system == SYSTEM_PLATFORMIO && words[0][0] == '[') {
        enter_variant(file, g_str_has_prefix(words[0], "[env:") ? words[0] : NULL);
    } else if (IS_ANY(words[0], "target_compile_definitions", "add_compile_definitions") && words[1]) {
        bool has_target = g_ascii_tolower(words[0][0]) == 't';
        enter_variant(file, has_target ? words[1] : NULL);
        file->lists_definitions = true;
        return has_target ? 2 : 1;
    } else if (file->system == SYSTEM_MAKE && IS_ANY(words[0], "include", "-include") && words[1]) {
        g_ptr_array_add(file->includes, (void *)arena_string(file->arena, words[1]));
    } else if (!IS_ANY(words[0], "else", "elseif")) {
        return 0;
    }
    file->current = NULL;
    return 1;
}

static bool is_compiler(const char *word)
{
    return g_regex_match_simple("(cc|cxx|\\+\\+|clang)[)}]?$", word, G_REGEX_CASELESS, 0);
}

static void read_line(struct build_file *file, char *line)
{
    bool is_recipe = file->system == SYSTEM_MAKE && line[0] == '\t';
    bool closes_call = strchr(line, ')') != NULL;
    /* `debug: CFLAGS += -DTRACE` holds for one target. */
    size_t head = strcspn(line, ":=");
    bool is_for_target =
        file->system == SYSTEM_MAKE && !is_recipe && line[head] == ':' && !strchr(":=", line[head + 1]);
    g_autoptr(GString) spaced =
        g_string_new(file->system == SYSTEM_CMAKE ? g_strdelimit(line, "()", ' ') : line);
    g_string_replace(spaced, "=-D", "= -D", 0);
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(spaced->str, NULL, &words, NULL))
        return;
    /* Each command that compiles makes a program of its own, and the first stands for a plain build. */
    bool is_compilation = is_recipe && is_compiler(words[0]);
    if (is_compilation)
        enter_variant(file, spaced->str);
    if (is_for_target) {
        file->depth++;
        file->current = NULL;
    }
    for (char **word = words + (is_recipe && file->depth == 0 ? 0 : follow_structure(file, words)); *word;
         word++) {
        if (g_str_has_prefix(*word, "-D") && ((*word)[2] || word[1]))
            add_definition(file, (*word)[2] ? *word + 2 : *++word);
        else if (file->lists_definitions && !IS_ANY(*word, "private", "public", "interface"))
            add_definition(file, *word);
    }
    if (is_for_target) {
        file->depth--;
        file->current = NULL;
    }
    if (is_compilation || (file->lists_definitions && closes_call)) {
        file->lists_definitions = false;
        enter_variant(file, NULL);
    }
}

static void read_text(struct build_file *file, const char *text)
{
    g_autoptr(GString) joined = g_string_new(g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text);
    g_string_replace(joined, "\r", "", 0);
    g_string_replace(joined, "\\\n", " ", 0);
    g_auto(GStrv) lines = g_strsplit(joined->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, file->system == SYSTEM_PLATFORMIO ? "#;" : "#")] = '\0';
        read_line(file, *line);
    }
}

static const struct build_file *build_file_at(struct projects *projects, const char *path,
                                              enum build_system system)
{
    struct disk *disk = projects_disk(projects);
    disk_depend_on_file(disk, path);
    struct build_file *file = g_hash_table_lookup(projects_build_files(projects), path);
    if (file)
        return file;
    struct arena *arena = projects_arena(projects);
    file = ARENA_NEW(arena, struct build_file);
    g_hash_table_insert(projects_build_files(projects), (void *)arena_string(arena, path), file);
    *file = (struct build_file){.arena = arena,
                                .path = arena_string(arena, path),
                                .system = system,
                                .presets = arena_list(arena),
                                .includes = arena_list(arena)};
    g_autoptr(Source) source = disk_read(disk, path, NULL);
    if (source)
        read_text(file, source->text);
    return file;
}

static void add_presets(struct projects *projects, const char *folder, const char *name,
                        enum build_system system, GPtrArray *presets)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (strchr(name, '$') || !disk_has(projects_disk(projects), "/", path))
        return;
    const struct build_file *file = build_file_at(projects, path, system);
    g_ptr_array_extend(presets, file->presets, NULL, NULL);
    /* Only one level is followed, so that no circle of includes can loop. */
    FOR_EACH(const char *, included, file->includes) {
        g_autofree char *other = g_canonicalize_filename(included, folder);
        if (!strchr(included, '$') && disk_has(projects_disk(projects), "/", other))
            g_ptr_array_extend(presets, build_file_at(projects, other, system)->presets, NULL, NULL);
    }
}

GPtrArray *presets_for(struct projects *projects, const char *path)
{
    GPtrArray *presets = g_ptr_array_new();
    const char *root = project_root(projects, path);
    g_autofree char *folder = g_path_get_dirname(path);
    for (; is_inside(path, root) && strlen(folder) >= strlen(root) && !is_shared_folder(folder);
         *strrchr(folder, '/') = '\0') {
        for (size_t i = 0; i < G_N_ELEMENTS(build_files); i++)
            add_presets(projects, folder, build_files[i].name, build_files[i].system, presets);
    }
    return presets;
}
