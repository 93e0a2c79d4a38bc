/* The files that come with the program. A bundled_ function gives NULL if the installation lacks them. */
#pragma once

#include <stdbool.h>

/* The folder that has std/async/coro.h. */
char *bundled_headers_folder(void);
/* The folder of the stand-ins that model/libraries.h lists. They include each other, so they are read in
 * place. */
char *bundled_stand_ins_folder(void);
/* The headers of the host's C library, which only the release archive has. */
char *bundled_c_library_folder(void);

/* libclang, its resource folder, and its headers (stddef.h and the like): the release archive's own copies,
 * or else those that the build found. */
const char *libclang_path(void);
const char *builtin_resource_folder(void);
const char *builtin_headers_folder(void);

/* Whether the name in an #include is that of a reference header. */
bool is_reference_header(const char *name);
