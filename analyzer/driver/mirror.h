/*
 * A temporary copy of some folders, each at its whole path below one prefix. All else on the way to them is a
 * link to the original, so a relative path that leaves a copied folder still leads where it did. Nothing is
 * ever written through a link: of two things that want one path, the first gets it.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct mirror Mirror;

/* The same `name` gets the same prefix unless that is in use, which lets the cache know the copies again. */
struct mirror *mirror_new(const char *name, GError **error);
/* Deletes the copy. That also happens if the program dies first. */
void mirror_free(struct mirror *mirror);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mirror, mirror_free)

/* A folder beside the copy, for git's use. */
const char *mirror_scratch(const struct mirror *mirror);

/* From here on, paths into this folder that copied files spell out lead to its copy. */
void mirror_add_root(struct mirror *mirror, const char *folder);
void mirror_make_folder(struct mirror *mirror, const char *path);
/* Puts the file or link `from` in the place of `path`. What no compiler would read is only linked. */
void mirror_copy(struct mirror *mirror, const char *from, const char *path);
/* The same for a file or a whole folder that stays as it is. */
void mirror_copy_all(struct mirror *mirror, const char *from, const char *path);
/* Links what lies beside the roots and in the folder `here`. Fails if anything could not be written. */
bool mirror_finish(struct mirror *mirror, const char *here, GError **error);

/* These take NULL for a mirror in which everything is its own copy. */
char *mirror_path(const struct mirror *mirror, const char *path);
/* The text with its paths into the roots turned to their copies. */
char *mirror_relocate(const struct mirror *mirror, const char *text);
/* The inverse of both. */
char *mirror_restore(const struct mirror *mirror, const char *text);
