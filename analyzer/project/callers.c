#include "project/callers.h"

#include "base/each.h"

/* The code outside functions has no name, and its calls are prototypes. */
static bool calls(struct outline rest, name_key wanted)
{
    for (const struct outline_record *record; (record = outline_next_record(&rest));) {
        for (uint32_t i = 0; record->name && record->kind != RECORD_MACRO && i < record->count; i++) {
            if ((record->names[i] & USE_IS_CALL) && (record->names[i] | USE_BITS) == (wanted | USE_BITS))
                return true;
        }
    }
    return false;
}

GPtrArray *files_that_call(const struct index *index, const char *name)
{
    GPtrArray *callers = g_ptr_array_new();
    name_key wanted = key_of_name(name);
    FOR_EACH(struct indexed_file *, file, index_files(index)) {
        if (calls(file->outline, wanted))
            g_ptr_array_add(callers, file);
    }
    return callers;
}
