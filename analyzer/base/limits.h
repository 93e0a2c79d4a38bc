/* How much input corolint accepts. Past a limit the file is refused and reported as incomplete. */
#pragma once

enum {
    LIMIT_FILE_BYTES = 32 * 1024 * 1024,
    LIMIT_NESTING = 2000,            /* depth of the statement tree */
    LIMIT_INCLUDE_DEPTH = 200,       /* the same as clang's */
    LIMIT_MACRO_DEPTH = 256,         /* SafeC: macros within macros */
    LIMIT_MACRO_TOKENS = 4000000,    /* SafeC: tokens that macros yield in one file */
    LIMIT_C_MACRO_TOKENS = 20000000, /* C and C++: tokens that one use of a macro yields */
    LIMIT_STAND_IN_PARSES = 5,       /* of one file in one configuration, after the first */
    LIMIT_CONFIGURATIONS = 256,      /* that are made up for one file */
    LIMIT_PROCESSOR_SECONDS = 30,    /* for one file in one configuration */
    LIMIT_STALLED_SECONDS = 10,      /* waiting, as on an included pipe */
    LIMIT_MEMORY_MIB = 2048,         /* of one worker */
    LIMIT_CACHE_BYTES = 256 * 1024 * 1024,
    LIMIT_INDEX_CACHE_BYTES = 128 * 1024 * 1024,
};
