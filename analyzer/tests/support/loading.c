#include "support/loading.h"

#include "base/each.h"
#include "support/scratch.h"

#include <check.h>

static struct loader *loader;
static struct unit *last_unit;

static void release(void)
{
    g_clear_pointer(&last_unit, unit_free);
    g_clear_pointer(&loader, loader_free);
}

void loading_restart(struct loader_options options)
{
    release();
    g_autoptr(GError) error = NULL;
    loader = loader_new(&options, &error);
    ck_assert_msg(loader, "%s", error ? error->message : "");
}

void loading_begin(void)
{
    scratch_enter();
    scratch_write(".git/HEAD", "");
    loading_restart((struct loader_options){0});
}

void loading_end(void)
{
    release();
    scratch_leave();
}

struct unit *load_with(struct load_request request)
{
    g_clear_pointer(&last_unit, unit_free);
    last_unit = loader_load(loader, &request);
    return last_unit;
}

const char *checked_functions(struct unit *unit)
{
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH(const struct function *, function, unit->functions) {
        if (function->is_checked)
            g_string_append_printf(names, "%s%s", names->len > 0 ? " " : "", function->name);
    }
    return arena_string(unit->arena, names->str);
}

const char *problem_reasons(struct unit *unit)
{
    g_autoptr(GString) reasons = g_string_new(NULL);
    FOR_EACH(const struct problem *, problem, unit->problems)
        g_string_append_printf(reasons, "%s\n", problem->reason);
    return arena_string(unit->arena, reasons->str);
}

bool lists_path(const GPtrArray *paths, const char *path)
{
    g_autofree char *here = real_path(".");
    g_autofree char *absolute = g_canonicalize_filename(path, here);
    return g_ptr_array_find_with_equal_func((GPtrArray *)paths, absolute, g_str_equal, NULL);
}
