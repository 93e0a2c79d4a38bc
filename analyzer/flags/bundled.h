/* The reference headers that come with the program. */
#pragma once

/* The folder that has std/async/coro.h, or NULL if the installation lacks it. */
char *bundled_headers_folder(void);
