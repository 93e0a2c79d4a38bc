/* What a compiler's name tells. The compiler itself is never run. */
#pragma once

#include "project/vendors.h"

typedef struct compiler {
    char *program;               /* an absolute path, or a name to look for on the PATH */
    char *target;                /* arm-none-eabi for arm-none-eabi-gcc-12; NULL for a plain name */
    const struct vendor *vendor; /* may be NULL */
    bool is_gcc;                 /* a cross compiler, since only its name tells */
    bool is_cxx;
    bool is_microsoft;
} Compiler;

/* A relative path starts from `folder`. */
struct compiler compiler_named(const char *program, const char *folder);
void compiler_clear(struct compiler *compiler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiler, compiler_clear)

/* The command from its compiler on, without ccache and the like. */
const char *const *skip_launchers(const char *const *command);
