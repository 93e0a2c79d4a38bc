/* From a path to a unit: picks the language, finds the flags and runs the front end. */
#pragma once

#include "project/flags.h"
#include "project/project.h"
#include "syntax/unit.h"

/* Keeps what files of one run share: compilation databases, the projects' indexes and libclang. */
typedef struct loader Loader;

struct loader_options {
    const char *const *databases; /* -p; may be NULL */
    bool verbose;                 /* say on stderr which flags are used, and why */
    bool keep_warm;               /* keep translation units for the next load of the same file */
    const char *index_store;      /* where indexes are cached; may be NULL */
    unsigned index_threads;
};

/* A way to read a file other than its first. */
struct configuration {
    const char *name; /* it completes "the configuration ..." */
    guint build;      /* which of the file's database entries it is */
    /* One that was made up starts from the first configuration's unit, and has the rest. */
    const struct unit *first;
    GPtrArray *flags;
    const char *first_folder; /* on the include path; may be NULL */
    GHashTable *texts;        /* real path -> the text that the parse gets instead */
    enum dialect dialect;     /* unknown if it stays */
};

struct load_request {
    const char *path;
    const char *const *flags; /* the config's, then those after `--`, with absolute paths; may be NULL */
    GHashTable *overlays;     /* real path -> unsaved text; may be NULL */
    /* Read every file with libclang, even one whose text shows that it holds nothing to check. */
    bool strict;
    const char *const *databases; /* the files that the config names; may be NULL */
    /* Each header with a coroutine that it includes through others is checked in the same run. */
    bool leaves_far_headers;
    const struct configuration *configuration; /* NULL for the first */
    /* The file is loaded for the sake of another, whose unit stays valid. It is parsed whatever its text
     * shows. */
    bool is_for_other_file;
};

/* Fails, with cause and remedy, if one of `databases` cannot be used. */
struct loader *loader_new(const struct loader_options *options, GError **error);
void loader_free(struct loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)

/*
 * Always gives a unit: what cannot be read is among its problems. Free it before the next load, unless that
 * is of another configuration or for the sake of this file.
 */
struct unit *loader_load(struct loader *loader, const struct load_request *request);
/* Frees a unit that was loaded for the sake of another file, or keeps it for the next such load. */
void loader_give_back(struct loader *loader, const struct load_request *request, struct unit *unit);
/* For asking the index (project/questions.h). Until the next load, the unit depends on the answers. */
struct projects *loader_projects(struct loader *loader, struct unit *unit,
                                 const struct load_request *request);

/* Indexes the project that the request needs, so that workers which are forked later need not. */
void loader_prepare(struct loader *loader, const struct load_request *request);
/* Whether the request may leave its far headers, in a run that checks this set of real paths. */
bool loader_may_leave_far_headers(struct loader *loader, const struct load_request *request,
                                  GHashTable *checked);
/* Whether the index still gives each of a unit's answers, with the request's overlays. */
bool loader_answers_hold(struct loader *loader, const struct load_request *request, const GPtrArray *answers);
/* Forgets what it saw on the disk. */
void loader_look_again(struct loader *loader);
/* A number that stays the same while a warm loader takes the disk for unchanged. 0 for any other loader. */
guint loader_warm_view(const struct loader *loader);
/* Each load adds one to the counter, so that a watcher can tell many short parses from a long one. */
void loader_count_loads_in(struct loader *loader, gint *counter);

/* Whether a folder walk should take this file: C, C++ or SafeC, but not a Scala script. */
bool is_source_path(const char *path);
