/* How much input corolint accepts. Past a limit the file is refused and reported as incomplete. */
#pragma once

enum {
    LIMIT_FILE_BYTES = 32 * 1024 * 1024,
    LIMIT_NESTING = 2000,         /* depth of the statement tree */
    LIMIT_INCLUDE_DEPTH = 200,    /* the same as clang's */
    LIMIT_MACRO_DEPTH = 256,      /* SafeC: macros within macros */
    LIMIT_MACRO_TOKENS = 4000000, /* SafeC: tokens that macros yield in one file */
};
