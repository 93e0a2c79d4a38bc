/* Reads a SafeC file, and as much of its package as its checks need. */
#include "front/safec/safec.h"

#include "base/each.h"
#include "front/safec/reading.h"

#include <string.h>

struct reading *sc_reading_new(const struct safec_request *request)
{
    struct unit *unit = unit_new(request->path, LANGUAGE_SAFEC);
    struct arena *arena = unit->arena;
    struct reading *reading = ARENA_NEW(arena, struct reading);
    *reading = (struct reading){
        .unit = unit,
        .arena = arena,
        .request = request,
        .lexicon = sc_lexicon_new(arena),
        .files = arena_table(arena, g_str_hash, g_str_equal),
        .noted = arena_table(arena, NULL, NULL),
        .folders = arena_list(arena),
        .coroutine_owners = arena_table(arena, g_str_hash, g_str_equal),
        .checked_owners = arena_table(arena, g_str_hash, g_str_equal),
        .fields = arena_table(arena, NULL, NULL),
        .pending_problems = arena_list(arena),
    };
    unit->origin = reading;
    return reading;
}

/* A package's tests and the standard library are always compiled with function-like macros allowed. */
static bool needs_compat_setting(struct reading *reading)
{
    const char *path = reading->unit->path;
    const char *below = path + strlen(reading->manifest->folder);
    return !g_str_has_prefix(below + (*below == '/'), "tests/") && !sc_library_parent(reading, path);
}

static bool has_something_to_check(const struct unit *unit)
{
    FOR_EACH(const struct function *, function, unit->functions) {
        if (function->is_checked && !function->is_plain)
            return true;
    }
    return false;
}

static void read_file(struct reading *reading, struct file *file)
{
    struct unit *unit = reading->unit;
    unit->source = file->source;
    reading->manifest = sc_find_manifest(reading);
    if (reading->manifest && !reading->manifest->has_compat && needs_compat_setting(reading))
        unit->manifest_without_compat = reading->manifest->compat_place;
    if (strstr(file->source->text, "ASYNC_"))
        reading->library_parent = sc_library_parent(reading, unit->path);

    const GArray *tokens = sc_preprocess(reading, file);
    sc_parse_declarations(reading, tokens);
    if (has_something_to_check(unit))
        sc_read_companions(reading, tokens);
    sc_settle_problems(reading);
    /* Only parsing a body shows its errors, so those that the user asked about are not left for later. */
    FOR_EACH(struct function *, function, unit->functions) {
        if (function->is_checked)
            function_body(function);
    }
}

struct unit *safec_read_unit(const struct safec_request *request)
{
    struct reading *reading = sc_reading_new(request);
    g_autoptr(GError) error = NULL;
    struct file *file = sc_load_file(reading, request->path, &error);
    if (file)
        read_file(reading, file);
    else
        unit_add_problem(reading->unit, (struct span){0}, true, "%s", error->message);
    reading->request = NULL; /* the caller's, and bodies that are read later have no use for it */
    return reading->unit;
}
