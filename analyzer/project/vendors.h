/* The compilers of chip and tool vendors: what they build for, their macros, and how they spell options. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What a vendor's option for the chip is translated to. */
#define DEVICE_OPTION "--device="

struct spelling;

struct vendor {
    const char *programs; /* in lower case, parted by spaces */
    const char *target;
    const char *predefined;           /* GCC's flags for the macros by which code knows the compiler */
    const struct spelling *spellings; /* may be NULL */
    char *(*device_flags)(const char *device); /* GCC's flags for a chip; may be NULL */
    const char *header_folders; /* seen from the folder above the program's, parted by spaces */
    bool is_like_gcc;           /* it takes GCC's options, and defines __GNUC__ */
};

/* NULL for any other compiler. `name` is in lower case, without folder and extension. */
const struct vendor *vendor_of(const char *name);

/*
 * GCC's arguments for one of the vendor's, or NULL if it is not spelled in a way of the vendor's own.
 * A value may be taken off `rest`.
 */
GStrv vendor_translate(const struct vendor *vendor, const char *argument, const char *const **rest);
