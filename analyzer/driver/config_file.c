#include "driver/config_file.h"
#include "model/models.h"

#include "base/each.h"
#include "base/failure.h"
#include "project/arguments.h"
#include "project/discovery.h"

#include <string.h>
#include <yaml.h>

/* No setting nests, and libyaml's time grows with the square of the depth. */
enum { DEEPEST_NESTING = 16 };

struct reader {
    struct config *config;
    yaml_document_t *document;
    GError **error;
};

G_GNUC_PRINTF(3, 4)
static void complain(const struct reader *reader, yaml_mark_t mark, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    set_failure(reader->error, "%s:%zu:%zu: %s", reader->config->path, mark.line + 1, mark.column + 1, text);
}

#define REFUSE(reader, node, ...) (complain(reader, (node)->start_mark, __VA_ARGS__), false)

/* NULL for a list or a mapping. */
static const char *text_of(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

static bool is_one_of(const char *text, const char *const *words)
{
    g_autofree char *lower = text ? g_ascii_strdown(text, -1) : NULL;
    return lower && g_strv_contains(words, lower);
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_null(const yaml_node_t *node)
{
    return is_one_of(text_of(node), WORDS("", "~", "null")) &&
           node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

typedef bool pair_reader(const struct reader *reader, const yaml_node_t *key, const yaml_node_t *value);

static bool read_mapping(const struct reader *reader, const yaml_node_t *node, pair_reader *read_pair,
                         const char *example)
{
    if (is_null(node))
        return true;
    if (node->type != YAML_MAPPING_NODE)
        return REFUSE(reader, node, "expected keys with values, such as '%s'", example);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        const yaml_node_t *key = yaml_document_get_node(reader->document, pair->key);
        const char *name = text_of(key);
        if (!name)
            return REFUSE(reader, key, "expected a key, as in '%s'", example);
        if (!g_hash_table_add(seen, (void *)name))
            return REFUSE(reader, key, "'%s' is given twice; keep one", name);
        if (!read_pair(reader, key, yaml_document_get_node(reader->document, pair->value)))
            return false;
    }
    return true;
}

static const struct rule *read_rule_id(const struct reader *reader, const yaml_node_t *key)
{
    const struct rule *rule = rule_find(text_of(key));
    if (!rule) {
        g_autofree char *complaint = describe_unknown_rule(text_of(key));
        complain(reader, key->start_mark, "%s", complaint);
    }
    return rule;
}

static bool read_switch(const struct reader *reader, const yaml_node_t *key, const yaml_node_t *value)
{
    if (is_one_of(text_of(key), WORDS("enable", "disable")))
        return REFUSE(reader, key, "give each rule a line of its own, such as 'blocking-call: off'");
    const struct rule *rule = read_rule_id(reader, key);
    if (!rule)
        return false;
    bool on = is_one_of(text_of(value), WORDS("on", "true", "yes"));
    if (!on && !is_one_of(text_of(value), WORDS("off", "false", "no")))
        return REFUSE(reader, value, "expected 'on' or 'off'; a rule's severity goes under 'severities'");
    g_hash_table_insert(reader->config->switches, (void *)rule, GINT_TO_POINTER(on));
    return true;
}

static bool read_severity(const struct reader *reader, const yaml_node_t *key, const yaml_node_t *value)
{
    const struct rule *rule = read_rule_id(reader, key);
    if (!rule)
        return false;
    for (enum severity severity = SEVERITY_NOTE; severity <= SEVERITY_ERROR; severity++) {
        if (is_one_of(text_of(value), WORDS(severity_name(severity)))) {
            g_hash_table_insert(reader->config->severities, (void *)rule, GINT_TO_POINTER(severity));
            return true;
        }
    }
    return REFUSE(reader, value, "expected 'error', 'warning' or 'note'; to turn a rule off, use 'rules'");
}

typedef bool item_reader(const struct reader *reader, const yaml_node_t *node, GStrvBuilder *items);

static bool read_text(const struct reader *reader, const yaml_node_t *node, GStrvBuilder *items)
{
    const char *text = text_of(node);
    /* YAML takes an unquoted !word for a tag. */
    if (node->tag[0] == '!')
        return REFUSE(reader, node, "put quotes around a value that starts with '!'");
    if (!text || *text == '\0' || strlen(text) != node->data.scalar.length)
        return REFUSE(reader, node, "expected a piece of text; quote it if it holds ':', '[' or '{'");
    g_strv_builder_add(items, text);
    return true;
}

/* Names are compared whole, so a pattern or a call would silently match nothing. */
static bool read_name(const struct reader *reader, const yaml_node_t *node, GStrvBuilder *items)
{
    if (!read_text(reader, node, items))
        return false;
    const char *name = text_of(node);
    return !strpbrk(g_str_has_prefix(name, "*::") ? name + 1 : name, "*?,(") ||
           REFUSE(reader, node, "'%s' is not a name; list each in full, as in '[flush, Port::wait]'", name);
}

/* An item such as `-I include` is an option and its value, as it would be in a shell. */
static bool read_flag(const struct reader *reader, const yaml_node_t *node, GStrvBuilder *items)
{
    g_auto(GStrv) parts = g_strsplit(text_of(node) ? text_of(node) : "", " ", 2);
    const char *const *options = WORDS("-I", "-D", "-U", "-F", "-x", "-include", "-imacros", "-isystem",
                                       "-iquote", "-idirafter", "-target", "--sysroot");
    if (g_strv_length(parts) != 2 || !g_strv_contains(options, parts[0]))
        return read_text(reader, node, items);
    g_strv_builder_add_many(items, parts[0], g_strchug(parts[1]), NULL);
    return true;
}

static bool read_database(const struct reader *reader, const yaml_node_t *node, GStrvBuilder *items)
{
    g_autoptr(GStrvBuilder) pattern = g_strv_builder_new();
    if (!read_text(reader, node, pattern))
        return false;
    g_autoptr(GPtrArray) paths = databases_matching(reader->config->folder, text_of(node));
    FOR_EACH(const char *, path, paths)
        g_strv_builder_add(items, path);
    return paths->len > 0 || REFUSE(reader, node,
                                    "there is no " COMMANDS_NAME " or " FLAGS_NAME
                                    " at '%s'; generate one, or remove this entry",
                                    text_of(node));
}

/* A single value stands for a list of one. */
static bool read_list(const struct reader *reader, const yaml_node_t *node, item_reader *read_item,
                      GStrv *list)
{
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    if (node->type == YAML_MAPPING_NODE)
        return REFUSE(reader, node, "expected a list, such as '[one, two]'");
    if (node->type == YAML_SEQUENCE_NODE) {
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++) {
            if (!read_item(reader, yaml_document_get_node(reader->document, *item), items))
                return false;
        }
    } else if (!is_null(node) && !read_item(reader, node, items)) {
        return false;
    }
    *list = g_strv_builder_end(items);
    return true;
}

static bool read_flags(const struct reader *reader, const yaml_node_t *node)
{
    if (!text_of(node) || is_null(node) || *text_of(node) == '\0')
        return is_one_of(text_of(node), WORDS("")) ||
               read_list(reader, node, read_flag, &reader->config->flags);
    reader->config->flags = split_command_line(text_of(node));
    if (!reader->config->flags)
        return REFUSE(reader, node, "the flags cannot be split into words; close the quote, or give a list");
    return true;
}

static bool read_baseline(const struct reader *reader, const yaml_node_t *node)
{
    if (is_null(node))
        return true;
    if (!text_of(node) || *text_of(node) == '\0')
        return REFUSE(reader, node, "expected the path of one file, such as '.corolint-baseline.json'");
    reader->config->baseline = g_canonicalize_filename(text_of(node), reader->config->folder);
    return true;
}

static bool read_version(const struct reader *reader, const yaml_node_t *node)
{
    return is_one_of(text_of(node), WORDS("1")) ||
           REFUSE(reader, node, "this corolint reads configs of version 1 only; upgrade it, or write 1");
}

/* A later line wins, and one that only adds to a model must come after it. */
static void add_model(struct config *config, const char *line, bool comes_first)
{
    g_auto(GStrv) old = (GStrv)config->analysis.models;
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    if (comes_first)
        g_strv_builder_add(lines, line);
    if (old)
        g_strv_builder_addv(lines, (const char **)old);
    if (!comes_first)
        g_strv_builder_add(lines, line);
    config->analysis.models = (const char *const *)g_strv_builder_end(lines);
}

static bool read_model(const struct reader *reader, const yaml_node_t *key, const yaml_node_t *value)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    if (!read_name(reader, key, names))
        return false;
    if (!text_of(value))
        return REFUSE(reader, value, "expected effects on one line, such as 'read $1; block'");
    struct arena *arena = arena_new();
    g_autoptr(GError) error = NULL;
    bool is_valid = summary_parse(arena, text_of(value), &error) != NULL;
    arena_free(arena);
    g_autofree char *line = g_strdup_printf("%s: %s", text_of(key), text_of(value));
    add_model(reader->config, line, true);
    return is_valid || REFUSE(reader, value, "%s", error->message);
}

static bool read_listed_names(const struct reader *reader, const char *key, const yaml_node_t *node)
{
    g_auto(GStrv) names = NULL;
    bool is_valid = read_list(reader, node, read_name, &names);
    for (char **name = names; name && *name; name++) {
        g_autofree char *line = model_of_listed_name(key, *name);
        add_model(reader->config, line, false);
    }
    return is_valid;
}

static bool read_setting(const struct reader *reader, const yaml_node_t *key, const yaml_node_t *value)
{
    const char *name = text_of(key);
    if (g_str_equal(name, "version"))
        return read_version(reader, value);
    if (g_str_equal(name, "rules"))
        return read_mapping(reader, value, read_switch, "blocking-call: off");
    if (g_str_equal(name, "severities"))
        return read_mapping(reader, value, read_severity, "blocking-call: warning");
    if (g_str_equal(name, "flags"))
        return read_flags(reader, value);
    if (g_str_equal(name, "baseline"))
        return read_baseline(reader, value);
    if (g_str_equal(name, "databases"))
        return read_list(reader, value, read_database, &reader->config->databases);
    if (g_str_equal(name, "excludes"))
        return read_list(reader, value, read_text, &reader->config->excludes);
    if (g_str_equal(name, "models"))
        return read_mapping(reader, value, read_model, "uart_send: read $1; block");
    const char *const *keys =
        WORDS("version", "rules", "severities", "flags", "baseline", "databases", "excludes", "models",
              "blocking_calls", "lock_calls", "unlock_calls", "freeing_calls", "keeping_calls", "streams");
    if (g_strv_contains(keys, name))
        return read_listed_names(reader, name, value);
    g_autofree char *suggestion = suggest_name(name, keys);
    return REFUSE(reader, key, "unknown key '%s'; %s", name, suggestion);
}

/* A newer file is refused for its version, and not for the first new key in it. */
static bool check_version(const struct reader *reader, const yaml_node_t *key, const yaml_node_t *value)
{
    return !g_str_equal(text_of(key), "version") || read_version(reader, value);
}

static bool refuse_syntax(const struct reader *reader, const yaml_parser_t *parser,
                          const struct source *source)
{
    if (parser->error == YAML_READER_ERROR) {
        struct position at = source_position(source, (uint32_t)parser->problem_offset);
        complain(reader, (yaml_mark_t){.line = at.line - 1, .column = at.column - 1},
                 "%s; save the file as UTF-8 text", parser->problem);
        return false;
    }
    complain(
        reader, parser->problem_mark,
        "not valid YAML: %s; indent with spaces, close each bracket, and quote values that start with '*'",
        parser->problem);
    return false;
}

static void open_parser(yaml_parser_t *parser, const char *text)
{
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
}

static bool check_syntax(const struct reader *reader, const struct source *source, const char *text)
{
    yaml_parser_t parser;
    open_parser(&parser, text);
    bool is_valid = true;
    int depth = 0;
    int documents = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; is_valid && type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        is_valid = yaml_parser_parse(&parser, &event) || refuse_syntax(reader, &parser, source);
        type = event.type;
        depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
        if (depth > DEEPEST_NESTING)
            is_valid = REFUSE(reader, &event, "this is nested too deeply; a setting is a plain list");
        if (type == YAML_DOCUMENT_START_EVENT && ++documents > 1)
            is_valid = REFUSE(reader, &event, "a second document starts here; remove the '---'");
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return is_valid;
}

bool config_parse(struct config *config, const struct source *source, GError **error)
{
    static const char example[] = "excludes: [vendor]";
    yaml_document_t document;
    const struct reader reader = {config, &document, error};
    /* A comment saved as Latin-1 is no reason to refuse the file. */
    g_autofree char *text = g_utf8_make_valid(source->text, source->length);
    if (!check_syntax(&reader, source, text))
        return false;

    yaml_parser_t parser;
    open_parser(&parser, text);
    bool is_valid = yaml_parser_load(&parser, &document) || refuse_syntax(&reader, &parser, source);
    if (is_valid) {
        const yaml_node_t *root = yaml_document_get_root_node(&document);
        is_valid = !root || (read_mapping(&reader, root, check_version, example) &&
                             read_mapping(&reader, root, read_setting, example));
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return is_valid;
}
