/* Reads any bytes as a Package.toml. */
#include "safec_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(overlays, "/nonexistent/Package.toml", text);
    struct safec_request request = {.path = INPUT_PATH, .overlays = overlays};
    struct reading *reading = sc_reading_new(&request);
    const struct manifest *manifest = sc_find_manifest(reading);
    require(manifest && manifest->compat_place.source && is_sound_span(manifest->compat_place));
    unit_free(reading->unit);
    return 0;
}
