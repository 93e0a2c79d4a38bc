/* What a compiler's name tells. The compiler itself is never run. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct compiler {
    char *target;          /* arm-none-eabi for arm-none-eabi-gcc-12; NULL for a plain name */
    char *library_headers; /* the folder of a cross compiler's C library, if it is installed */
    bool is_cxx;
    bool is_microsoft;
} Compiler;

struct compiler compiler_named(const char *program);
void compiler_clear(struct compiler *compiler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiler, compiler_clear)

/* The command from its compiler on, without ccache and the like. */
const char *const *skip_launchers(const char *const *command);
