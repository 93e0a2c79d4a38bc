/* The linker takes this only from a library that holds no SafeC front end. */
#include "safec/safec.h"

struct unit *safec_read_unit(const struct safec_request *request)
{
    struct unit *unit = unit_new(request->path, LANGUAGE_SAFEC);
    unit_add_problem(unit, (struct span){0}, true, "this build cannot read SafeC; exclude the file");
    return unit;
}
