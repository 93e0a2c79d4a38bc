/* Makes libclang's idea of a machine agree with that of the machine's own compiler. */
#pragma once

#include <stdbool.h>

/* A machine that libclang lacks. */
struct foreign_target {
    const char *names;      /* how its triples begin, parted by spaces */
    const char *substitute; /* a target of libclang's whose types have the same sizes, or the nearest */
    const char *flags;      /* they take away the substitute's macros, and bring its types nearer */
    const char *macros;
};

/* NULL if libclang has the target, or if nothing is known of it. */
const struct foreign_target *foreign_target_of(const char *target);
/* Whether it has no operating system, so that none of the host's headers are meant for it. */
bool is_bare_metal(const char *target);
bool has_16_bit_int(const char *target);
/* The flags for where GCC's types differ from clang's, on one line. */
const char *gcc_type_flags(const char *target);
/* The macro for the chip that -mmcu= names. libclang has it only for the chips that it knows. */
char *chip_macro(const char *chip);
