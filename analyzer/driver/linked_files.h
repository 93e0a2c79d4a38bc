/* The other files that a linker has asked, and their replies: from the store, or else from a parse. */
#pragma once

#include "analysis/solver.h"
#include "driver/linker.h"

/* What a file says of a callee. */
struct reply {
    bool is_defined;
    const struct summary *summary; /* NULL if a definition cannot be read */
};

struct inquiry {
    const char *name, *owner;
    uint32_t argument_count;
    struct question question;
    const char *member; /* if the name is a table's: the member that is called, or empty for an element */
    const char *record; /* see `first_record` */
};

/* The struct that the first parameter points to, which tells functions of one name apart; or NULL. */
const char *first_record(const struct function *function);

struct linked_file {
    struct load_request request;
    struct unit *basis;      /* it holds nothing but what the stored answers depend on */
    struct program *program; /* NULL until the file is read */
    GHashTable *stored;      /* key -> its entry among the stored answers */
    GHashTable *inquiries;   /* key -> struct inquiry, for those that the program has answered */
    GHashTable *consulted;   /* the files that the program's answers rest on */
    bool is_called_directly;
};

struct project_linker {
    struct linker linker;
    struct arena *arena;
    struct loader *loader;
    const struct load_request *request;
    const char *const *models;
    struct summary_store *store;
    struct solver *solver;
    GHashTable *files; /* path -> struct linked_file */
    GHashTable *by_program;
};

/* Notes that the caller's answers rest on the file. */
struct linked_file *linked_file_for(struct project_linker *linker, struct program *caller, const char *path);
void read_linked_file(struct project_linker *linker, struct linked_file *file);
struct reply reply_of_file(struct project_linker *linker, struct linked_file *file,
                           const struct inquiry *inquiry);
/* For a name with several definitions. */
void add_reply(struct arena *arena, struct reply *all, struct reply one);
