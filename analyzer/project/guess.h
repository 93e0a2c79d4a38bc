/* Finds the folders of headers that a file's flags do not lead to. The result depends on no other file's. */
#pragma once

#include "lex/outline.h"
#include "project/flags.h"
#include "project/project.h"

struct guess {
    struct projects *projects;
    const char *path; /* the file being parsed */
    struct flags *flags;
    GString *log;       /* gains a line for each flag; may be NULL */
    guint parsed_flags; /* how many of the flags the last parse had */
};

/* Follows the file's unconditional #include lines through the project, which saves most retries. Gives
 * the files on the way, as struct indexed_file. */
GPtrArray *guess_folders_ahead(const struct guess *guess);
/*
 * What the headers that `files` include under some #if would not find, where only one file of the project can
 * be meant. Maps each name to that file, and owns both.
 */
GHashTable *guess_sole_headers(const struct guess *guess, const GPtrArray *files);
/* Adds the folder of a header that `includer` could not find. Returns whether the flags now lead to it. */
bool guess_folder_of(const struct guess *guess, const char *includer, const struct inclusion *inclusion);
