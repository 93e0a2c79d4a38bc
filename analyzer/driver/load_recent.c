#include "driver/load_recent.h"

#include "base/each.h"
#include "driver/wire.h"

/* A parse of C++ takes many times the memory of one of C. */
enum { ROOM = 24, ROOM_FOR_CXX = 12 };

struct kept {
    GVariant *request;
    struct unit *unit;
};

struct recent {
    GPtrArray *kept; /* the newest first */
};

static void kept_free(void *data)
{
    struct kept *kept = data;
    g_variant_unref(kept->request);
    g_clear_pointer(&kept->unit, unit_free);
    g_free(kept);
}

struct recent *recent_new(void)
{
    struct recent *recent = g_new(struct recent, 1);
    recent->kept = g_ptr_array_new_with_free_func(kept_free);
    return recent;
}

void recent_free(struct recent *recent)
{
    g_ptr_array_unref(recent->kept);
    g_free(recent);
}

static GVariant *pack_request(const struct load_request *request)
{
    return g_variant_ref_sink(wire_pack_job(&(struct job){.load = *request}));
}

struct unit *recent_take(struct recent *recent, const struct load_request *request)
{
    g_autoptr(GVariant) packed = pack_request(request);
    FOR_EACH(struct kept *, kept, recent->kept) {
        if (!g_variant_equal(kept->request, packed))
            continue;
        struct unit *unit = g_steal_pointer(&kept->unit);
        g_ptr_array_remove_index(recent->kept, kept_at);
        return unit;
    }
    return NULL;
}

void recent_keep(struct recent *recent, const struct load_request *request, struct unit *unit)
{
    struct kept *newest = g_new(struct kept, 1);
    *newest = (struct kept){pack_request(request), unit};
    g_ptr_array_insert(recent->kept, 0, newest);
    guint taken = 0;
    gint count = 0;
    FOR_EACH(const struct kept *, kept, recent->kept) {
        taken += kept->unit->language == LANGUAGE_CXX ? ROOM_FOR_CXX : 1;
        count += taken <= ROOM;
    }
    g_ptr_array_set_size(recent->kept, count);
}
