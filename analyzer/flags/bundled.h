/* The headers that come with the program. Each function gives NULL if the installation lacks them. */
#pragma once

/* The folder that has std/async/coro.h. */
char *bundled_headers_folder(void);
/* The folder of the stand-ins that model/libraries.h lists. They include each other, so they are read in
 * place. */
char *bundled_stand_ins_folder(void);
