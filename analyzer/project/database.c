#include "project/database.h"

#include "base/each.h"
#include "base/source.h"
#include "base/system.h"
#include "project/arguments.h"
#include "project/path_hints.h"

#include <glib/gstdio.h>
#include <jansson.h>
#include <string.h>

struct command {
    char *file;
    char *folder;
    GStrv arguments;
    char *line; /* stands in for `arguments`, and is split only if it is asked for */
};

struct database {
    char *path;
    GStatBuf status;
    GStrv common_flags;  /* compile_flags.txt */
    GPtrArray *commands; /* compile_commands.json */
    GHashTable *by_file; /* path -> list of its commands */
    char *fault;
};

static void command_free(void *data)
{
    struct command *command = data;
    g_free(command->file);
    g_free(command->folder);
    g_strfreev(command->arguments);
    g_free(command->line);
    g_free(command);
}

static GStrv strings_of(const json_t *array)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_is_string(json_array_get(array, i)))
            g_strv_builder_add(builder, json_string_value(json_array_get(array, i)));
    }
    return g_strv_builder_end(builder);
}

static bool add_command(struct database *database, const json_t *entry)
{
    const char *file = json_string_value(json_object_get(entry, "file"));
    const char *folder = json_string_value(json_object_get(entry, "directory"));
    const char *line = json_string_value(json_object_get(entry, "command"));
    const json_t *arguments = json_object_get(entry, "arguments");
    if (!file || (!line && !json_is_array(arguments)))
        return false;
    g_autofree char *home = g_path_get_dirname(database->path);
    struct command *command = g_new0(struct command, 1);
    g_autofree char *forward_folder = g_strdelimit(g_strdup(folder ? folder : "."), "\\", '/');
    g_autofree char *forward_file = g_strdelimit(g_strdup(file), "\\", '/');
    command->folder = g_canonicalize_filename(forward_folder, home);
    g_autofree char *joined =
        g_build_filename(g_path_is_absolute(forward_file) ? "/" : command->folder, forward_file, NULL);
    command->file = real_path(joined);
    if (json_is_array(arguments))
        command->arguments = strings_of(arguments);
    else
        command->line = g_strdup(line);
    g_ptr_array_add(database->commands, command);
    if (!g_hash_table_contains(database->by_file, command->file))
        g_hash_table_insert(database->by_file, command->file, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(database->by_file, command->file), command);
    return true;
}

static void read_commands(struct database *database, const char *text)
{
    json_error_t fault;
    json_t *root = json_loads(text, 0, &fault);
    size_t done = 0;
    while (done < json_array_size(root) && add_command(database, json_array_get(root, done)))
        done++;
    g_autofree char *cause = NULL;
    if (!root)
        cause = g_strdup_printf("is not valid JSON (line %d: %s)", fault.line, fault.text);
    else if (!json_is_array(root))
        cause = g_strdup("is not a list of commands");
    else if (done < json_array_size(root))
        cause = g_strdup_printf("lacks \"file\" or \"command\" in entry %zu", done + 1);
    json_decref(root);
    if (cause)
        database->fault = g_strdup_printf("%s %s; generate it again, or remove it", database->path, cause);
}

/* One flag on a line. People also write `-I include` on one, which means the same. */
static void read_common_flags(struct database *database, const char *text)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line; line++) {
        char *flag = g_strstrip(*line);
        char *gap = strpbrk(flag, " \t");
        if (flag[0] == '-' && gap && strcspn(flag, "=/") > (size_t)(gap - flag) &&
            (gap - flag == 2 || !strchr("IDUF", flag[1]))) {
            *gap = '\0';
            g_strv_builder_add(builder, flag);
            flag = g_strchug(gap + 1);
        }
        if (*flag)
            g_strv_builder_add(builder, flag);
    }
    database->common_flags = g_strv_builder_end(builder);
}

static void read_text(struct database *database)
{
    g_autofree char *text = NULL;
    if (g_stat(database->path, &database->status) != 0 || !S_ISREG(database->status.st_mode) ||
        !g_file_get_contents(database->path, &text, NULL, NULL)) {
        database->fault =
            g_strdup_printf("cannot read %s; check that it is a file, and its permissions", database->path);
        return;
    }
    const char *start = g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text;
    if (database_has_commands(database))
        read_commands(database, start);
    else
        read_common_flags(database, start);
}

struct database *database_read(const char *path)
{
    struct database *database = g_new0(struct database, 1);
    database->path = g_canonicalize_filename(path, NULL);
    database->commands = g_ptr_array_new_with_free_func(command_free);
    database->by_file =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    read_text(database);
    return database;
}

void database_free(struct database *database)
{
    g_hash_table_unref(database->by_file);
    g_ptr_array_unref(database->commands);
    g_strfreev(database->common_flags);
    g_free(database->fault);
    g_free(database->path);
    g_free(database);
}

const char *database_fault(const struct database *database)
{
    return database->fault;
}

const char *database_path(const struct database *database)
{
    return database->path;
}

bool database_is_current(const struct database *database)
{
    GStatBuf now;
    const GStatBuf *then = &database->status;
    return g_stat(database->path, &now) == 0 && now.st_ino == then->st_ino && now.st_size == then->st_size &&
           now.st_ctime == then->st_ctime &&
           system_changed_time(&now).tv_nsec == system_changed_time(then).tv_nsec;
}

bool database_has_commands(const struct database *database)
{
    return g_str_has_suffix(database->path, ".json");
}

guint database_entry_count(const struct database *database, const char *path)
{
    const GPtrArray *commands = g_hash_table_lookup(database->by_file, path);
    return commands ? commands->len : !database_has_commands(database);
}

struct flags *database_flags(const struct database *database, const char *path, guint entry)
{
    struct flags *flags = flags_new();
    if (!database_has_commands(database)) {
        g_autofree char *folder = g_path_get_dirname(database->path);
        flags_add_arguments(flags, (const char *const *)database->common_flags, folder);
        return flags;
    }
    const GPtrArray *commands = g_hash_table_lookup(database->by_file, path);
    const struct command *command = commands->pdata[entry];
    g_auto(GStrv) split = command->line ? split_command_line(command->line) : NULL;
    if (command->line && !split)
        split = g_strsplit(command->line, " ", -1);
    flags_add_command(flags, (const char *const *)(split ? split : command->arguments), command->folder);
    return flags;
}

/* Shared folders count most, then the name, then the language, then how deep the other file lies. */
static int likeness_of(const char *path, const char *other)
{
    enum dialect dialect = dialect_of_path(path);
    bool same_dialect = dialect == DIALECT_UNKNOWN || dialect == dialect_of_path(other);
    unsigned shared = shared_folders(path, other);
    unsigned detour = MIN(folder_count(other) - shared, 15);
    return (int)(shared * 64 + same_stem(path, other) * 32 + same_dialect * 16 + 15 - detour);
}

const char *database_nearest_file(const struct database *database, const char *path, int *likeness)
{
    const char *nearest = NULL;
    *likeness = -1;
    FOR_EACH(const struct command *, command, database->commands) {
        int score = is_main_file_path(command->file) ? likeness_of(path, command->file) : -1;
        if (score > *likeness) {
            *likeness = score;
            nearest = command->file;
        }
    }
    return nearest;
}
