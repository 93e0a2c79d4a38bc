/*
 * libclang, opened on first use: loading it takes longer than a whole run that is cached or reads only SafeC.
 * Its functions are called by their own names, which the build turns into entries of a table.
 */
#pragma once

#include <libclang_table.h>

/* NULL once the functions can be called, or else the cause and remedy. */
const char *libclang_open(void);
