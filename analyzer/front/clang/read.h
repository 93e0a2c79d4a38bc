/* Turns a translation unit that libclang has parsed into a unit. */
#pragma once

#include "front/clang/parse.h"
#include "lex/coroutine_text.h"
#include "syntax/unit.h"

/* What the project's index knows beyond one parse. */
struct project_view {
    trait_lookup *macro_traits;
    bool (*may_hold_coroutine)(const char *path, void *data);
    void *data;
    const char *root;
    GHashTable *true_texts; /* real path -> the user's text, where the parse was given an altered copy */
    bool is_for_callers;    /* the file is read for the functions that others call */
};

/* Adds functions and problems. Bodies are read on demand, so the parse must outlive the unit. */
void c_read_unit(const struct parse *parse, const struct project_view *project, struct unit *unit);
/* Takes them away again, so that another parse can be read. */
void c_clear_unit(struct unit *unit);
