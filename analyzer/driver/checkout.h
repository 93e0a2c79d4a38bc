/* What a first config needs to know of a git checkout. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Paths start from the checkout's top. */
struct vendored_folder {
    const char *path;
    const char *evidence; /* a few words */
    guint files;
};

struct found_database {
    const char *path;
    const char *fault; /* NULL if it can be used */
    bool is_tracked;
};

typedef struct checkout {
    struct arena *arena;
    const char *top;
    GPtrArray *vendored;  /* sorted */
    GPtrArray *databases; /* each compile_commands.json, sorted */
    bool has_flags_file;  /* a compile_flags.txt */
} Checkout;

struct checkout *checkout_examine(const char *top, GError **error);
void checkout_free(struct checkout *checkout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkout, checkout_free)
