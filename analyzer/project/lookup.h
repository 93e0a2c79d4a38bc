/* The flags that the project's compilation databases give for a file. */
#pragma once

#include "project/flags.h"
#include "project/project.h"

struct databases;

enum flags_origin {
    ORIGIN_OWN_ENTRY,      /* the build's own command for this very file */
    ORIGIN_FLAGS_FILE,     /* a compile_flags.txt, which serves all files alike */
    ORIGIN_BORROWED_ENTRY, /* the command for `donor` */
};

/* One way in which a file is built. */
struct build {
    char *name; /* for users: the database's folder, as in "boards/a/out", or "build, entry 2" */
    char *database;
    char *donor;
    enum flags_origin origin;
    struct flags *flags;
};

/* `named` is what -p gave, folders or files, and may be NULL. Fails if one of them cannot be used. */
struct databases *databases_new(const char *const *named, GError **error);
void databases_free(struct databases *databases);
/* Each project is searched once. After this, it is searched anew. */
void databases_look_again(struct databases *databases);

/*
 * A struct build for each entry of the real path in each database, the nearest database first. Entries that
 * keep the same flags count once. If there is no entry, the list has the nearest other file's, or is empty.
 *
 * The databases are those of -p, or else the `configured` files (may be NULL), or else all of the project.
 * One that cannot be read becomes a problem of the unit.
 */
GPtrArray *databases_builds_of(struct databases *databases, struct projects *projects, const char *path,
                               const char *const *configured, struct unit *unit);
